//! A press that a stutter made late, which starts with part of its wind-up already done.

use setpiece_playbook::Ticks;

use super::{Cooldown, Drive, Player, Turn};
use crate::{Events, Input, MoveEvent, Running, flat};

/// The most that a press is made up for: 100 ms.
pub const MAX_LATENESS: Ticks = Ticks(6);

impl Player {
    /// Puts a player where pressing `turn`'s move `ticks` ago would have left them.
    ///
    /// Only the wind-up is skipped, in which a move can touch nothing, so the past stands.
    pub(crate) fn start_late(&mut self, turn: &Turn<'_>, ticks: u8, events: &mut Events) {
        let game = turn.game;
        let Some(id) = turn.input.held.filter(|&id| self.can_start(turn, id)) else { return };
        let skipped = u16::from(ticks).min(MAX_LATENESS.0 as u16).min(game.script(id).window.start);
        if skipped == 0 || self.is_keeper() || self.moves.current.is_some() {
            return;
        }
        let (mut pressing, mut running_on) = (self.clone(), self.body);
        pressing.moves.held = None;
        let turn = Turn { input: Input { cancel: false, jump: false, ..turn.input }, ..*turn };
        for _ in 0..skipped {
            pressing.step(&turn, &mut Events::default());
            running_on.step(game, Drive::steering(&game.rules().body, &turn.input));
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
        events.push(turn.event(id, MoveEvent::Started));
    }
}
