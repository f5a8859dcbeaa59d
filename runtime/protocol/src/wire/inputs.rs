//! A player's recent inputs on the wire: newest first, with equal neighbours coded once.

use arrayvec::ArrayVec;
use setpiece_sim::wire::{BitReader, BitWriter, Coded, Coder, Wire};
use setpiece_sim::{Aim, Heading, Input};

use super::frame::{self, Channel};
use super::play::{Stamp, expect_end};
use crate::close::Violation;
use crate::limits::{INPUT_BUDGET_BYTES, MAX_INPUT_RUNS, MAX_LEAD, MAX_RUN_TICKS, MIN_INPUT_RUNS};
use crate::time::{Epoch, Tick};

const LEAD_BITS: u32 = MAX_LEAD.ilog2() + 1;

/// A client's word that it predicted a touch on an input's tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Claim {
    /// Ticks from the snapshot that it predicted from to the touch.
    pub lead: u8,
    /// Where it saw the ball as that tick began.
    pub ball: Aim,
}

/// An input, with the epoch whose playbook its indices refer to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    pub epoch: Epoch,
    pub input: Input,
    pub claim: Option<Claim>,
}

impl Intent {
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
    intent: Intent,
}

/// The inputs for a stretch of ticks in one epoch.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub epoch: Epoch,
    pub newest: Tick,
    /// Never empty.
    runs: ArrayVec<Run, MAX_INPUT_RUNS>,
}

impl Inputs {
    /// Appends frames for the ticks from `newest` backward: one, or two across a swap.
    ///
    /// The oldest inputs are left out if they do not fit. They would have come too late to be used.
    pub fn write_all(mut newest: Tick, intents: impl Iterator<Item = Intent>, out: &mut Vec<u8>) {
        let mut intents = intents.peekable();
        while let Some(&Intent { epoch, .. }) = intents.peek() {
            let mut inputs = Self { epoch, newest, runs: ArrayVec::new() };
            while let Some(intent) = intents.next_if(|intent| intent.epoch == epoch) {
                if !inputs.push(intent) {
                    return inputs.write(out);
                }
                newest -= 1;
            }
            inputs.write(out);
        }
    }

    pub fn decode(payload: &[u8]) -> Result<Self, Violation> {
        let (Stamp { epoch, tick }, bits) = Stamp::take(payload)?;
        let mut inputs = Self { epoch, newest: tick, runs: ArrayVec::new() };
        let mut reader = BitReader::new(bits);
        inputs.code(&mut reader)?;
        expect_end(&reader).map(|()| inputs)
    }

    pub fn newest_first(&self) -> impl Iterator<Item = (Tick, Intent)> {
        let repeated = |run: &Run| std::iter::repeat_n(run.intent, usize::from(run.repeats) + 1);
        (0..).map(|ago| self.newest - ago).zip(self.runs.iter().flat_map(repeated))
    }

    /// Adds the input of the tick before, and returns whether there was room.
    fn push(&mut self, intent: Intent) -> bool {
        match self.runs.last_mut() {
            Some(run) if run.intent == intent && usize::from(run.repeats) + 1 < MAX_RUN_TICKS => {
                run.repeats += 1;
                true
            }
            _ => self.runs.try_push(Run { repeats: 0, intent }).is_ok(),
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

        let mut newer = Intent { epoch: self.epoch, ..Intent::default() };
        for Run { repeats, intent } in &mut self.runs {
            coder.number(repeats, MAX_RUN_TICKS.ilog2())?;
            let mut only_turns = newer.turned(intent.input.run) == *intent;
            coder.flag(&mut only_turns)?;
            if only_turns {
                coder.optional(&mut intent.input.run, Heading(0), Wire::code)?;
                *intent = newer.turned(intent.input.run);
            } else {
                intent.epoch = self.epoch;
                intent.input.code(coder)?;
                coder.optional(&mut intent.claim, Claim::default(), |claim, coder| {
                    coder.number(&mut claim.lead, LEAD_BITS).and_then(|()| claim.ball.code(coder))
                })?;
            }
            newer = *intent;
        }
        Ok(())
    }
}
