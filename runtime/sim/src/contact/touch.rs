//! What follows from a contact, for the ball and for the moves that went for it.

use glam::Vec3;

use super::{BallStep, BallTouch};
use crate::ball::launch::LaunchSolver;
use crate::geometry::rebound;
use crate::runners::{self, BallContact, BallControl};
use crate::{Ball, Event, MoveEvent, Play, PlayerId};

impl BallStep<'_> {
    /// Lets a player's running move play the ball.
    pub(super) fn touch(&mut self, player: PlayerId, normal: Vec3) {
        let (game, mover) = (self.game, &self.players[player.index()]);
        let Some(running) = mover.moves.current else { return };
        let outcome = runners::of(game, running.id).touch(&BallContact {
            game,
            player,
            players: self.players,
            body: &mover.body,
            running: &running,
            aim: mover.moves.aim.point(),
            ball: self.ball,
            normal,
            rng: game.rng(self.tick, player),
            solver: LaunchSolver {
                physics: &game.physics,
                from: self.ball.position,
                lead: 1.0 - self.now,
                facing: mover.body.facing.forward(),
            },
        });
        if outcome.from_ground {
            self.ball.position.y = game.physics.radius;
        }
        self.leave(player, outcome.velocity, outcome.spin);
        self.ball.owner =
            matches!(outcome.control, BallControl::Own | BallControl::Hold).then_some(player);
        (self.ball.held, self.ball.timer) = (outcome.control == BallControl::Hold, 0);
        if outcome.control != BallControl::Deflect {
            self.ball.played = Some(Play { player, id: running.id });
        }
        self.spend(player, MoveEvent::Touched);
        self.report(player, Some((Play { player, id: running.id }, outcome.control)));
    }

    /// Bounces the ball off a player's unarmed body. Its owner, if it has one, keeps it.
    pub(super) fn deflect(&mut self, player: PlayerId, normal: Vec3) {
        let body = self.players[player.index()].body.velocity;
        let velocity =
            body + rebound(self.ball.velocity - body, normal, self.game.rules().ball.body_bounce);
        self.leave(player, velocity, self.ball.spin * 0.5);
        self.events.push(Event::Deflected(player));
        self.report(player, None);
    }

    fn report(&mut self, player: PlayerId, play: Option<(Play, BallControl)>) {
        let ball = Ball { position: self.ahead(1.0 - self.now), ..*self.ball };
        if let Some(touches) = &mut self.touches {
            touches.push(BallTouch { player, play, at: self.ball.position, ball });
        }
    }

    fn leave(&mut self, player: PlayerId, velocity: Vec3, spin: Vec3) {
        self.ball.send(velocity, spin);
        self.ball.leave(player);
    }

    /// Takes the touch from a move that got to the ball too late, unless it is a barrier.
    pub(super) fn mark_beaten(&mut self, player: PlayerId) {
        if self
            .armed(player)
            .is_some_and(|running| !runners::of(self.game, running.id).is_barrier())
        {
            self.spend(player, MoveEvent::Beaten);
        }
    }

    /// Uses up the touch that a player's move has.
    pub(super) fn spend(&mut self, player: PlayerId, how: MoveEvent) {
        if let Some(running) = &mut self.players[player.index()].moves.current {
            running.spend(self.game);
            running.landed |= how == MoveEvent::Touched;
            self.events.push(Event::Move(Play { player, id: running.id }, how));
        }
    }
}
