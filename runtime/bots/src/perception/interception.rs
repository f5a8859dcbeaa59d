//! Follows the ball ahead, to find who in each team gets to it first.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Phase, PlayerId, State, Team, Vec3};

use super::analysis::{ANALYSIS_INTERVAL, TeamAnalysis};
use super::team_lanes::TeamLanes;

/// How far ahead the ball is followed, in intervals between analyses.
const LOOKAHEAD_STEPS: u32 = 25;
/// The ball passes each spot within half a step of being due there.
const LEEWAY: u32 = ANALYSIS_INTERVAL / 2;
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
        Some((self.side.players[lane].id, ticks_for(squared.sqrt(), self.side.top_speed)))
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
        let has_runners = self.runners[usize::from(is_alone)].is_any_within(Vec3::ZERO, f32::MAX);
        let (mut keeper, mut last) = (None, 0);
        for step in 0..=if has_runners { LOOKAHEAD_STEPS } else { 0 } {
            let at = forecast.at(self.game, step);
            let spot = pitch.inside(flat(at), 0.0);
            if at.y < PLAYABLE_HEIGHT {
                let range = range_in(step * ANALYSIS_INTERVAL + LEEWAY, self.side.top_speed);
                let in_time = |keeper: bool| {
                    let may_be = self.runners[usize::from(keeper)].is_any_within(spot, range);
                    may_be.then(|| self.arrival(at, step, keeper))?.filter(|it| it.1 == 0)
                };
                if keeper.is_none() && pitch.in_area(team, spot) {
                    keeper = in_time(true).map(|it| it.0);
                }
                if let Some((first, _)) = in_time(is_alone) {
                    return (Some(first), keeper);
                }
            }
            last = step;
            if spot != flat(at) {
                break;
            }
        }
        // If nobody can be in time, whoever comes closest tries.
        let arrivals = (0..=last)
            .filter_map(|step| self.arrival(forecast.at(self.game, step), step, is_alone));
        (arrivals.min_by_key(|it| it.1).map(|it| it.0), keeper)
    }

    /// The first to a ball that is at `at` after `step` intervals, and how late for it they are.
    fn arrival(&self, at: Vec3, step: u32, keeper: bool) -> Option<(Interception, u32)> {
        let (spot, due) = (self.game.pitch().inside(flat(at), 0.0), step * ANALYSIS_INTERVAL);
        let (player, ticks) = self.first_to(spot, keeper)?;
        let lateness = ticks.saturating_sub(due + LEEWAY) + u32::from(at.y >= PLAYABLE_HEIGHT) * 60;
        Some((Interception { player, spot, height: at.y, ticks: ticks.max(due) }, lateness))
    }
}

/// The ticks that a player needs to play a ball that is this far away.
fn ticks_for(distance: f32, top_speed: f32) -> u32 {
    let seconds = (distance - PLAYING_DISTANCE).max(0.0) / top_speed.max(1.0);
    let seconds = seconds + (2.0 * seconds).min(MOMENTUM_SECONDS);
    (seconds * TICK_RATE as f32).min(1e4) as u32
}

/// A distance from which [`ticks_for`] gives more than `ticks`. It is a little over the least such.
fn range_in(ticks: u32, top_speed: f32) -> f32 {
    let seconds = (ticks + 1) as f32 * (1.001 / TICK_RATE as f32);
    PLAYING_DISTANCE + (seconds * 0.334).max(seconds - MOMENTUM_SECONDS) * top_speed.max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_out_of_range_is_in_time_and_the_range_is_close() {
        for top_speed in [0.0, 1.0, 7.3, 26.0, 31.7, 100.0] {
            for ticks in 1..=LOOKAHEAD_STEPS * ANALYSIS_INTERVAL + LEEWAY {
                let range = range_in(ticks, top_speed);
                assert!(ticks_for(range, top_speed) > ticks, "{ticks} at {top_speed}");
                assert!(ticks_for(range * 0.99, top_speed) <= ticks, "{ticks} at {top_speed}");
            }
        }
    }
}
