//! One player's inputs between their arrival and their tick.

use setpiece_sim::Input;

use crate::limits::{MAX_GAP_REPEAT, MAX_LEAD};
use crate::time::{Epoch, Tick};
use crate::wire::inputs::{Inputs, Intent};
use crate::wire::play::{Arrival, Feedback};

/// How many of the inputs that a match needed were there on their tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputCounts {
    /// Used on the tick that they were sent for.
    pub on_time: u64,
    /// Late or lost, and made up by the server.
    pub missed: u64,
}

/// A ring with one slot for each tick that a client may be ahead by.
#[derive(Debug)]
pub(super) struct InputQueue {
    slots: [Option<(Tick, Intent)>; MAX_LEAD as usize],
    last: Intent,
    gap: u32,
    newest: Option<Tick>,
    /// The closest call since the last report.
    tightest: Option<Arrival>,
}

impl InputQueue {
    pub fn new() -> Self {
        let slots = [None; MAX_LEAD as usize];
        Self { slots, last: Intent::default(), gap: 0, newest: None, tightest: None }
    }

    /// Files inputs that arrive when `now` is the next tick to be stepped.
    pub fn receive(&mut self, now: Tick, inputs: &Inputs) {
        if self.newest < Some(inputs.newest) {
            self.newest = Some(inputs.newest);
            let arrival = Arrival { input: inputs.newest, before: now };
            if self.tightest.is_none_or(|tightest| arrival.spare() < tightest.spare()) {
                self.tightest = Some(arrival);
            }
        }
        for (tick, input) in inputs.newest_first().take_while(|&(tick, _)| tick >= now) {
            // The first word stands: a client cannot take back what it has sent for a tick.
            if tick < now + MAX_LEAD && self.get(tick).is_none() {
                self.slots[slot(tick)] = Some((tick, Intent { epoch: inputs.epoch, input }));
            }
        }
    }

    /// The input to step `tick` with.
    pub fn take(&mut self, tick: Tick, epoch: Epoch, counts: &mut InputCounts) -> Input {
        if let Some(intent) = self.get(tick) {
            counts.on_time += 1;
            (self.last, self.gap) = (intent, 0);
            return intent.under(epoch);
        }
        counts.missed += 1;
        self.gap = self.gap.saturating_add(1);
        if self.gap > MAX_GAP_REPEAT {
            return Input::default();
        }
        self.last.under(epoch).movement_only()
    }

    /// What to tell the client beside the snapshot of `now`.
    pub fn report(&mut self, now: Tick) -> Feedback {
        let held = (now..now + MAX_LEAD).take_while(|&tick| self.get(tick).is_some()).count();
        Feedback { needed: now + held as Tick, arrival: self.tightest.take() }
    }

    fn get(&self, tick: Tick) -> Option<Intent> {
        self.slots[slot(tick)].filter(|&(at, _)| at == tick).map(|(_, intent)| intent)
    }
}

fn slot(tick: Tick) -> usize {
    tick.rem_euclid(MAX_LEAD) as usize
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::MoveId;
    use setpiece_sim::Heading;

    use super::*;
    use crate::wire::frame;

    /// What ticks 0 and 1 are stepped with in `epoch`, if only tick 0's input came, from epoch 1.
    fn used(input: Input, epoch: Epoch) -> [Input; 2] {
        let (mut queue, mut datagram) = (InputQueue::new(), Vec::new());
        Inputs::write_all(0, [Intent { epoch: Epoch(1), input }].into_iter(), &mut datagram);
        let payload = frame::read(&mut datagram.as_slice()).unwrap().unwrap().payload;
        queue.receive(0, &Inputs::decode(payload).unwrap());
        [0, 1].map(|tick| queue.take(tick, epoch, &mut InputCounts::default()))
    }

    #[test]
    fn a_gap_repeats_only_what_is_held_and_another_epoch_keeps_no_move() {
        let mut running = Input::default();
        running.run = Some(Heading::FORWARD);
        let (mut holding, mut jumping) = (running, running);
        (holding.held, jumping.jump) = (Some(MoveId(3)), true);

        assert_eq!(used(jumping, Epoch(1)), [jumping, running]);
        assert_eq!(used(holding, Epoch(1)), [holding, holding]);
        assert_eq!(used(holding, Epoch(2)), [running, running]);
    }
}
