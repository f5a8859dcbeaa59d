//! Records a match on the server: clips for the room, and a replay and an input log for the disk.

use setpiece_playbook::Playbook;
use setpiece_protocol::{RoomId, Roster, Starter, TeamSettings, Tenure};
use setpiece_replay::limits::FLUSH_TICKS;
use setpiece_replay::{
    Clip, ClipRecorder, EventKind, FrameCapture, InputLog, PersonId, ReplayHeader, ReplayWriter,
};
use setpiece_sim::{Event, Game, Input, PlayerId, Ruling, State};

use crate::room_io::{RecordingChunk, RoomContext};

/// The replay and the input log, while they are being written.
#[derive(Debug)]
struct RecordingFiles {
    room: RoomId,
    seed: u64,
    tenure: Tenure,
    /// Whether any of it has been handed over.
    is_started: bool,
    replay: ReplayWriter,
    inputs: InputLog,
}

impl RecordingFiles {
    fn take_chunk(&mut self, is_last: bool) -> RecordingChunk {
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
pub(super) struct RecordedStep<'a> {
    pub game: &'a Game,
    pub inputs: &'a [Input],
    pub rulings: &'a [Ruling],
    pub state: &'a State,
    pub events: &'a [Event],
}

#[derive(Debug)]
pub(super) struct RoomRecorder {
    clips: ClipRecorder,
    capture: FrameCapture,
    files: Option<RecordingFiles>,
}

impl RoomRecorder {
    pub fn new(game: &Game, roster: &Roster, lineup: &[Starter], record: Option<Tenure>) -> Self {
        let mut header = ReplayHeader::new(game);
        header.title = roster.settings.name.to_string();
        header.clubs = TeamSettings::clubs(&roster.settings.teams);
        for (look, starter) in header.cast.iter_mut().zip(lineup) {
            look.name = starter.name.to_string();
        }
        let files = record.map(|tenure| RecordingFiles {
            tenure,
            room: roster.room,
            seed: game.setup().seed,
            is_started: false,
            replay: ReplayWriter::new(&header),
            inputs: InputLog::new(game),
        });
        let people = (0..lineup.len() as u64).map(PersonId).collect();
        Self { clips: ClipRecorder::new(header, people), capture: FrameCapture::default(), files }
    }

    pub fn on_leave(&mut self, player: PlayerId) {
        self.clips.looks().depart(PersonId(player.0.into()));
        self.capture.note(EventKind::Left, Some(player));
    }

    pub fn on_return(&mut self, player: PlayerId) {
        let (looks, person) = (self.clips.looks(), PersonId(player.0.into()));
        if let Some(look) = looks.get(person).cloned() {
            looks.arrive(person, look);
        }
        self.capture.note(EventKind::Returned, Some(player));
    }

    pub fn on_swap(&mut self, playbook: &Playbook) {
        self.capture.note(EventKind::NewPlaybook, None);
        if let Some(files) = &mut self.files {
            files.inputs.swap(playbook);
        }
    }

    /// Returns the clips that the room should see now.
    pub fn on_step(&mut self, step: RecordedStep<'_>, context: &mut RoomContext<'_>) -> Vec<Clip> {
        let captured = self.capture.capture(step.game, step.state, step.events);
        if let Some(files) = &mut self.files {
            files.replay.add(&captured);
            files.inputs.record(step.inputs, step.rulings, step.state);
            if captured.tick.is_multiple_of(FLUSH_TICKS) {
                // With the disk this far behind, the files stop here: cut short, but with no gap.
                let is_full = context.recording_queue_is_full();
                if files.is_started || !is_full {
                    context.out.recording_chunks.push(files.take_chunk(is_full));
                }
                self.files.take_if(|_| is_full);
            }
        }
        self.clips.add_tick(captured, step.events)
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.clips.clips()
    }

    /// Ends the files, unless the match never kicked off, and returns any clip that was unfinished.
    pub fn finish(&mut self, state: &State, context: &mut RoomContext<'_>) -> Option<Clip> {
        let has_space = !context.recording_queue_is_full();
        let is_wanted =
            |files: &RecordingFiles| files.is_started || has_space && state.tick().0 > 0;
        if let Some(mut files) = self.files.take().filter(is_wanted) {
            let mut chunk = files.take_chunk(true);
            chunk.replay.extend(files.replay.finish());
            chunk.inputs.extend(files.inputs.finish());
            context.out.recording_chunks.push(chunk);
        }
        self.clips.freeze()
    }
}
