//! Turns each tick of the simulation into the replay's own frames, events and sounds.

mod events;

use setpiece_sim::internal::{KnownPeriod, KnownPhase};
use setpiece_sim::{self as sim, Game, State, Vec3};

use self::events::EventTranslator;
use crate::limits::{FRAME_INTERVAL, MAX_BALLS, MAX_CAST, TICKS_PER_SECOND};
use crate::{BallPose, EventKind, MatchStatus, PlayerPose, ReplayEvent, ReplayFrame, ReplaySound};

/// Studs that a push or a touch can add to a tick's travel. Farther than that, a thing was placed.
const MAX_EXTRA_TRAVEL: f32 = 2.5;

/// What one tick adds to a replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CapturedTick {
    /// The tick.
    pub tick: u32,
    /// On every fourth tick, and on the first and the last.
    pub frame: Option<ReplayFrame>,
    /// What happened.
    pub events: Vec<ReplayEvent>,
    /// What was heard.
    pub sounds: Vec<ReplaySound>,
}

/// Follows one body or ball from tick to tick, to tell travelling from being put somewhere.
#[derive(Clone, Copy, Debug, Default)]
struct JumpDetector {
    position: Vec3,
    speed: f32,
    moved: bool,
}

impl JumpDetector {
    fn follow(&mut self, position: Vec3, velocity: Vec3) {
        let speed = velocity.length();
        let reach = self.speed.max(speed) / TICKS_PER_SECOND as f32 + MAX_EXTRA_TRAVEL;
        self.moved |= position.distance_squared(self.position) > reach * reach;
        (self.position, self.speed) = (position, speed);
    }
}

/// Captures one match, tick by tick.
#[derive(Clone, Debug, Default)]
pub struct FrameCapture {
    players: [JumpDetector; MAX_CAST],
    balls: [JumpDetector; MAX_BALLS],
    /// The tick and status of the last frame.
    last: Option<(u32, MatchStatus)>,
    /// Events from outside the simulation, for the next tick.
    notes: Vec<ReplayEvent>,
}

impl FrameCapture {
    /// Adds something that the simulation does not know of, such as a player leaving.
    pub fn note(&mut self, kind: EventKind, player: Option<sim::PlayerId>) {
        self.notes.push(ReplayEvent { player: player.map(|id| id.0), ..ReplayEvent::new(0, kind) });
    }

    /// Captures the state and events that one step left.
    pub fn capture(&mut self, game: &Game, state: &State, events: &[sim::Event]) -> CapturedTick {
        let tick = state.tick().0;
        let mut captured = CapturedTick { tick, ..CapturedTick::default() };
        captured.events.extend(self.notes.drain(..).map(|note| ReplayEvent { tick, ..note }));
        let mut translator = EventTranslator {
            game,
            state,
            events: &mut captured.events,
            sounds: &mut captured.sounds,
        };
        events
            .iter()
            .filter(|event| event.fits(game))
            .for_each(|&event| translator.translate(event));

        for (detector, player) in self.players.iter_mut().zip(state.players()) {
            detector.follow(player.body.position, player.body.velocity);
        }
        for (detector, ball) in self.balls.iter_mut().zip(state.balls()) {
            detector.follow(ball.position, ball.velocity);
        }
        let is_due = self.last.is_none_or(|(last, status)| {
            let is_frame_tick = tick.is_multiple_of(FRAME_INTERVAL) || state.is_over();
            tick > last && status != MatchStatus::FullTime && is_frame_tick
        });
        captured.frame = is_due.then(|| self.frame(game, state));
        captured
    }

    fn frame(&mut self, game: &Game, state: &State) -> ReplayFrame {
        let status = match state.phase().known() {
            KnownPhase::Playing => MatchStatus::Playing,
            KnownPhase::Restart | KnownPhase::Break => MatchStatus::Restart,
            KnownPhase::Goal => MatchStatus::Goal,
            KnownPhase::Deciding => MatchStatus::Deciding,
            KnownPhase::Review => MatchStatus::Review,
            KnownPhase::FullTime => MatchStatus::FullTime,
        };
        self.last = Some((state.tick().0, status));
        let players = game.setup().players().zip(&mut self.players).map(|((id, _), detector)| {
            let player = &state[id];
            let flags = [
                (PlayerPose::MOVED, std::mem::take(&mut detector.moved)),
                (PlayerPose::KEEPER, player.is_keeper()),
                (PlayerPose::ON_THE_BALL, state.ball().owner == Some(id)),
                (PlayerPose::BOOKED, player.record.booked),
                (PlayerPose::SENT_OFF, !player.is_playing()),
            ];
            PlayerPose::of(player, flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum())
        });
        let balls = state.balls().iter().zip(&mut self.balls);
        ReplayFrame {
            tick: state.tick().0,
            clock: state.clock().0,
            score: state.score(),
            half: match state.period().known() {
                KnownPeriod::FirstHalf => game.setup().halves.into(),
                KnownPeriod::SecondHalf => 2,
                KnownPeriod::ExtraFirstHalf => 3,
                KnownPeriod::ExtraSecondHalf => 4,
                KnownPeriod::ShootOut => 5 + u8::from(state.period().has_changed_ends()),
            },
            status,
            players: players.collect(),
            balls: balls
                .map(|(ball, detector)| {
                    BallPose::at(ball.position, std::mem::take(&mut detector.moved))
                })
                .collect(),
        }
    }
}
