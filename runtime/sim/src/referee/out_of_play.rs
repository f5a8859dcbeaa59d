//! Goals, and the ball leaving the pitch.

use super::{Call, Decision, RefereeStep};
use crate::ball::goal;
use crate::{Aim, Team, flat};

impl RefereeStep<'_> {
    #[inline]
    pub(super) fn is_ball_out(&self) -> bool {
        let (ball, side) = (self.state.ball(), self.game.pitch().half_width);
        ball.in_goal
            || self.is_over_end()
            || ball.position.z.abs() > side + self.game.physics.radius
    }

    #[inline]
    fn is_over_end(&self) -> bool {
        let (pitch, ball) = (self.game.pitch(), self.state.ball());
        ball.position.x.abs() > pitch.half_length + self.game.physics.radius
            || goal::is_lodged(pitch, ball)
    }

    pub(super) fn judge_lines(&self) -> Option<Call> {
        if !self.is_ball_out() {
            return None;
        }
        let ball = self.state.ball();
        let (at, over_end) = (ball.position, self.is_over_end());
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
