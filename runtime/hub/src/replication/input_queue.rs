//! One player's inputs, from their arrival until no claim can depend on them.

use std::ops::Range;

use setpiece_playbook::MoveId;
use setpiece_protocol::limits::{
    HISTORY, MARGIN_DECAY_TICKS, MAX_EXTRA_MARGIN, MAX_GAP_REPEAT, MAX_LEAD, STUTTER_SILENCE,
};
use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::{InputArrival, InputBatch, InputFeedback, TickInput};
use setpiece_sim::Input;
use setpiece_sim::internal::MAX_LATENESS;

use crate::InputCounts;

/// Room for every tick that a client may be ahead by, and every one that can be rewound.
const SLOTS: usize = ((MAX_LEAD + HISTORY + 1) as usize).next_power_of_two();

#[derive(Debug)]
pub(crate) struct InputQueue {
    slots: Box<[Option<(Tick, TickInput)>]>,
    last: TickInput,
    /// Ticks in a row that were stepped without an input.
    gap: u32,
    newest: Option<Tick>,
    /// The arrival with the least time to spare since the last feedback.
    tightest: Option<InputArrival>,
    /// The tick before which something new last came.
    heard_at: Option<Tick>,
    /// The silence that was broken since the last step, in ticks.
    silence: Tick,
    /// The ticks that were stepped without an input, which came before the last step or the next.
    late: [Range<Tick>; 2],
    late_count: u64,
    /// Ticks that the client should add to its margin, and when that may next shrink.
    extra_margin: (u8, Tick),
    /// A press that a stutter kept from its tick, and by how many ticks, as of the last step.
    late_press: Option<(MoveId, u8)>,
}

impl InputQueue {
    pub fn new() -> Self {
        Self {
            slots: vec![None; SLOTS].into(),
            last: TickInput::default(),
            gap: 0,
            newest: None,
            tightest: None,
            heard_at: None,
            silence: 0,
            late: Default::default(),
            late_count: 0,
            extra_margin: (0, 0),
            late_press: None,
        }
    }

    /// Stores inputs that arrive when `now` is the next tick to be stepped.
    pub fn receive(&mut self, now: Tick, inputs: &InputBatch) {
        if self.newest < Some(inputs.newest) && inputs.newest < now + 2 * MAX_LEAD {
            self.newest = Some(inputs.newest);
            self.silence = self.silence.max(now - self.heard_at.replace(now).unwrap_or(now));
            let arrival = InputArrival { input: inputs.newest, before: now };
            if self.tightest.is_none_or(|tightest| arrival.spare() < tightest.spare()) {
                self.tightest = Some(arrival);
            }
        }
        for (tick, intent) in inputs.newest_first().take_while(|each| each.0 >= now - HISTORY) {
            // The first input for a tick is kept, so a client cannot take back what it has sent.
            if tick < now + MAX_LEAD && self.get(tick).is_none() {
                self.slots[slot(tick)] = Some((tick, intent));
                if (0..now).contains(&tick) {
                    let late = &mut self.late[1];
                    *late = if late.start == late.end {
                        tick..tick + 1
                    } else {
                        late.start.min(tick)..late.end.max(tick + 1)
                    };
                    self.late_count += 1;
                }
            }
        }
    }

    /// The input to step `tick` with.
    pub fn take(&mut self, tick: Tick, epoch: Epoch, counts: &mut InputCounts) -> Input {
        self.late = [std::mem::take(&mut self.late[1]), 0..0];
        counts.late += std::mem::take(&mut self.late_count);
        let stuttered = STUTTER_SILENCE.contains(&std::mem::take(&mut self.silence));
        self.late_press = None;
        if stuttered && !self.late[0].is_empty() {
            let wider = Tick::from(self.extra_margin.0) + tick - self.late[0].start;
            self.extra_margin =
                (wider.min(MAX_EXTRA_MARGIN.into()) as u8, tick + MARGIN_DECAY_TICKS);
            self.late_press = self.find_late_press(tick, epoch);
        }

        let mut input = if let Some(intent) = self.get(tick) {
            counts.on_time += 1;
            (self.last, self.gap) = (intent, 0);
            intent.under(epoch)
        } else {
            counts.missed += 1;
            self.gap = self.gap.saturating_add(1);
            if self.gap > MAX_GAP_REPEAT {
                Input::default()
            } else {
                self.last.under(epoch).movement_only()
            }
        };
        // A change of aim, foot or moveset is sent for one tick only, so a late one is still
        // applied, unless a newer one has come.
        let since = self.late[0].start..if self.late[0].is_empty() { 0 } else { tick };
        for late in since.rev().filter_map(|at| Some(self.get(at)?.under(epoch))) {
            (input.aim, input.foot) = (input.aim.or(late.aim), input.foot.or(late.foot));
            input.equip = input.equip.or(late.equip);
        }
        input
    }

    /// The press that a stutter kept from its tick, if the last step is the first since it came.
    pub fn late_press(&self) -> Option<(MoveId, u8)> {
        self.late_press
    }

    /// The ticks whose inputs may have come after them, just before the last step.
    pub fn late_ticks(&self) -> Range<Tick> {
        self.late[0].clone()
    }

    /// What to tell the client beside the snapshot of `now`.
    pub fn feedback(&mut self, now: Tick) -> InputFeedback {
        if self.extra_margin.0 > 0 && now >= self.extra_margin.1 {
            self.extra_margin = (self.extra_margin.0 - 1, now + MARGIN_DECAY_TICKS);
        }
        let held = (now..now + MAX_LEAD).take_while(|&tick| self.get(tick).is_some()).count();
        let (arrival, extra_margin) = (self.tightest.take(), self.extra_margin.0);
        InputFeedback { needed: now + held as Tick, arrival, extra_margin }
    }

    /// What the client sent for a tick, whether or not it came in time.
    pub fn get(&self, tick: Tick) -> Option<TickInput> {
        self.slots[slot(tick)].filter(|&(at, _)| at == tick).map(|(_, intent)| intent)
    }

    /// The newest press in the gap that is just ending, unless it was cancelled or replaced.
    fn find_late_press(&self, now: Tick, epoch: Epoch) -> Option<(MoveId, u8)> {
        let input = |tick| Some(self.get(tick)?.under(epoch));
        let current = input(now).unwrap_or_default();
        for ago in 1..=self.gap.min(MAX_LATENESS.0) as Tick {
            let Some(then) = input(now - ago) else { continue };
            if then.cancel || current.cancel {
                return None;
            }
            if let Some(id) = then
                .held
                .filter(|&id| input(now - ago - 1).is_some_and(|before| before.held != Some(id)))
            {
                return current.held.is_none_or(|held| held == id).then_some((id, ago as u8));
            }
        }
        None
    }
}

fn slot(tick: Tick) -> usize {
    tick.rem_euclid(SLOTS as Tick) as usize
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::MovesetId;
    use setpiece_protocol::wire::frame;
    use setpiece_sim::Heading;

    use super::*;

    const EPOCH: Epoch = Epoch(1);

    /// Delivers inputs for the ticks up to `newest`, just before `now` is stepped.
    fn deliver(queue: &mut InputQueue, now: Tick, newest: Tick, inputs: &[Input]) {
        let intents =
            inputs.iter().rev().map(|&input| TickInput { epoch: EPOCH, input, claim: None });
        let mut datagram = Vec::new();
        InputBatch::write_all(newest, intents, &mut datagram);
        let payload = frame::read(&mut datagram.as_slice()).unwrap().unwrap().payload;
        queue.receive(now, &InputBatch::decode(payload).unwrap());
    }

    /// What ticks 0 and 1 are stepped with in `epoch`, if only tick 0's input came.
    fn used(input: Input, epoch: Epoch) -> [Input; 2] {
        let mut queue = InputQueue::new();
        deliver(&mut queue, 0, 0, &[input]);
        [0, 1].map(|tick| queue.take(tick, epoch, &mut InputCounts::default()))
    }

    #[test]
    fn a_gap_repeats_only_what_is_held_and_another_epoch_keeps_no_move() {
        let mut running = Input::default();
        running.run = Some(Heading::FORWARD);
        let (mut holding, mut jumping) = (running, running);
        (holding.held, jumping.jump) = (Some(MoveId(3)), true);

        assert_eq!(used(jumping, EPOCH), [jumping, running]);
        assert_eq!(used(holding, EPOCH), [holding, holding]);
        assert_eq!(used(holding, Epoch(2)), [running, running]);
    }

    #[test]
    fn a_stutter_widens_the_margin_for_a_while_and_its_press_is_found_up_to_the_limit() {
        for (now, found) in [(5, Some(4)), (7, Some(6)), (8, None)] {
            let (mut queue, mut counts) = (InputQueue::new(), InputCounts::default());
            let mut inputs = vec![Input::default(); now as usize + 1];
            (inputs[1].held, inputs[1].equip) = (Some(MoveId(3)), Some(MovesetId(2)));
            deliver(&mut queue, 0, 0, &inputs[..1]);
            (0..now).for_each(|tick| _ = queue.take(tick, EPOCH, &mut counts));
            deliver(&mut queue, now, now, &inputs);
            let input = queue.take(now, EPOCH, &mut counts);

            assert_eq!((input.held, input.equip), (None, Some(MovesetId(2))));
            assert_eq!(queue.late_press(), found.map(|ticks| (MoveId(3), ticks)));
            assert_eq!(
                (counts.on_time, counts.missed, counts.late),
                (2, now as u64 - 1, now as u64 - 1)
            );
            let margin = queue.feedback(now).extra_margin;
            assert_eq!(margin, (now as u8 - 1).min(MAX_EXTRA_MARGIN));
            assert_eq!(queue.feedback(now + MARGIN_DECAY_TICKS).extra_margin, margin - 1);
        }
    }

    #[test]
    fn inputs_that_are_steadily_late_are_no_stutter() {
        let (mut queue, mut press) = (InputQueue::new(), Input::default());
        press.held = Some(MoveId(0));
        for now in 0..20 {
            deliver(&mut queue, now, now - 2, &[if now == 10 { press } else { Input::default() }]);
            assert_eq!(queue.take(now, EPOCH, &mut InputCounts::default()), Input::default());
            assert_eq!((queue.late_press(), queue.feedback(now).extra_margin), (None, 0));
        }
    }
}
