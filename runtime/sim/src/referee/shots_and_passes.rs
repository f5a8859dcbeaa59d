//! Projects the ball to the goal plane, which tells a shot from a pass.

use glam::Vec3;
use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{TICK_RATE, Ticks};

use super::RefereeStep;
use crate::contact::BallTouch;
use crate::runners::BallControl;
use crate::{Ball, Event, Game, Pitch, Team};

/// A ball that takes longer than this to reach the goal line is no threat yet.
pub(super) const HORIZON: u32 = 5 * TICK_RATE / 2;
/// A ball within this many goal widths and heights of the goal's middle was meant for it.
const NEAR_MISS: f32 = 2.0;
/// A pass that is aimed farther than this from the goal line is no shot, wherever it would run on to.
const GOAL_MOUTH: f32 = 5.0;

/// Where and when a ball reaches a goal line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoalLineCrossing {
    /// Its centre as it does.
    pub at: Vec3,
    /// From now.
    pub after: Ticks,
}

impl GoalLineCrossing {
    /// Whether it is between the posts and under the bar.
    pub fn is_on_target(&self, pitch: &Pitch) -> bool {
        self.is_within(pitch, 1.0)
    }

    fn is_within(&self, pitch: &Pitch, goals: f32) -> bool {
        self.at.z.abs() <= pitch.goal_half_width * goals && self.at.y <= pitch.goal_height * goals
    }
}

/// What a ball was played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KickPurpose {
    Pass,
    Wide,
    OnTarget,
}

impl Game {
    /// Where a ball that nobody touches reaches the line of the goal that `team` attacks, if it does
    /// so within two and a half seconds.
    #[doc(hidden)]
    pub fn project_to_goal_line(&self, ball: &Ball, team: Team) -> Option<GoalLineCrossing> {
        let left = |ball: &Ball| self.pitch().depth(team.other(), ball.position);
        if ball.velocity.x * team.attack() <= 0.0
            || left(ball) > ball.velocity.length() * Ticks(HORIZON).seconds()
        {
            return None;
        }
        let mut before = *ball;
        (1..=HORIZON).zip(self.flight(ball)).find_map(|(after, now)| {
            let before = std::mem::replace(&mut before, now);
            let share = (left(&before) / (left(&before) - left(&now)).max(1e-6)).max(0.0);
            (left(&now) <= 0.0).then(|| GoalLineCrossing {
                at: before.position.lerp(now.position, share),
                after: Ticks(after),
            })
        })
    }
}

impl RefereeStep<'_> {
    /// Says what became of the last ball that was played, and what this touch is for.
    pub(super) fn classify(&mut self, touch: &BallTouch) {
        let (team, purpose) = (self.team(touch.player), self.state.referee.purpose);
        let keeper = self.state[touch.player].is_keeper();
        match purpose {
            Some((KickPurpose::OnTarget, by)) if keeper && self.team(by) != team => {
                self.events.push(Event::Save(touch.player))
            }
            Some((KickPurpose::Pass, by)) if by != touch.player && self.team(by) == team => {
                self.events.push(Event::Received(touch.player));
            }
            _ => {}
        }
        self.state.referee.purpose = None;
        let Some((play, BallControl::Release)) = touch.play else { return };
        let (pitch, aim) = (self.game.pitch(), self.state[play.player].moves.aim.point());
        let is_for_a_mate = match self.game.playbook()[play.id].kind().role() {
            KindRole::Challenge => return,
            KindRole::Pass => pitch.depth(team.other(), aim) > GOAL_MOUTH,
            KindRole::Strike
            | KindRole::Control
            | KindRole::Feint
            | KindRole::Deflect
            | KindRole::Catch => false,
        };
        let crossing =
            if is_for_a_mate { None } else { self.game.project_to_goal_line(&touch.ball, team) };
        let purpose = match crossing {
            Some(crossing) if crossing.is_on_target(pitch) => KickPurpose::OnTarget,
            Some(crossing) if crossing.is_within(pitch, NEAR_MISS) => KickPurpose::Wide,
            _ => KickPurpose::Pass,
        };
        self.state.referee.purpose = Some((purpose, play.player));
        self.events.push(match purpose {
            KickPurpose::Pass => Event::Pass(play),
            KickPurpose::Wide | KickPurpose::OnTarget => {
                Event::Shot { by: play, on_target: purpose == KickPurpose::OnTarget }
            }
        });
    }

    /// Whether a ball that carried straight on would reach the goal line inside the penalty area.
    pub(super) fn is_goalward(&self, team: Team, from: Vec3, direction: Vec3) -> bool {
        let (pitch, toward) = (self.game.pitch(), direction.x * team.attack());
        toward > 0.0
            && (from.z + direction.z * pitch.depth(team.other(), from) / toward).abs()
                <= pitch.area_half_width
    }
}
