//! A header jumps as high as it must to meet the ball.

use setpiece_playbook::kinds::Header;

use super::{BallContact, FrameDrill, MoveTick, Runner, TouchOutcome};
use crate::player::HEAD_HEIGHT;
use crate::{DT, flat};

/// About how far in front of the body a head meets the ball.
const MEETS: f32 = 2.2;

impl Runner for Header {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn start(&self, tick: &mut MoveTick<'_>) {
        let (game, body, window) = (tick.context.game, &mut *tick.body, &tick.timeline.window);
        // Of the ticks on which the head is armed, the first with the ball in range, or else closest.
        let flight =
            (1..=window.end).zip(game.flight(tick.context.ball(body))).skip(window.start.into());
        let passes = flight.map(|(ticks, ball)| {
            let seconds = f32::from(ticks) * DT;
            (
                flat(ball.position - body.position - body.velocity * seconds).length().max(MEETS),
                ball.position.y,
                seconds,
            )
        });
        let Some((_, height, seconds)) = passes.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        if body.position.y == 0.0 && height > HEAD_HEIGHT {
            let speed =
                (height - HEAD_HEIGHT) / seconds + game.rules().body.gravity * seconds / 2.0;
            body.velocity.y = body.velocity.y.max(speed.min(self.leap));
        }
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        contact.strike(self.speed + self.redirect * contact.ball.velocity.length(), self.spread)
    }
}
