//! A press that a stutter made late, which starts with part of its wind-up already done.

use setpiece_playbook::Ticks;

use super::{Cooldown, Drive, Player, PlayerContext};
use crate::{Events, Input, MoveEvent, Running, flat};

/// The most that a press is made up for: 100 ms.
pub const MAX_LATENESS: Ticks = Ticks(6);

impl Player {
    /// Puts a player where pressing `context`'s move `ticks` ago would have left them.
    ///
    /// Only the wind-up is skipped, in which a move can touch nothing, so no earlier tick changes.
    pub(crate) fn start_late(
        &mut self,
        context: &PlayerContext<'_>,
        ticks: u8,
        events: &mut Events,
    ) {
        let game = context.game;
        let Some(id) = context.input.held.filter(|&id| self.can_start(context, id)) else { return };
        let skipped =
            u16::from(ticks).min(MAX_LATENESS.0 as u16).min(game.timeline(id).window.start);
        if skipped == 0 || self.is_keeper() || self.moves.current.is_some() {
            return;
        }
        let (mut pressing, mut running_on) = (self.clone(), self.body);
        pressing.moves.held = None;
        let context = PlayerContext {
            input: Input { cancel: false, jump: false, ..context.input },
            ..*context
        };
        for _ in 0..skipped {
            pressing.step(&context, &mut Events::default());
            running_on.step(game, &Drive::steering(&game.rules().body, &context.input));
        }
        let Some(running) = pressing.moves.current.filter(|running| running.id == id) else {
            return;
        };
        // They ran on through the stutter, and give back the ground that a wind-up would have cost.
        let lost = flat(pressing.body.position - running_on.position);
        if self.body.is_grounded() {
            pressing.body.position = self.body.position.with_y(pressing.body.position.y);
            pressing.body.shift(game, lost);
        } else {
            pressing.body = self.body;
        }
        // No other move's cooldown gains from the ticks that were played twice.
        for Cooldown { id, left } in self.moves.cooldowns.clone() {
            pressing.moves.cooldowns.retain(|each| each.id != id);
            let _ = pressing.moves.cooldowns.try_push(Cooldown { id, left });
        }
        pressing.moves.current = Some(Running { late: true, ..running });
        *self = pressing;
        events.push(context.event(id, MoveEvent::Started));
    }
}
