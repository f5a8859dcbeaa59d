//! Plays a replay at any speed from any point, with no access to a live match.

use std::sync::Arc;
use std::time::Duration;

use setpiece_sim::{Segment, Vec3};

use crate::limits::{MAX_SPEED, TICKS_PER_SECOND};
use crate::{PlayerPose, Replay, ReplayFrame, ReplaySound};

/// One player to draw, in studs.
#[derive(Clone, Debug, PartialEq)]
pub struct PosedPlayer {
    /// The point under the hips.
    pub position: Vec3,
    /// The direction that they face.
    pub forward: Vec3,
    /// Each of the [`PARTS`](crate::PARTS).
    pub parts: [Segment; 6],
}

/// What to draw at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaybackScene<'a> {
    /// The last frame, for its score, clock and flags.
    pub frame: &'a ReplayFrame,
    /// One for each of the cast.
    pub players: Vec<PosedPlayer>,
    /// The centre of each ball.
    pub balls: Vec<Vec3>,
}

/// A place in a replay, and the speed at which it moves.
#[derive(Clone, Debug)]
pub struct Playback {
    replay: Arc<Replay>,
    tick: f64,
    speed: f64,
}

impl Playback {
    /// At the start, and at real speed.
    pub fn new(replay: Arc<Replay>) -> Self {
        Self { tick: replay.first_frame().tick.into(), speed: 1.0, replay }
    }

    /// Where it is, in ticks of the match.
    pub fn tick(&self) -> f64 {
        self.tick
    }

    /// Goes to a tick, or to the nearer end if the replay does not reach it.
    pub fn seek(&mut self, tick: f64) {
        let (first, last) = (self.replay.first_frame().tick, self.replay.last_frame().tick);
        self.tick = tick.max(first.into()).min(last.into());
    }

    /// Sets the speed, in times real speed. Zero pauses, and less than that plays backward.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = if speed.is_nan() { 0.0 } else { speed.clamp(-MAX_SPEED, MAX_SPEED) };
    }

    /// Lets time pass, and returns the sounds that it went forward over.
    pub fn advance(&mut self, time: Duration) -> &[ReplaySound] {
        let from = self.tick;
        self.seek(from + time.as_secs_f64() * self.speed * f64::from(TICKS_PER_SECOND));
        let sounds = self.replay.sounds();
        let [from, to] =
            [from, self.tick].map(|end| sounds.partition_point(|it| f64::from(it.tick) <= end));
        sounds.get(from..to).unwrap_or_default()
    }

    /// Everything as it is now, between the two nearest frames.
    pub fn scene(&self) -> PlaybackScene<'_> {
        let (frames, at) = (self.replay.frames(), self.replay.frame_at(self.tick as u32));
        let frame = &frames[at];
        let next = frames.get(at + 1).unwrap_or(frame);
        let span = f64::from((next.tick - frame.tick).max(1));
        let share = ((self.tick - f64::from(frame.tick)) / span) as f32;

        // Whatever was put somewhere stays where it was until then, and is not seen on its way.
        let figures = frame.players.iter().zip(&next.players).map(|(from, to)| {
            interpolate_pose(from, to, if to.flags & PlayerPose::MOVED == 0 { share } else { 0.0 })
        });
        let balls = frame.balls.iter().enumerate().map(|(at, from)| {
            let to = next.balls.get(at).filter(|to| !to.moved).unwrap_or(from);
            from.position().lerp(to.position(), share)
        });
        PlaybackScene { frame, players: figures.collect(), balls: balls.collect() }
    }
}

fn interpolate_pose(from: &PlayerPose, to: &PlayerPose, share: f32) -> PosedPlayer {
    let position = from.position().lerp(to.position(), share);
    let turn = f32::from(to.facing.wrapping_sub(from.facing).cast_signed()) * share;
    let forward = from.forward().rotate_y(-turn * std::f32::consts::TAU / 256.0);
    let right = forward.cross(Vec3::Y);
    let parts = std::array::from_fn(|part| {
        let [start, end] = [0, 1].map(|end| {
            let local = from.ends(part)[end].lerp(to.ends(part)[end], share);
            position + forward * local.x + Vec3::Y * local.y + right * local.z
        });
        Segment { from: start, to: end }
    });
    PosedPlayer { position, forward, parts }
}
