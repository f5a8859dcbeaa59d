//! Films a match on the server: its clips for the room, and its two files for the archive.

use std::collections::VecDeque;

use setpiece_playbook::Playbook;
use setpiece_protocol::limits::MAX_QUEUED_RECORDING_CHUNKS;
use setpiece_protocol::{RoomId, Roster, Starter, Tenure};
use setpiece_replay::limits::FLUSH_TICKS;
use setpiece_replay::{
    Clip, ClipRecorder, EventKind, FrameCapture, Header, InputLog, PersonId, ReplayWriter,
};
use setpiece_sim::{Event, Game, Input, PlayerId, Ruling, State};

/// The next second of one match's files. Each is to be appended to what came before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingChunk {
    /// Where the match is played.
    pub room: RoomId,
    /// The match's seed, which no other match of this hub has.
    pub seed: u64,
    /// That of the match's most established player.
    pub tenure: Tenure,
    /// Whether the files start here.
    pub is_first: bool,
    /// Whether no more will come.
    pub is_last: bool,
    /// Bytes of the replay.
    pub replay: Vec<u8>,
    /// Bytes of the input log.
    pub inputs: Vec<u8>,
}

#[derive(Debug)]
struct Tape {
    room: RoomId,
    seed: u64,
    tenure: Tenure,
    /// Whether any of it has been handed over.
    is_started: bool,
    replay: ReplayWriter,
    inputs: InputLog,
}

impl Tape {
    fn reel(&mut self, is_last: bool) -> RecordingChunk {
        let is_first = !std::mem::replace(&mut self.is_started, true);
        let (replay, inputs) = (self.replay.drain(), self.inputs.drain());
        RecordingChunk {
            room: self.room,
            seed: self.seed,
            tenure: self.tenure,
            is_first,
            is_last,
            replay,
            inputs,
        }
    }
}

/// What went into one step, and what came out.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub game: &'a Game,
    pub inputs: &'a [Input],
    pub rulings: &'a [Ruling],
    pub state: &'a State,
    pub events: &'a [Event],
}

#[derive(Debug)]
pub(crate) struct Studio {
    pub booth: ClipRecorder,
    camera: FrameCapture,
    tape: Option<Tape>,
}

impl Studio {
    pub fn new(game: &Game, roster: &Roster, lineup: &[Starter], record: Option<Tenure>) -> Self {
        let mut header = Header::new(game);
        header.title = roster.settings.name.to_string();
        for (look, starter) in header.cast.iter_mut().zip(lineup) {
            look.name = starter.name.to_string();
        }
        let tape = record.map(|tenure| Tape {
            tenure,
            room: roster.room,
            seed: game.setup().seed,
            is_started: false,
            replay: ReplayWriter::new(&header),
            inputs: InputLog::new(game),
        });
        let actors = (0..lineup.len() as u64).map(PersonId).collect();
        Self { booth: ClipRecorder::new(header, actors), camera: FrameCapture::default(), tape }
    }

    pub fn on_leave(&mut self, player: PlayerId) {
        self.booth.looks().depart(PersonId(player.0.into()));
        self.camera.note(EventKind::Left, Some(player));
    }

    pub fn on_return(&mut self, player: PlayerId) {
        let (looks, actor) = (self.booth.looks(), PersonId(player.0.into()));
        if let Some(look) = looks.get(actor).cloned() {
            looks.arrive(actor, look);
        }
        self.camera.note(EventKind::Returned, Some(player));
    }

    pub fn on_swap(&mut self, playbook: &Playbook) {
        self.camera.note(EventKind::NewPlaybook, None);
        if let Some(tape) = &mut self.tape {
            tape.inputs.swap(playbook);
        }
    }

    /// Returns the clips that the room should see now.
    pub fn on_step(&mut self, step: Step<'_>, reels: &mut VecDeque<RecordingChunk>) -> Vec<Clip> {
        let take = self.camera.shoot(step.game, step.state, step.events);
        if let Some(tape) = &mut self.tape {
            tape.replay.add(&take);
            tape.inputs.record(step.inputs, step.rulings, step.state);
            if take.tick.is_multiple_of(FLUSH_TICKS) {
                // With the disk this far behind, the files stop here: cut short, but with no gap.
                let is_jammed = reels.len() >= MAX_QUEUED_RECORDING_CHUNKS;
                if tape.is_started || !is_jammed {
                    reels.push_back(tape.reel(is_jammed));
                }
                self.tape.take_if(|_| is_jammed);
            }
        }
        self.booth.watch(take, step.events)
    }

    /// Ends the files, unless the match never kicked off.
    pub fn finish(&mut self, state: &State, reels: &mut VecDeque<RecordingChunk>) {
        let has_room = reels.len() < MAX_QUEUED_RECORDING_CHUNKS;
        let is_wanted = |tape: &Tape| tape.is_started || has_room && state.tick().0 > 0;
        if let Some(mut tape) = self.tape.take().filter(is_wanted) {
            let mut reel = tape.reel(true);
            reel.replay.extend(tape.replay.finish());
            reel.inputs.extend(tape.inputs.finish());
            reels.push_back(reel);
        }
    }
}
