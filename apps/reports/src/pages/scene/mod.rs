//! The renderer that the replay, the report and the studio share, and what it is sent of a move.

use serde::Serialize;
use setpiece_playbook::{Playbook, Timing};
use setpiece_sim::Vec3;
use setpiece_sim::internal::{
    DrillBody, DrillFrame, DrillRecording, DrillTake, Hitbox, KnownMovePhase,
};

pub(super) const VECTOR: &str = include_str!("vector.js");
pub(super) const VIEWPORT: &str = include_str!("viewport.js");
pub(super) const PLAYERS: &str = include_str!("players.js");
pub(super) const DRILL: &str = include_str!("drill.js");

const SPRING_SPANS: u16 = 32;
/// The ωt at which a critically damped spring has come 90% of the way.
const NINE_TENTHS: f32 = 3.89;

/// Modules as one script, for a page that is one file. Each comes after those that it imports, and
/// they share one scope.
pub(super) fn joined(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// How a joint comes to a new pose.
#[derive(Serialize)]
pub struct SpringCurve {
    /// The share of the way, at even steps over the duration.
    pub(super) reached: Vec<f32>,
    /// The milliseconds that 90% of it takes.
    pub(super) arrival: f32,
}

impl SpringCurve {
    /// The curve of a move with this timing.
    pub fn of(timing: Timing) -> Self {
        let (omega, seconds) =
            (timing.frequency.angular() as f32, timing.duration.ticks().seconds());
        let reached = (0..=SPRING_SPANS).map(|at| {
            let angle = omega * seconds * f32::from(at) / f32::from(SPRING_SPANS);
            1.0 - (1.0 + angle) * (-angle).exp()
        });
        Self { reached: reached.collect(), arrival: 1e3 * NINE_TENTHS / omega }
    }
}

/// A move's drill, as `drill.js` reads it. Lengths are in studs, to hundredths.
#[derive(Serialize)]
pub struct DrillScene {
    ball_radius: f32,
    take: TakeJson,
    missed_take: Option<TakeJson>,
    poses: Vec<PoseJson>,
}

#[derive(Serialize)]
struct TakeJson {
    frames: Vec<FrameJson>,
    flight: Vec<PointJson>,
    miss: Option<(usize, f32)>,
}

#[derive(Serialize)]
struct FrameJson {
    body: Vec<PointJson>,
    phase: Option<&'static str>,
    hitboxes: Vec<HitboxJson>,
    ball: Option<PointJson>,
    touched: bool,
}

#[derive(Serialize)]
struct HitboxJson {
    ends: [PointJson; 2],
    radius: f32,
    stretch: PointJson,
}

#[derive(Serialize)]
struct PoseJson {
    body: Vec<PointJson>,
    /// Each part's two, in degrees.
    angles: Vec<[f32; 2]>,
}

type PointJson = [f32; 3];

fn hundredths(number: f32) -> f32 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn point(at: Vec3) -> PointJson {
    at.to_array().map(hundredths)
}

/// Its position, the way it faces, and then each part's two ends.
fn body(DrillBody { position, forward, parts }: &DrillBody) -> Vec<PointJson> {
    let ends = parts.iter().flat_map(|part| [part.from, part.to]);
    [*position, *forward].into_iter().chain(ends).map(point).collect()
}

fn frame(frame: &DrillFrame) -> FrameJson {
    let hitbox = |&Hitbox { core, radius, stretch }| HitboxJson {
        ends: [core.from, core.to].map(point),
        radius,
        stretch: point(stretch),
    };
    FrameJson {
        body: body(&frame.body),
        phase: frame.phase.map(|phase| match phase.known() {
            KnownMovePhase::WindUp => "windup",
            KnownMovePhase::Charging => "charge",
            KnownMovePhase::Active => "active",
            KnownMovePhase::Recovery => "recovery",
        }),
        hitboxes: frame.hitboxes.iter().map(hitbox).collect(),
        ball: frame.ball.map(point),
        touched: frame.touched,
    }
}

impl DrillScene {
    /// The scene of a recording of one of `playbook`'s moves.
    pub fn of(playbook: &Playbook, recording: &DrillRecording) -> Self {
        let take = |take: &DrillTake, flight: &[[f32; 3]]| TakeJson {
            frames: take.frames.iter().map(frame).collect(),
            flight: flight.iter().map(|at| at.map(hundredths)).collect(),
            miss: take.miss,
        };
        let pose = |(posed, angles): &(DrillBody, [[f32; 2]; 6])| PoseJson {
            body: body(posed),
            angles: angles.iter().map(|joint| joint.map(hundredths)).collect(),
        };
        let flight = recording.data.contact.as_ref().map_or(&[][..], |it| &it.flight);
        Self {
            ball_radius: playbook.rules().ball.radius,
            take: take(&recording.take, flight),
            missed_take: recording.missed_take.as_ref().map(|it| take(it, &[])),
            poses: recording.poses.iter().map(pose).collect(),
        }
    }
}
