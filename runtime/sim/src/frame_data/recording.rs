//! Records a move's drill tick by tick, for a front end to draw.

use glam::Vec3;
use setpiece_playbook::{FrameData, MoveId, Named, Part, Playbook, TICK_RATE};

use super::{BallFeed, MEASURED, PLAYER, SPOT, measure, never_starts, open_field, play_move};
use crate::internal::Hitbox;
use crate::player::Stance;
use crate::{
    Event, Events, Foot, Game, Heading, Input, MoveEvent, MovePhase, Running, Segment, State,
};

/// How long a recording goes on after its move, for the limbs to settle and the ball to fly.
const AFTERWARDS: u32 = TICK_RATE;

/// A move as [`frame_data`](super::frame_data) plays it. The player starts at the origin, and +X is ahead.
#[derive(Clone, Debug, Default)]
pub struct DrillRecording {
    /// What was measured.
    pub data: FrameData,
    /// The play that was measured.
    pub take: DrillTake,
    /// The play at a still ball, if the move missed that and reached only a served one.
    pub missed_take: Option<DrillTake>,
    /// For each pose key, a standing body that has arrived at its targets, and those in degrees.
    pub poses: Vec<(DrillBody, [[f32; 2]; Part::COUNT])>,
}

/// One play of a move.
#[derive(Clone, Debug, Default)]
pub struct DrillTake {
    /// One for each tick of the move, and of the second after it.
    pub frames: Vec<DrillFrame>,
    /// If it had a ball and never touched it: the tick on which a hitbox was nearest, and the studs
    /// between them then. That is zero if something else kept it from the ball.
    pub miss: Option<(usize, f32)>,
}

/// The end of one tick.
#[derive(Clone, Debug)]
pub struct DrillFrame {
    /// The player.
    pub body: DrillBody,
    /// Nothing once the move is over.
    pub phase: Option<MovePhase>,
    /// None unless the move is active.
    pub hitboxes: Vec<Hitbox>,
    /// Nothing until it is served.
    pub ball: Option<Vec3>,
    /// Whether the move played the ball.
    pub touched: bool,
}

/// A body to draw.
#[derive(Clone, Debug)]
pub struct DrillBody {
    /// The point under the hips.
    pub position: Vec3,
    /// The way that it faces.
    pub forward: Vec3,
    /// Each part from its joint, in the order of [`Part`].
    pub parts: [Segment; Part::COUNT],
}

impl DrillBody {
    fn of(stance: &Stance) -> Self {
        let parts = std::array::from_fn(|at| stance.skeleton().whole_limb(Part::ALL[at]));
        Self { position: stance.position, forward: stance.facing.forward(), parts }
    }
}

/// Plays one move of a playbook with either foot, and keeps every tick.
pub fn record_drill(playbook: &Playbook, id: MoveId, foot: Foot) -> DrillRecording {
    let game = playbook.get(id).and_then(|of| open_field(playbook, of));
    let measured = game.as_ref().and_then(|game| Some((game, measure(game, foot)?)));
    let Some((game, (data, [first, used]))) = measured else {
        return DrillRecording { data: never_starts(), ..DrillRecording::default() };
    };
    let missed_still = matches!((first, used), (BallFeed::Still, BallFeed::Served { .. }));
    let pose = |angles: &[[f32; 2]; Part::COUNT]| {
        let stance = Stance { position: Vec3::ZERO, facing: Heading::FORWARD, angles: *angles };
        (DrillBody::of(&stance), angles.map(|joint| joint.map(f32::to_degrees)))
    };
    DrillRecording {
        data,
        take: take(game, foot, used),
        missed_take: missed_still.then(|| take(game, foot, first)),
        poses: game.timeline(MEASURED).poses().map(pose).collect(),
    }
}

fn take(game: &Game, foot: Foot, feed: BallFeed) -> DrillTake {
    let frame = |tick: u32, state: &State, running: Option<Running>, events: &Events| {
        let mut player = state[PLAYER].clone();
        player.body.position -= SPOT;
        let phase = running.map(|it| it.phase(game));
        let hitboxes = game.hitboxes(&player).filter(|_| phase == Some(MovePhase::Active));
        DrillFrame {
            body: DrillBody::of(&player.stance()),
            phase,
            hitboxes: hitboxes.collect(),
            ball: feed.is_in_play(tick).then(|| state.ball().position - SPOT),
            touched: events.iter().any(|event| matches!(event, Event::Move(_, MoveEvent::Touched))),
        }
    };
    let mut frames = Vec::new();
    let end = play_move(game, foot, feed, |tick, state, running, events| {
        frames.push(frame(tick, state, Some(running), events));
    });
    if let Some(mut state) = end {
        let mut events = Events::default();
        for _ in 0..AFTERWARDS {
            frames.push(frame(u32::MAX, &state, None, &events));
            game.step(&mut state, &[Input::default()], &mut events);
        }
    }
    let gaps = frames.iter().enumerate().flat_map(|(tick, frame)| {
        let gap = move |hitbox| Some((tick, gap(hitbox, frame.ball?) - game.physics.radius));
        frame.hitboxes.iter().filter_map(gap)
    });
    let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(tick, gap)| (tick, gap.max(0.0)));
    let miss = nearest.filter(|_| frames.iter().all(|frame| !frame.touched));
    DrillTake { frames, miss }
}

/// From the surface of a hitbox to a point.
fn gap(&Hitbox { core, radius, stretch }: &Hitbox, point: Vec3) -> f32 {
    let away = point - core.nearest(point);
    Segment::new(-stretch, stretch).nearest(away).distance(away) - radius
}
