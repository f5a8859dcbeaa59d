//! The input log: all that went into a match, and the check that plays it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use setpiece_playbook::{LoadError, MoveId, Playbook, Ticks};
use setpiece_sim::internal::KnownMode;
use setpiece_sim::wire::{BitReader, BitWriter, Coded, Coder, Wire};
use setpiece_sim::{Events, Game, Input, Mode, Place, Ruling, Setup, State, Team, VERSION};

use crate::file::blocks::{self, BlockReader, BlockWriter, HEAD, Tag};
use crate::limits::{FLUSH_TICKS, MAX_RULINGS, MAX_TICKS};
use crate::{FileKind, ReadError, Side};

const SETUP: Tag = *b"SETU";
const PLAYBOOK: Tag = *b"BOOK";
const TICKS: Tag = *b"TICK";

/// The version of the simulation that differs from this one only in that no net or board is solid.
const OPEN_GROUND_VERSION: u32 = 1;
const _: () = assert!(VERSION == 2, "decide whether logs of earlier versions still play the same");

const MODES: [Mode; 3] = [Mode::Full, Mode::Semi, Mode::Manual];

/// A mode's name in the log. A new mode must also go in [`MODES`], to be read.
fn mode_name(mode: Mode) -> &'static str {
    match mode.known() {
        KnownMode::Full => "full",
        KnownMode::Semi => "semi",
        KnownMode::Manual => "manual",
    }
}

/// The one block that every release can read, whatever becomes of the others.
#[derive(Serialize, Deserialize)]
struct LogOrigin {
    simulation: u32,
    release: String,
}

#[derive(Serialize, Deserialize)]
struct LoggedSetup {
    seed: u64,
    length: u32,
    halves: bool,
    #[serde(default)]
    interval: u32,
    #[serde(default)]
    extra_time: u32,
    #[serde(default)]
    shoot_out: bool,
    mode: String,
    lineup: Vec<(Side, bool)>,
    denied: [Vec<u16>; 2],
}

impl LoggedSetup {
    fn of(setup: &Setup) -> Self {
        Self {
            seed: setup.seed,
            length: setup.length.0,
            halves: setup.halves,
            interval: setup.interval.0,
            extra_time: setup.extra_time.0,
            shoot_out: setup.shoot_out,
            mode: mode_name(setup.mode).to_owned(),
            lineup: setup.lineup.iter().map(|place| (place.team.into(), place.keeper)).collect(),
            denied: setup.denied.each_ref().map(|moves| moves.iter().map(|id| id.0).collect()),
        }
    }

    fn into_setup(self) -> Result<Setup, ReadError> {
        let place = |(side, keeper)| Place { team: Team::BOTH[side as usize], keeper };
        let mut setup = Setup::new(self.lineup.into_iter().map(place).collect());
        let mode = MODES.into_iter().find(|&mode| mode_name(mode) == self.mode);
        setup.mode = mode.ok_or_else(|| ReadError::invalid("its referee's mode is unknown"))?;
        (setup.seed, setup.length, setup.halves) = (self.seed, Ticks(self.length), self.halves);
        (setup.interval, setup.extra_time) = (Ticks(self.interval), Ticks(self.extra_time));
        setup.shoot_out = self.shoot_out;
        setup.denied = self.denied.map(|moves| moves.into_iter().map(MoveId).collect());
        Ok(setup)
    }
}

/// What went into one step, and the hash of what came out.
#[derive(Debug)]
struct LoggedTick {
    rulings: Vec<Ruling>,
    inputs: Vec<Input>,
    hash: u32,
}

impl LoggedTick {
    fn new(game: &Game) -> Self {
        let inputs = vec![Input::default(); game.setup().lineup.len()];
        Self { rulings: Vec::new(), inputs, hash: 0 }
    }

    /// Codes the next tick as its difference from this one, and updates `self` to it. A reader gives
    /// no `inputs`.
    fn code(&mut self, inputs: Option<&[Input]>, coder: &mut impl Coder) -> Coded {
        let mut count = Some(self.rulings.len() as u8).filter(|&count| count > 0);
        coder.optional(&mut count, 0, |count, coder| coder.number(count, u8::BITS))?;
        self.rulings.resize(count.unwrap_or(0).into(), Ruling::default());
        self.rulings.iter_mut().try_for_each(|ruling| ruling.code(coder))?;
        for (at, input) in self.inputs.iter_mut().enumerate() {
            let new = inputs.map(|inputs| inputs.get(at).copied().unwrap_or_default());
            let mut change = new.filter(|new| new != input);
            coder.optional(&mut change, Input::default(), Wire::code)?;
            *input = change.unwrap_or(*input);
        }
        coder.bits(&mut self.hash, u32::BITS)
    }
}

/// Writes an input log a second at a time.
#[derive(Debug)]
pub struct InputLog {
    blocks: BlockWriter,
    step: LoggedTick,
    pending: Vec<u8>,
}

/// What playing an input log again showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogCheck {
    /// The ticks that came out as they were logged.
    pub ticks: u32,
    /// The first tick whose state is not the one that was logged.
    pub difference: Option<u32>,
    /// The score where the check stopped.
    pub score: [u16; 2],
    /// How many times the playbook changed.
    pub swaps: u32,
    /// How many things the referee was told.
    pub rulings: u64,
    /// Whether the log stopped before its end.
    pub cut_short: bool,
}

/// Why an input log cannot be played again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    /// The file is damaged or is not an input log.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A playbook in it does not load.
    #[error(transparent)]
    Playbook(#[from] LoadError),
    /// It is from another version of the simulation, which would play it differently.
    #[error(
        "it is from version {simulation} of the simulation, and this is version {VERSION}; \
         check it with Setpiece {release}, or watch the match's replay file"
    )]
    OtherSimulation {
        /// The version that it was played on.
        simulation: u32,
        /// The release that wrote it.
        release: String,
    },
}

impl InputLog {
    /// Starts the log of a match that has not taken a step.
    pub fn new(game: &Game) -> Self {
        let mut blocks = BlockWriter::new(FileKind::InputLog);
        let release = env!("CARGO_PKG_VERSION").to_owned();
        blocks.json(HEAD, &LogOrigin { simulation: VERSION, release });
        blocks.json(SETUP, &LoggedSetup::of(game.setup()));
        blocks.block(PLAYBOOK, game.playbook().as_bytes());
        Self { blocks, step: LoggedTick::new(game), pending: Vec::new() }
    }

    /// Call this after every step, with what went into it and the state that it left.
    pub fn record(&mut self, inputs: &[Input], rulings: &[Ruling], state: &State) {
        self.step.rulings.clear();
        self.step.rulings.extend(rulings.iter().take(MAX_RULINGS));
        self.step.hash = state.hash() as u32;
        // Only reading can fail.
        let _ = self.step.code(Some(inputs), &mut BitWriter::new(&mut self.pending));
        if state.tick().0.is_multiple_of(FLUSH_TICKS) {
            self.flush();
        }
    }

    /// Notes that the match changes to this playbook before its next step.
    pub fn swap(&mut self, playbook: &Playbook) {
        self.flush();
        self.blocks.block(PLAYBOOK, playbook.as_bytes());
    }

    /// Takes the bytes that are ready. Those taken so far can always be checked.
    pub fn drain(&mut self) -> Vec<u8> {
        self.blocks.drain()
    }

    /// Ends the log, and returns all of it that has not been drained.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.blocks.finish()
    }

    /// Plays a log again, up to its end or the first tick that differs.
    pub fn check(file: &[u8]) -> Result<LogCheck, LogError> {
        let mut blocks = BlockReader::new(FileKind::InputLog, file)?;
        // Damage anywhere is reported as damage, even if a difference comes before it.
        let mut ahead = blocks.clone();
        while ahead.next()?.is_some() {}

        let LogOrigin { simulation, release } = blocks::json(blocks.expect(HEAD)?)?;
        if ![OPEN_GROUND_VERSION, VERSION].contains(&simulation) {
            return Err(LogError::OtherSimulation { simulation, release });
        }
        let mut setup = blocks::json::<LoggedSetup>(blocks.expect(SETUP)?)?.into_setup()?;
        setup.is_enclosed = simulation != OPEN_GROUND_VERSION;
        let load = |playbook| {
            let game = Game::new(Arc::new(Playbook::from_bytes(playbook)?), setup.clone());
            game.map_err(|error| LogError::from(ReadError::Invalid(error.to_string())))
        };
        let mut game = load(blocks.expect(PLAYBOOK)?)?;
        let (mut state, mut events, mut step) =
            (game.start(), Events::default(), LoggedTick::new(&game));
        let (ticks, difference, score, swaps, rulings) = Default::default();
        let mut check =
            LogCheck { ticks, difference, score, swaps, rulings, cut_short: !ahead.is_whole() };
        while let Some((tag, mut payload)) = blocks.next()? {
            if tag == PLAYBOOK {
                game = load(payload)?;
                game.adopt(&mut state);
                check.swaps += 1;
            }
            while tag == TICKS && !payload.is_empty() {
                if check.ticks == MAX_TICKS {
                    return Err(ReadError::too_long().into());
                }
                let mut reader = BitReader::new(payload);
                step.code(None, &mut reader)
                    .map_err(|error| ReadError::Invalid(error.to_string()))?;
                payload = reader.rest();
                game.step_ruled(&mut state, &step.inputs, &step.rulings, &mut events);
                check.score = state.score();
                if state.hash() as u32 != step.hash {
                    return Ok(LogCheck { difference: Some(state.tick().0), ..check });
                }
                check.ticks += 1;
                check.rulings += step.rulings.len() as u64;
            }
        }
        Ok(check)
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.blocks.block(TICKS, &self.pending);
            self.pending.clear();
        }
    }
}
