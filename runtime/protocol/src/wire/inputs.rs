//! A player's recent inputs on the wire: newest first, with equal neighbours coded once.

use arrayvec::ArrayVec;
use setpiece_sim::wire::{BitReader, BitWriter, Coded, Coder, Wire};
use setpiece_sim::{Aim, Heading, Input};

use super::frame::{self, Channel};
use super::{Stamp, expect_end};
use crate::Violation;
use crate::limits::{INPUT_BUDGET_BYTES, MAX_INPUT_RUNS, MAX_LEAD, MAX_RUN_TICKS, MIN_INPUT_RUNS};
use crate::time::{Epoch, Tick};

const LEAD_BITS: u32 = MAX_LEAD.ilog2() + 1;

/// A client's word that it predicted a touch on an input's tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TouchClaim {
    /// Ticks from the snapshot that it predicted from to the touch.
    pub lead: u8,
    /// Where it saw the ball as that tick began.
    pub ball: Aim,
}

/// An input, with the epoch whose playbook its indices refer to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TickInput {
    /// The epoch that it was made in.
    pub epoch: Epoch,
    /// What the player is doing.
    pub input: Input,
    /// The touch that the client predicted on this tick, if any.
    pub claim: Option<TouchClaim>,
}

impl TickInput {
    /// The input to use in `epoch`. In another playbook the same index is some other move.
    pub fn under(self, epoch: Epoch) -> Input {
        let mut input = self.input;
        if self.epoch != epoch {
            (input.held, input.equip) = (None, None);
        }
        input
    }

    fn turned(mut self, run: Option<Heading>) -> Self {
        self.input.run = run;
        self
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Run {
    /// Ticks after the first.
    repeats: u8,
    tick_input: TickInput,
}

/// The inputs for a stretch of ticks in one epoch.
#[derive(Clone, Debug, PartialEq)]
pub struct InputBatch {
    /// The epoch that it was made in.
    pub epoch: Epoch,
    /// The last tick of the stretch.
    pub newest: Tick,
    /// Never empty.
    runs: ArrayVec<Run, MAX_INPUT_RUNS>,
}

impl InputBatch {
    /// Appends frames for the ticks from `newest` backward: one, or two across a swap.
    ///
    /// The oldest inputs are left out if they do not fit. They would have come too late to be used.
    pub fn write_all(
        mut newest: Tick,
        tick_inputs: impl Iterator<Item = TickInput>,
        out: &mut Vec<u8>,
    ) {
        let mut tick_inputs = tick_inputs.peekable();
        while let Some(&TickInput { epoch, .. }) = tick_inputs.peek() {
            let mut inputs = Self { epoch, newest, runs: ArrayVec::new() };
            while let Some(tick_input) = tick_inputs.next_if(|tick_input| tick_input.epoch == epoch)
            {
                if !inputs.push(tick_input) {
                    return inputs.write(out);
                }
                newest -= 1;
            }
            inputs.write(out);
        }
    }

    /// Reads a frame's payload.
    pub fn decode(payload: &[u8]) -> Result<Self, Violation> {
        let (Stamp { epoch, tick }, bits) = Stamp::take(payload)?;
        let mut inputs = Self { epoch, newest: tick, runs: ArrayVec::new() };
        let mut reader = BitReader::new(bits);
        inputs.code(&mut reader)?;
        expect_end(&reader).map(|()| inputs)
    }

    /// Each tick with its input.
    pub fn newest_first(&self) -> impl Iterator<Item = (Tick, TickInput)> {
        let repeated =
            |run: &Run| std::iter::repeat_n(run.tick_input, usize::from(run.repeats) + 1);
        (0..).map(|ago| self.newest - ago).zip(self.runs.iter().flat_map(repeated))
    }

    /// Adds the input of the tick before, and returns whether there was room.
    fn push(&mut self, tick_input: TickInput) -> bool {
        match self.runs.last_mut() {
            Some(run)
                if run.tick_input == tick_input && usize::from(run.repeats) + 1 < MAX_RUN_TICKS =>
            {
                run.repeats += 1;
                true
            }
            _ => self.runs.try_push(Run { repeats: 0, tick_input }).is_ok(),
        }
    }

    fn write(mut self, out: &mut Vec<u8>) {
        let start = out.len();
        loop {
            frame::write(out, Channel::Inputs, |out| {
                Stamp { epoch: self.epoch, tick: self.newest }.put(out);
                // Only reading can fail.
                let _ = self.code(&mut BitWriter::new(out));
            });
            if out.len() - start <= INPUT_BUDGET_BYTES || self.runs.len() <= MIN_INPUT_RUNS {
                return;
            }
            out.truncate(start);
            self.runs.pop();
        }
    }

    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        // Every pattern of these bits is then a count that fits.
        const _: () = assert!(MAX_INPUT_RUNS.is_power_of_two() && MAX_RUN_TICKS.is_power_of_two());
        let mut more = self.runs.len().saturating_sub(1) as u8;
        coder.number(&mut more, MAX_INPUT_RUNS.ilog2())?;
        self.runs.extend((self.runs.len()..=more.into()).map(|_| Run::default()));

        let mut newer = TickInput { epoch: self.epoch, ..TickInput::default() };
        for Run { repeats, tick_input } in &mut self.runs {
            coder.number(repeats, MAX_RUN_TICKS.ilog2())?;
            let mut only_turns = newer.turned(tick_input.input.run) == *tick_input;
            coder.flag(&mut only_turns)?;
            if only_turns {
                coder.optional(&mut tick_input.input.run, Heading(0), Wire::code)?;
                *tick_input = newer.turned(tick_input.input.run);
            } else {
                tick_input.epoch = self.epoch;
                tick_input.input.code(coder)?;
                coder.optional(&mut tick_input.claim, TouchClaim::default(), |claim, coder| {
                    coder.number(&mut claim.lead, LEAD_BITS).and_then(|()| claim.ball.code(coder))
                })?;
            }
            newer = *tick_input;
        }
        Ok(())
    }
}
