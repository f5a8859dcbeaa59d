//! Follows the ball ahead, to find who in each team gets to it first.

use setpiece_playbook::TICK_RATE;
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Phase, PlayerId, State, Team, Vec3};

use super::analysis::{ANALYSIS_INTERVAL, TeamAnalysis};
use super::team_lanes::TeamLanes;

/// How far ahead the ball is followed, in intervals between analyses.
const LOOKAHEAD_STEPS: u32 = 25;
/// The height under which a player can get to the ball.
const PLAYABLE_HEIGHT: f32 = 7.0;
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

/// The ball now and at each interval to come, as far as it has been followed.
#[derive(Clone, Debug, Default)]
pub(super) struct BallForecast(Vec<Ball>);

impl BallForecast {
    /// Sets each team's interceptions. A team that has not reacted yet keeps those that it had.
    pub fn find_interceptions(
        &mut self,
        game: &Game,
        state: &State,
        teams: &mut [TeamAnalysis; 2],
    ) {
        let ball = state.ball();
        if state.phase() != Phase::Playing || ball.held {
            teams
                .iter_mut()
                .for_each(|it| (it.interception, it.keeper_interception) = (None, None));
            return;
        }
        if ball.owner.is_none() {
            self.start_from(ball);
        }
        for (team, side) in Team::BOTH.into_iter().zip(teams) {
            if !side.has_reacted(state.tick()) {
                continue;
            }
            let race = Race::new(game, state, side);
            (side.interception, side.keeper_interception) = match ball.owner {
                Some(owner) => (race.to_owner(team, owner), None),
                None => race.to_loose_ball(team, self),
            };
        }
    }

    fn start_from(&mut self, ball: &Ball) {
        let path = |it: &Ball| (it.position, it.velocity, it.spin);
        // A ball that nobody has touched is where it was expected, and the rest of its way is known.
        if self.0.get(1).is_some_and(|then| path(then) == path(ball)) {
            self.0.remove(0);
        } else {
            self.0.clear();
            self.0.push(*ball);
        }
    }

    /// `step` may be at most one past the last that was asked for.
    fn at(&mut self, game: &Game, step: u32) -> &Ball {
        if self.0.len() == step as usize {
            let last = self.0[step as usize - 1];
            self.0.extend(game.flight(&last).nth(ANALYSIS_INTERVAL as usize - 1));
        }
        &self.0[step as usize]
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
    fn new(game: &'a Game, state: &'a State, side: &'a TeamAnalysis) -> Self {
        let mut outfielders = side.places.after(&side.velocities, MOMENTUM_SECONDS);
        let mut keepers = TeamLanes::default();
        for (lane, player) in side.players.iter().enumerate() {
            if state[player.id].moves.prone > 0 || state.referee().taker == Some(player.id) {
                outfielders.clear(lane);
            } else if player.keeper {
                keepers.set(lane, outfielders.get(lane));
                outfielders.clear(lane);
            }
        }
        Self { game, state, side, runners: [outfielders, keepers] }
    }

    /// Of the keepers or of the outfielders, who is nearest to a spot, and the ticks that they need.
    #[inline]
    fn first_to(&self, spot: Vec3, keeper: bool) -> Option<(PlayerId, u32)> {
        let (lane, squared) = self.runners[usize::from(keeper)].nearest(spot, f32::MAX)?;
        let sprint = self.side.top_speed.max(1.0);
        let seconds = (squared.sqrt() - PLAYING_DISTANCE).max(0.0) / sprint;
        let seconds = seconds + (2.0 * seconds).min(MOMENTUM_SECONDS);
        Some((self.side.players[lane].id, (seconds * TICK_RATE as f32).min(1e4) as u32))
    }

    fn to_owner(&self, team: Team, owner: PlayerId) -> Option<Interception> {
        let ball = self.state.ball();
        let (at, velocity, height) = (flat(ball.position), flat(ball.velocity), ball.position.y);
        let spot = self.game.pitch().inside(at + velocity * 0.1, 0.0);
        if self.game.place(owner).team == team {
            return Some(Interception { player: owner, spot, height, ticks: 0 });
        }
        let goal_side = (self.game.pitch().goal_of(team) - at).normalize_or_zero();
        let (player, ticks) =
            self.first_to(at + velocity * CUT_OFF.0 + goal_side * CUT_OFF.1, false)?;
        Some(Interception { player, spot, height, ticks })
    }

    /// Follows the ball until someone can be there in time: an outfielder, and a keeper.
    fn to_loose_ball(
        &self,
        team: Team,
        forecast: &mut BallForecast,
    ) -> (Option<Interception>, Option<Interception>) {
        let (pitch, is_alone) = (self.game.pitch(), self.side.outfielders().next().is_none());
        let (mut outfielder, mut keeper, mut least_late) = (None, None, u32::MAX);
        for step in 0..=LOOKAHEAD_STEPS {
            let (at, due) = (forecast.at(self.game, step).position, step * ANALYSIS_INTERVAL);
            let spot = pitch.inside(flat(at), 0.0);
            let arrival = |(player, ticks): (PlayerId, u32)| Interception {
                player,
                spot,
                height: at.y,
                ticks: ticks.max(due),
            };
            // The ball passes each spot within half a step of being due there.
            let lateness = |it: &Interception| {
                let is_too_high = it.height >= PLAYABLE_HEIGHT;
                (it.ticks - due).saturating_sub(ANALYSIS_INTERVAL / 2) + u32::from(is_too_high) * 60
            };
            if keeper.is_none() && pitch.in_area(team, spot) {
                keeper = self.first_to(spot, true).map(arrival).filter(|it| lateness(it) == 0);
            }
            // If nobody can be in time, whoever comes closest tries.
            let Some(first) = self.first_to(spot, is_alone).map(arrival) else { break };
            if lateness(&first) < least_late {
                (outfielder, least_late) = (Some(first), lateness(&first));
            }
            if least_late == 0 || spot != flat(at) {
                break;
            }
        }
        (outfielder, keeper)
    }
}
