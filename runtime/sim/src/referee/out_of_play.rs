//! Goals, and the ball leaving the pitch.

use super::{Call, Decision, RefereeStep};
use crate::ball::goal;
use crate::{Aim, Team, flat};

impl RefereeStep<'_> {
    pub(super) fn judge_lines(&self) -> Option<Call> {
        let (pitch, ball, radius) =
            (self.game.pitch(), self.state.ball(), self.game.physics.radius);
        let at = ball.position;
        let over_end = at.x.abs() > pitch.half_length + radius || goal::is_lodged(pitch, ball);
        if !(ball.in_goal || over_end || at.z.abs() > pitch.half_width + radius) {
            return None;
        }
        let attackers = if at.x > 0.0 { Team::Home } else { Team::Away };
        let awarded = ball.toucher.map_or(attackers, |player| self.team(player)).other();
        let (decision, team) = match (ball.in_goal, over_end) {
            (true, _) => (Decision::Goal, attackers),
            (false, false) => (Decision::ThrowIn, awarded),
            (false, true) if awarded == attackers => (Decision::Corner, awarded),
            (false, true) => (Decision::GoalKick, awarded),
        };
        Some(Call::new(decision, team, Aim::at(flat(at))))
    }
}
