//! Keeping a ball at the feet or in the hands, and losing it.

use glam::Vec3;
use setpiece_playbook::{Part, Ticks};

use super::BallStep;
use crate::{Phase, Pitch, PlayerId, flat, runners};

/// Where a held ball is: this far in front of the middle of the torso.
const HELD_AHEAD: f32 = 1.2;

impl BallStep<'_> {
    /// Keeps a held ball in its owner's hands, until they throw it or have to let it drop.
    pub(super) fn carry(&mut self) {
        let Some(owner) = self.ball.owner else { return };
        let (game, player) = (self.game, &self.players[owner.index()]);
        let hands = player.limb(Part::Torso).at(0.5) + player.body.facing.forward() * HELD_AHEAD;
        // Keeping it inside the lines means that it cannot be carried through a net.
        let radius = game.physics.radius;
        self.ball.position = game
            .pitch()
            .inside(hands.with_y(hands.y.max(radius)), radius + 2.0 * Pitch::POST_RADIUS);
        self.ball.send(player.body.velocity, Vec3::ZERO);

        let overdue =
            u32::from(self.ball.timer) >= Ticks::from_seconds(game.rules().keeper.hold_limit).0;
        let outside =
            !game.pitch().in_area(game.place(owner).team, player.body.position - self.slack(owner));
        let throws = self
            .armed(owner)
            .is_some_and(|running| runners::of(game, running.id).releases_held_ball());
        let left_behind =
            hands.distance(self.ball.position) > game.rules().possession.reach + radius;
        if (overdue || outside || left_behind) && *self.phase == Phase::Playing {
            (self.ball.held, self.ball.timer) = (false, 0);
            self.ball.velocity = flat(self.ball.velocity);
        } else if throws && self.may_play(owner) {
            self.touch(owner, Vec3::ZERO);
        }
    }

    /// A keeper can catch a ball on the edge of the area from just outside it. This is how far
    /// from the area their body may be.
    fn slack(&self, owner: PlayerId) -> Vec3 {
        let (at, reach) =
            (self.players[owner.index()].body.position, self.game.rules().possession.reach);
        Vec3::new(self.game.place(owner).team.attack() * reach, 0.0, at.z.clamp(-reach, reach))
    }

    /// Counts the ticks that a ball is held or out of reach, and frees it after too many of those.
    /// `at` is where it ends the tick, before rounding.
    #[inline(always)]
    pub(super) fn age_ownership(&mut self, at: Vec3) {
        let Some(owner) = self.ball.owner else { return };
        let rules = &self.game.rules().possession;
        if !self.ball.held && self.players[owner.index()].stance().reaches(at, rules.reach) {
            self.ball.timer = 0;
            return;
        }
        self.ball.timer += u16::from(*self.phase == Phase::Playing);
        if !self.ball.held && u32::from(self.ball.timer) >= Ticks::from_seconds(rules.loose_after).0
        {
            (self.ball.owner, self.ball.timer) = (None, 0);
        }
    }
}
