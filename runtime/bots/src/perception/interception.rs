//! Follows the ball ahead, to find who in each team gets to it first.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::lanes::set_bits;
use setpiece_sim::{Ball, Game, Phase, PlayerId, State, Team, Vec3};

use super::analysis::{ANALYSIS_INTERVAL, TeamAnalysis};
use super::team_lanes::TeamLanes;

/// How far ahead the ball is followed, in intervals between analyses.
const LOOKAHEAD_STEPS: u32 = 25;
/// In a large match, how many of those it is followed beyond where its last toucher's team gets it.
const LOST_RACE_STEPS: u32 = 4;
/// The ball passes each spot within half a step of being due there.
const LEEWAY: u32 = ANALYSIS_INTERVAL / 2;
/// The height under which a player can get to the ball.
const PLAYABLE_HEIGHT: f32 = 7.0;
/// The ticks of lateness that a ball above that counts as.
const TOO_HIGH: u32 = 60;
/// How near a player must be to play the ball.
const PLAYING_DISTANCE: f32 = 2.5;
/// The seconds for which a player's momentum carries them on before they can change course.
const MOMENTUM_SECONDS: f32 = 0.15;
/// The seconds ahead of an owner, and the studs goal-side, at which a defender would meet them.
const CUT_OFF: (f32, f32) = (0.4, 4.0);

/// Who gets to the ball, where, and in how many ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interception {
    pub player: PlayerId,
    pub spot: Vec3,
    pub height: f32,
    pub ticks: u32,
}

/// The ball now and on each tick to come, as far as it has been followed.
#[derive(Clone, Debug, Default)]
pub(super) struct BallForecast {
    path: Vec<Ball>,
    /// The tick of the path's first ball.
    from: Ticks,
}

impl BallForecast {
    /// Sets each team's interceptions. A team that has not reacted yet keeps those that it had.
    pub fn find_interceptions(
        &mut self,
        game: &Game,
        state: &State,
        teams: &mut [TeamAnalysis; 2],
        is_large: bool,
    ) {
        let ball = state.ball();
        if state.phase() != Phase::Playing || ball.held {
            teams
                .iter_mut()
                .for_each(|it| (it.interception, it.keeper_interception) = (None, None));
            return;
        }
        if ball.owner.is_none() {
            self.start_from(ball, state.tick());
        }
        let touched_by = ball.toucher.map(|player| game.place(player).team);
        let (first, mut last_step) = (touched_by.unwrap_or(Team::Home), LOOKAHEAD_STEPS);
        for team in [first, first.other()] {
            let side = &mut teams[team.index()];
            if !side.has_reacted(state.tick()) {
                continue;
            }
            let race = Race::new(game, state, side);
            (side.interception, side.keeper_interception) = match ball.owner {
                Some(owner) => (race.to_owner(team, owner), None),
                None => race.to_loose_ball(team, self, last_step),
            };
            if let Some(won) = side.interception.filter(|_| is_large && touched_by.is_some()) {
                last_step = last_step.min(won.ticks / ANALYSIS_INTERVAL + LOST_RACE_STEPS);
            }
        }
    }

    /// Drops what was worked out under another playbook.
    pub fn forget(&mut self) {
        self.path.clear();
    }

    fn start_from(&mut self, ball: &Ball, now: Ticks) {
        let path = |it: &Ball| (it.position, it.velocity, it.spin);
        // A ball that nobody has touched is where it was expected, and the rest of its way is known.
        let passed = now.0.wrapping_sub(std::mem::replace(&mut self.from, now).0) as usize;
        if self.path.get(passed).is_some_and(|then| path(then) == path(ball)) {
            self.path.drain(..passed);
        } else {
            self.path.clear();
            self.path.push(*ball);
        }
    }

    /// Where the ball is after a number of intervals between analyses.
    fn at(&mut self, game: &Game, step: u32) -> Vec3 {
        let ticks = (step * ANALYSIS_INTERVAL) as usize;
        if let Some(beyond) = ticks.checked_sub(self.path.len()) {
            game.extend_flight(&mut self.path, beyond + 1);
        }
        self.path[ticks].position
    }
}

/// One team's players, as they run for the ball.
struct Race<'a> {
    game: &'a Game,
    state: &'a State,
    side: &'a TeamAnalysis,
    /// Where momentum takes the outfielders, and the keepers, who may play the ball.
    runners: [TeamLanes; 2],
}

impl<'a> Race<'a> {
    #[inline(always)]
    fn new(game: &'a Game, state: &'a State, side: &'a TeamAnalysis) -> Self {
        let mut outfielders = side.places.after(&side.velocities, MOMENTUM_SECONDS);
        let mut keepers = TeamLanes::default();
        for lane in set_bits(side.keepers & !side.barred) {
            keepers.set(lane, outfielders.get(lane));
        }
        set_bits(side.keepers | side.barred).for_each(|lane| outfielders.clear(lane));
        Self { game, state, side, runners: [outfielders, keepers] }
    }

    /// Of the keepers or of the outfielders, who is nearest to a spot.
    fn first_to(&self, spot: Vec3, keeper: bool) -> Option<PlayerId> {
        let (lane, _) = self.runners[usize::from(keeper)].nearest(spot, f32::MAX)?;
        Some(self.side.ids[lane])
    }

    /// The ticks that they need to get there.
    #[inline]
    fn ticks_to(&self, spot: Vec3, keeper: bool) -> Option<u32> {
        let squared = self.runners[usize::from(keeper)].least_squared(spot, f32::MAX);
        let sprint = self.side.top_speed.max(1.0);
        let seconds = (squared.sqrt() - PLAYING_DISTANCE).max(0.0) / sprint;
        let seconds = seconds + (2.0 * seconds).min(MOMENTUM_SECONDS);
        (squared < f32::MAX).then_some((seconds * TICK_RATE as f32).min(1e4) as u32)
    }

    fn to_owner(&self, team: Team, owner: PlayerId) -> Option<Interception> {
        let ball = self.state.ball();
        let (at, velocity, height) = (flat(ball.position), flat(ball.velocity), ball.position.y);
        let spot = self.game.pitch().inside(at + velocity * 0.1, 0.0);
        if self.game.place(owner).team == team {
            return Some(Interception { player: owner, spot, height, ticks: 0 });
        }
        let goal_side = (self.game.pitch().goal_of(team) - at).normalize_or_zero();
        let cut_off = at + velocity * CUT_OFF.0 + goal_side * CUT_OFF.1;
        let (player, ticks) = (self.first_to(cut_off, false)?, self.ticks_to(cut_off, false)?);
        Some(Interception { player, spot, height, ticks })
    }

    /// Follows the ball until someone can be there in time: an outfielder, and a keeper.
    fn to_loose_ball(
        &self,
        team: Team,
        forecast: &mut BallForecast,
        last_step: u32,
    ) -> (Option<Interception>, Option<Interception>) {
        let (pitch, is_alone) = (self.game.pitch(), self.side.outfielders().next().is_none());
        let (mut outfielder, mut keeper, mut least_late) = (None, None, u32::MAX);
        for step in 0..last_step + 1 {
            let (at, due) = (forecast.at(self.game, step), step * ANALYSIS_INTERVAL);
            let spot = pitch.inside(flat(at), 0.0);
            let penalty = if at.y >= PLAYABLE_HEIGHT { TOO_HIGH } else { 0 };
            let lateness = |ticks: u32| ticks.saturating_sub(due + LEEWAY) + penalty;
            if keeper.is_none() && penalty == 0 && pitch.in_area(team, spot) {
                let in_time = self.ticks_to(spot, true).filter(|&ticks| lateness(ticks) == 0);
                keeper = in_time.map(|ticks| (step, ticks));
            }
            // If nobody can be in time, whoever comes closest tries.
            if penalty < least_late {
                let Some(ticks) = self.ticks_to(spot, is_alone) else { break };
                if lateness(ticks) < least_late {
                    (outfielder, least_late) = (Some((step, ticks)), lateness(ticks));
                }
            }
            if least_late == 0 || spot != flat(at) {
                break;
            }
        }
        // Who it is matters only at the step that was settled on.
        let mut arrival = |(step, ticks): (u32, u32), keeper: bool| {
            let at = forecast.at(self.game, step);
            let (spot, ticks) = (pitch.inside(flat(at), 0.0), ticks.max(step * ANALYSIS_INTERVAL));
            Some(Interception { player: self.first_to(spot, keeper)?, spot, height: at.y, ticks })
        };
        (outfielder.and_then(|it| arrival(it, is_alone)), keeper.and_then(|it| arrival(it, true)))
    }
}
