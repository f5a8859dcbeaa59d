//! A scripted match with every recorder attached, and helpers that take files apart.

use std::sync::Arc;

use setpiece_playbook::{Draft, Playbook, Ticks};
use setpiece_replay::{
    Clip, ClipRecorder, FrameCapture, InputLog, PersonId, Replay, ReplayHeader, ReplayWriter,
    RingBuffer,
};
use setpiece_sim::{
    Aim, Ball, Call, Decision, Events, Game, Heading, Input, Mode, Phase, PlayerId, Ruling, Setup,
    State, Team, Vec3,
};

/// The home team's outfielder.
pub const STRIKER: PlayerId = PlayerId(1);

pub fn playbook(change: impl FnOnce(&mut Draft)) -> Arc<Playbook> {
    let mut draft = Draft::one_of_each_kind();
    change(&mut draft);
    draft.build().unwrap().into()
}

pub fn call(decision: Decision) -> Call {
    Call::new(decision, Team::Home, Aim::default())
}

pub struct RecordedMatch {
    pub game: Game,
    pub state: State,
    pub inputs: [Input; 4],
    pub header: ReplayHeader,
    pub capture: FrameCapture,
    pub writer: ReplayWriter,
    pub log: InputLog,
    ring: RingBuffer,
    pub clip_recorder: ClipRecorder,
    /// Each clip that the clip recorder has offered.
    pub shown: Vec<Clip>,
}

impl RecordedMatch {
    /// Two a side for an hour, with an official at the desk.
    pub fn new(mode: Mode) -> Self {
        let mut setup = Setup::even(2);
        (setup.mode, setup.length, setup.seed) = (mode, Ticks(216_000), u64::MAX - 7);
        let game = Game::new(playbook(|_| {}), setup).unwrap();
        let mut header = ReplayHeader::new(&game);
        "Zoë </script>".clone_into(&mut header.cast[STRIKER.index()].name);
        let mut recorded = Self {
            state: game.start(),
            inputs: Default::default(),
            capture: FrameCapture::default(),
            writer: ReplayWriter::new(&header),
            log: InputLog::new(&game),
            clip_recorder: ClipRecorder::new(header.clone(), (0..4).map(PersonId).collect()),
            ring: RingBuffer::default(),
            shown: Vec::new(),
            header,
            game,
        };
        recorded.rule(&[Ruling::Attendance { officials: 1, everyone: 5 }]);
        recorded
    }

    pub fn tick(&self) -> u32 {
        self.state.tick().0
    }

    pub fn rule(&mut self, rulings: &[Ruling]) {
        let mut events = Events::default();
        self.game.step_ruled(&mut self.state, &self.inputs, rulings, &mut events);
        self.log.record(&self.inputs, rulings, &self.state);
        let captured = self.capture.capture(&self.game, &self.state, &events);
        self.writer.add(&captured);
        self.ring.add(captured.clone());
        self.shown.extend(self.clip_recorder.add_tick(captured, &events));
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.rule(&[]));
    }

    #[track_caller]
    pub fn run_until(&mut self, done: impl Fn(&State) -> bool) {
        let deadline = self.tick() + 3000;
        while !done(&self.state) {
            assert!(self.tick() < deadline, "it never happened");
            self.rule(&[]);
        }
    }

    /// Has an official make a call, once the ball is in play.
    pub fn whistle(&mut self, call: Call) {
        self.run_until(|state| state.phase() == Phase::Playing);
        self.rule(&[Ruling::Whistle(call)]);
    }

    /// Has the striker shoot into an empty goal, and plays until the ball is over the line.
    pub fn score(&mut self) {
        let goal = self.game.pitch().goal_of(Team::Away);
        let mut place = |id, position| {
            self.state.place_player(id, position, Vec3::ZERO, Heading::FORWARD);
        };
        place(PlayerId(2), Vec3::Z * 20.0);
        place(STRIKER, goal - Vec3::X * 14.0);
        self.state.place_ball(Ball::new(goal + Vec3::new(-12.0, 0.5, 0.4), Vec3::ZERO));
        let (id, shot) = self
            .game
            .playbook()
            .iter()
            .find(|it| it.1.kind() == setpiece_playbook::Kind::Shot)
            .unwrap();
        let input = &mut self.inputs[STRIKER.index()];
        (input.held, input.equip, input.aim) =
            (Some(id), Some(shot.moveset), Some(Aim::at(goal + Vec3::Y * 2.0)));
        self.run(2);
        self.inputs = Default::default();
        self.run_until(|state| state.phase() != Phase::Playing);
    }

    /// All that a ring buffer holds by now.
    pub fn ring_contents(&self) -> Replay {
        self.ring.cut(self.header.clone(), 0).unwrap()
    }

    pub fn replay(self) -> Replay {
        Replay::from_bytes(&self.writer.finish()).unwrap()
    }
}

/// Puts a file together as `docs/reference/replay-files.md` says, with none of the crate's code.
pub fn assemble(signature: &[u8], version: u32, blocks: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = signature[..8].to_vec();
    let mut checked = |bytes: &[u8]| {
        let hash = blake3::hash(&[&file[file.len() - 8..], bytes].concat());
        file.extend([bytes, &hash.as_bytes()[..8]].concat());
    };
    checked(&version.to_le_bytes());
    for (tag, payload) in blocks {
        checked(&[*tag, (payload.len() as u32).to_le_bytes()].concat());
        checked(payload);
    }
    file
}

/// The blocks of a whole file.
pub fn blocks(file: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let mut rest = &file[20..];
    let next = || {
        let head = rest.split_off(..16)?;
        let length = u32::from_le_bytes(head[4..8].try_into().unwrap()) as usize;
        Some((head[..4].try_into().unwrap(), rest.split_off(..length + 8)?[..length].to_vec()))
    };
    std::iter::from_fn(next).collect()
}

/// Settings that give the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(15);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
