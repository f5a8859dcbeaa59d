//! Keeps another player's dribble at their feet.
//!
//! The ball is drawn where this client's inputs will meet it, and other players where they were a
//! moment ago, so a dribbler would trail their own ball. Moving the ball back would spoil a tackle's
//! timing, so the dribbler is brought forward instead, to where the prediction has them.

use glam::Vec3;
use setpiece_sim::internal::flat;
use setpiece_sim::{Player, PlayerId, State};

use crate::easing;

/// The last toucher is dribbling while the ball is within this many studs.
const DRIBBLE_DISTANCE: f32 = 10.0;
/// The farthest that a player is brought forward: a third of a second's sprint.
const MAX_LEAD: f32 = 9.0;

/// How far ahead of their snapshots each player is drawn.
#[derive(Clone, Debug, Default)]
pub struct DribblerLead(Vec<Vec3>);

impl DribblerLead {
    /// Moves the players of a scene, `seconds` after the last call. `predicted` is `me`'s state.
    pub fn lead(&mut self, drawn: &mut [Player], predicted: &State, me: PlayerId, seconds: f32) {
        let ball = predicted.ball();
        self.0.resize(drawn.len(), Vec3::ZERO);
        let players = drawn.iter_mut().zip(predicted.players()).zip(&mut self.0);
        for (((drawn, predicted), lead), id) in players.zip((0..).map(PlayerId)) {
            let gap = flat(predicted.body.position - drawn.body.position);
            let is_dribbling = id != me
                && ball.toucher == Some(id)
                && !ball.held
                && ball.position.distance(predicted.body.position) <= DRIBBLE_DISTANCE;
            let wanted = if is_dribbling { gap.clamp_length_max(MAX_LEAD) } else { Vec3::ZERO };
            // Dropping back is slow, so that it reads as easing off and never as a step backward.
            *lead = lead.lerp(wanted, easing(if is_dribbling { 9.0 } else { 3.0 }, seconds));
            drawn.body.position += *lead;
        }
    }
}
