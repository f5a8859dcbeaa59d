//! The two players of a duel, and how the control imitates netcode with no prediction.

use std::time::Duration;

use setpiece_playbook::Ticks;
use setpiece_prediction::View;
use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::{Channel, InputBatch, TickInput, frame};
use setpiece_sim::Input;

use super::Duel;
use super::contest::Contest;
use crate::testbed::{Controller, SimulatedClient};

pub(super) struct DuelPlayers<'a, 'b> {
    pub contest: Contest,
    pub duel: &'a Duel,
    /// B's seat.
    pub b: usize,
    /// The tick on which A presses.
    pub press: u32,
    pub tamper: &'b mut dyn FnMut(&mut SimulatedClient, Duration, Ticks),
}

impl DuelPlayers<'_, '_> {
    fn input_at(&self, seat: usize, view: &View<'_>, tick: u32) -> Input {
        let head_start = if seat == self.b { self.duel.head_start.into() } else { 0 };
        view.player.map_or_else(Input::default, |me| {
            self.contest.input(view.game, me, tick, self.press, head_start)
        })
    }
}

/// The epoch of a hub's first match.
const EPOCH: Epoch = Epoch(1);

impl Controller for DuelPlayers<'_, '_> {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input {
        self.input_at(seat, view, view.state.tick().0)
    }

    fn before_sending(&mut self, seat: usize, end: &mut SimulatedClient, now: Duration) {
        if seat == self.b {
            (self.tamper)(end, now, Ticks(self.press - u32::from(self.duel.head_start)));
        }
        // The control's players act on the newest snapshot, which is two ticks' worth.
        if let Some(view) = end.client.confirmed().filter(|_| self.duel.control) {
            let tick = view.state.tick().0;
            let [first, second] = [tick, tick + 1].map(|tick| self.input_at(seat, &view, tick));
            let input = if first.held.is_some() { first } else { second };
            if let Ok(outbox) = end.client.outbox() {
                write_one(0, input, outbox.new_datagram(0));
            }
        }
    }

    fn on_arrival(&mut self, datagram: &mut Vec<u8>, tick: Ticks) {
        if self.duel.control
            && let Ok(Some(frame)) = frame::read(&mut datagram.as_slice())
            && frame.channel == Channel::Inputs
            && let Some((_, intent)) =
                InputBatch::decode(frame.payload).ok().and_then(|it| it.newest_first().next())
        {
            datagram.clear();
            write_one(tick.0 as Tick, intent.input, datagram);
        }
    }
}

fn write_one(tick: Tick, input: Input, datagram: &mut Vec<u8>) {
    InputBatch::write_all(
        tick,
        [TickInput { epoch: EPOCH, input, claim: None }].into_iter(),
        datagram,
    );
}
