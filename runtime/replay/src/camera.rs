//! Turns each tick of the simulation into the replay's own frames, events and sounds.

use setpiece_sim::{self as sim, Game, Phase, State, Vec3};

use crate::limits::{FRAME_INTERVAL, MAX_BALLS, MAX_CAST, TICKS_PER_SECOND};
use crate::scene::Scene;
use crate::{BallPose, Event, EventKind, Frame, Header, Pose, ReplayWriter, Sound, Status};

/// Studs that a push or a touch can add to a tick's travel. Farther than that, a thing was placed.
const NUDGE: f32 = 2.5;

/// What one tick adds to a replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CapturedTick {
    /// The tick.
    pub tick: u32,
    /// On every fourth tick, and on the first and the last.
    pub frame: Option<Frame>,
    /// What happened.
    pub events: Vec<Event>,
    /// What was heard.
    pub sounds: Vec<Sound>,
}

/// Follows one body or ball from tick to tick, to tell travelling from being put somewhere.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    position: Vec3,
    speed: f32,
    moved: bool,
}

impl Track {
    fn follow(&mut self, position: Vec3, velocity: Vec3) {
        let speed = velocity.length();
        let reach = self.speed.max(speed) / TICKS_PER_SECOND as f32 + NUDGE;
        self.moved |= position.distance_squared(self.position) > reach * reach;
        (self.position, self.speed) = (position, speed);
    }
}

/// Watches one match.
#[derive(Clone, Debug, Default)]
pub struct FrameCapture {
    players: [Track; MAX_CAST],
    balls: [Track; MAX_BALLS],
    /// The tick and status of the last frame.
    last: Option<(u32, Status)>,
    /// Events from outside the simulation, for the next tick.
    notes: Vec<Event>,
}

impl FrameCapture {
    /// Adds something that the simulation does not know of, such as a player leaving.
    pub fn note(&mut self, kind: EventKind, player: Option<sim::PlayerId>) {
        self.notes.push(Event { player: player.map(|id| id.0), ..Event::new(0, kind) });
    }

    /// Takes in the state and events that one step left.
    pub fn shoot(&mut self, game: &Game, state: &State, events: &[sim::Event]) -> CapturedTick {
        let tick = state.tick().0;
        let mut take = CapturedTick { tick, ..CapturedTick::default() };
        take.events.extend(self.notes.drain(..).map(|note| Event { tick, ..note }));
        let mut scene = Scene { game, state, take: &mut take };
        events.iter().filter(|event| event.fits(game)).for_each(|&event| scene.watch(event));

        for (track, player) in self.players.iter_mut().zip(state.players()) {
            track.follow(player.body.position, player.body.velocity);
        }
        for (track, ball) in self.balls.iter_mut().zip(state.balls()) {
            track.follow(ball.position, ball.velocity);
        }
        let is_due = self.last.is_none_or(|(last, status)| {
            let on_the_beat = tick.is_multiple_of(FRAME_INTERVAL) || state.is_over();
            tick > last && status != Status::FullTime && on_the_beat
        });
        take.frame = is_due.then(|| self.frame(game, state));
        take
    }

    fn frame(&mut self, game: &Game, state: &State) -> Frame {
        let status = match state.phase() {
            Phase::Restart(_) => Status::Restart,
            Phase::Goal { .. } => Status::Goal,
            Phase::Deciding { .. } => Status::Deciding,
            Phase::Review { .. } => Status::Review,
            Phase::FullTime => Status::FullTime,
            _ => Status::Playing,
        };
        self.last = Some((state.tick().0, status));
        let players = game.setup().players().zip(&mut self.players).map(|((id, _), track)| {
            let player = &state[id];
            let flags = [
                (Pose::MOVED, std::mem::take(&mut track.moved)),
                (Pose::KEEPER, player.is_keeper()),
                (Pose::ON_THE_BALL, state.ball().owner == Some(id)),
                (Pose::BOOKED, player.record.booked),
                (Pose::SENT_OFF, !player.is_playing()),
            ];
            Pose::of(player, flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum())
        });
        let balls = state.balls().iter().zip(&mut self.balls);
        Frame {
            tick: state.tick().0,
            clock: state.clock().0,
            score: state.score(),
            half: u8::from(game.setup().halves) + u8::from(state.referee().second_half),
            status,
            players: players.collect(),
            balls: balls
                .map(|(ball, track)| BallPose::at(ball.position, std::mem::take(&mut track.moved)))
                .collect(),
        }
    }
}

/// Records a whole match as a replay file, in memory.
#[derive(Debug)]
pub struct MatchRecorder {
    camera: FrameCapture,
    writer: ReplayWriter,
}

impl MatchRecorder {
    /// Starts a file. The header's cast must be the match's line-up.
    pub fn new(header: &Header) -> Self {
        Self { camera: FrameCapture::default(), writer: ReplayWriter::new(header) }
    }

    /// Call this after every step, with the state and the events that it left.
    pub fn record(&mut self, game: &Game, state: &State, events: &[sim::Event]) {
        self.writer.add(&self.camera.shoot(game, state, events));
    }

    /// The whole file.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}
