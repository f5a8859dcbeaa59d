//! When the pitch is analysed: at a fixed rate in a small match, and as play calls for in a large one.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::flat;
use setpiece_sim::{Game, Phase, State, Team};

use super::analysis::{ANALYSIS_INTERVAL, TeamAnalysis};

/// An outfielder tries their moves on each tick that is a multiple of this.
pub(crate) const TRY_INTERVAL: u32 = 3;
/// The most ticks between two analyses of a large match, away from the goals and in a lull.
const MIDFIELD_INTERVAL: u32 = 12;
pub(super) const LULL_INTERVAL: u32 = 15;
/// Play is in a lull while nobody can get to the ball within this many ticks.
const LULL_TICKS: u32 = 36;

#[derive(Clone, Debug, Default)]
pub(super) struct Cadence {
    /// The tick of the last analysis, and the ticks from that to the next.
    last: Option<Ticks>,
    interval: u32,
    /// Whether the ball's last toucher was playing a move on the tick before.
    was_in_a_move: bool,
}

impl Cadence {
    /// A client's clock can step back, so the last analysis may be in the future.
    fn age(&self, now: Ticks) -> u32 {
        self.last.map_or(u32::MAX, |last| now.0.abs_diff(last.0))
    }

    pub fn is_due(&self, now: Ticks) -> bool {
        self.age(now) >= self.interval
    }

    /// Whether analyses are further apart than usual, which they never are near a goal.
    pub fn is_relaxed(&self) -> bool {
        self.interval > ANALYSIS_INTERVAL
    }

    /// Notes an analysis. Gives how many at the usual rate it stands for, from 1 to 3.
    pub fn restart(&mut self, now: Ticks) -> u32 {
        let passed = |last: Ticks| (now.0 / ANALYSIS_INTERVAL).abs_diff(last.0 / ANALYSIS_INTERVAL);
        let is_late = self.is_relaxed() && self.age(now) > ANALYSIS_INTERVAL;
        let turns = self.last.filter(|_| is_late).map_or(1, |last| passed(last).clamp(1, 3));
        (self.last, self.interval) = (Some(now), ANALYSIS_INTERVAL);
        turns
    }

    /// Puts the next analysis off, unless the ball is in a penalty area or a second from one. It
    /// falls on a tick on which moves are tried, so that they are tried with a new plan.
    pub fn relax(&mut self, game: &Game, state: &State, teams: &[TeamAnalysis; 2]) {
        let (ball, pitch, now) = (state.ball(), game.pitch(), state.tick());
        // All of the next second's path counts, since an angled shot ends it wide of the area.
        let (from, to) = (flat(ball.position), flat(ball.position + ball.velocity));
        let z = 0f32.clamp(from.z.min(to.z), from.z.max(to.z));
        let meets_area = |team| [from, to].iter().any(|end| pitch.in_area(team, end.with_z(z)));
        let is_far_off = |side: &TeamAnalysis| {
            let firsts = [&side.interception, &side.keeper_interception];
            !side.has_reacted(now)
                || firsts.iter().all(|first| first.is_none_or(|it| it.ticks >= LULL_TICKS))
        };
        let interval = if state.phase() != Phase::Playing || ball.held {
            LULL_INTERVAL
        } else if Team::BOTH.into_iter().any(meets_area) {
            return;
        } else if ball.owner.is_none() && teams.iter().all(is_far_off) {
            LULL_INTERVAL
        } else {
            MIDFIELD_INTERVAL
        };
        self.interval = interval - now.0 % TRY_INTERVAL;
    }

    /// Whether a player with the ball is about to try a move after finishing one, and so must not
    /// be left with an old picture of the pitch.
    #[inline]
    pub fn carrier_is_ready(&mut self, state: &State, teams: &[TeamAnalysis; 2]) -> bool {
        let Some(toucher) = state.ball().toucher else { return false };
        let is_in_a_move = state[toucher].moves.current.is_some();
        if is_in_a_move || !self.was_in_a_move {
            self.was_in_a_move = is_in_a_move;
            return false;
        }
        self.was_in_a_move = !state.tick().0.is_multiple_of(TRY_INTERVAL);
        let is_first =
            |side: &TeamAnalysis| side.interception.is_some_and(|it| it.player == toucher);
        !self.was_in_a_move && (state.ball().owner == Some(toucher) || teams.iter().any(is_first))
    }
}
