//! The shapes that contacts are tested with, for a front end that wants to show them.

use glam::Vec3;

use super::shield;
use crate::{Game, Player, Segment, runners};

/// The space in which an armed limb plays a ball that reaches into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hitbox {
    /// The limb.
    pub core: Segment,
    /// How far from the limb it reaches.
    pub radius: f32,
    /// How far it is stretched to the player's right, and as far to their left.
    pub stretch: Vec3,
}

impl Game {
    /// The hitboxes of a player's running move. They count only while it
    /// [is armed](crate::Running::is_armed).
    #[doc(hidden)]
    pub fn hitboxes(&self, player: &Player) -> impl Iterator<Item = Hitbox> {
        player.moves.current.into_iter().flat_map(move |running| {
            let radius = self.playbook()[running.id].form.hitbox;
            let stretch = player.body.facing.right() * runners::of(self, running.id).width();
            let limbs = running.limbs(self).iter();
            limbs.map(move |part| Hitbox { core: player.limb(part), radius, stretch })
        })
    }

    /// The rays of a challenge from a position, each with whether it meets the ball's owner.
    #[doc(hidden)]
    pub fn shield_rays(
        &self,
        owner: &Player,
        from: Vec3,
        ball: Vec3,
    ) -> impl Iterator<Item = (Segment, bool)> + use<> {
        shield::cast(&owner.stance(), from, ball, self.physics.radius)
    }
}
