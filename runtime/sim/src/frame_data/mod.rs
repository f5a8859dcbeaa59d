//! Measures a move by playing it, alone on an open field, in a drill that suits its kind.
//!
//! The move is first played with the ball out of the way, which gives its phases and its reach.
//! It is then played at a ball.

mod recording;

use std::sync::Arc;

use glam::Vec3;
use setpiece_playbook::settings::Value;
use setpiece_playbook::{
    Category, Condition, Contact, Draft, Face, FrameData, Kind, Move, MoveDraft, MoveId, Playbook,
    Rules, TICK_RATE, Ticks,
};

pub use self::recording::{DrillBody, DrillFrame, DrillRecording, DrillTake, record_drill};
use crate::runners::FrameDrill;
use crate::{
    Aim, Ball, DT, Event, Events, Foot, Game, Heading, Input, MoveEvent, MovePhase, Place, Player,
    PlayerId, Running, Setup, State, Team, flat, runners,
};

const PLAYER: PlayerId = PlayerId(0);
/// The drill's playbook has the move to measure, then a shot for a feint to cancel.
const MEASURED: MoveId = MoveId(0);
const CANCELLED: MoveId = MoveId(1);

/// Where the player stands: in their own area, so that a keeper can catch, and far from any line.
const SPOT: Vec3 = Vec3::new(-200.0, 0.0, 0.0);
/// From there: a ball at the feet, a target the height of half a goal, and one that is too far.
const AT_FEET: f32 = 2.5;
const TARGET: Vec3 = Vec3::new(60.0, 4.0, 0.0);
const OUT_OF_RANGE: Vec3 = Vec3::new(700.0, 0.0, 0.0);
/// Where the ball waits to be served. It is a little above the head, so that a header jumps.
const WAITING: Vec3 = Vec3::new(100.0, 7.0, 0.0);
const SERVE_SPEED: f32 = 40.0;
const SERVE_TICKS: u32 = 8;

/// Longer than the longest move with the longest charge.
const MAX_MOVE_TICKS: u32 = 120 * TICK_RATE;
const MAX_FLIGHT_TICKS: usize = 120 * TICK_RATE as usize;
const MAX_FLIGHT_POINTS: usize = 48;

/// Plays one move of a playbook and measures it.
///
/// The result depends only on the move's own values, its duration and frequency, and the rules
/// for balls, bodies and keepers. The move's conditions are made true, its spread is taken as
/// zero, and a shot is fully charged. The player starts from standing and does not steer.
///
/// | Kinds | The ball | The aim |
/// |---|---|---|
/// | shot, curl, pass, knock, flick, skill, tackle, slide | still, 2.5 studs ahead | 60 studs ahead, 4 up |
/// | lob | the same | out of range |
/// | throw | in the hands | out of range |
/// | volley, acrobatic, header, trap, block, dive, catch | served at 40 studs/s, to reach the limb in the middle of the active window | 60 studs ahead, 4 up |
/// | feint | none | |
///
/// A move that needs a high ball or an airborne player is always served. One that misses a still
/// ball is served too, and a serve that is missed from in front is tried from above and from each
/// side. An `id` that the playbook does not have gives a move that never starts.
pub fn frame_data(playbook: &Arc<Playbook>, id: MoveId) -> FrameData {
    let game = playbook.get(id).and_then(|of| open_field(playbook, of));
    game.and_then(|game| measure(&game, Foot::Right)).map_or_else(never_starts, |(data, _)| data)
}

fn never_starts() -> FrameData {
    let mut data = FrameData::default();
    data.drill = "its conditions cannot be met";
    data
}

/// A match of one player with only this move, on the largest pitch that there can be.
fn open_field(playbook: &Playbook, of: &Move) -> Option<Game> {
    let mut draft = Draft::default();
    draft.rules = playbook.rules().clone();
    draft.rules.referee = Rules::default().referee;
    draft.rules.pitch = Rules::default().pitch;
    let pitch = &mut draft.rules.pitch;
    (pitch.length, pitch.width, pitch.area_length, pitch.smallest) = (800.0, 600.0, 300.0, 1.0);

    let mut measured = MoveDraft::new("a", "drill", of.kind(), Category::Light);
    (measured.form, measured.action) = (of.form.clone(), of.action.clone());
    let values = measured.action.table_mut();
    if let Some(spread) = values.keys().iter().find(|key| key.name == "spread") {
        values.set(spread, Value::Number(0.0));
    }
    *draft.timing_mut(Category::Light) = of.timing;
    draft.moves = vec![measured, MoveDraft::new("b", "drill", Kind::Shot, Category::Signature)];

    let place = Place { team: Team::Home, keeper: of.conditions().contains(Condition::Keeper) };
    Game::new(draft.build().ok()?.into(), Setup::new(vec![place])).ok()
}

/// The frame data, with the feed that was tried first and the one that it is of.
fn measure(game: &Game, foot: Foot) -> Option<(FrameData, [BallFeed; 2])> {
    let (of, drill) = (&game.playbook()[MEASURED], runners::of(game, MEASURED).frame_drill());
    let (mut data, mut limb_ends) = (FrameData::default(), Vec::new());
    let holds = of.conditions().contains(Condition::Holding);
    let without_ball = if holds { BallFeed::Held } else { BallFeed::Withheld };
    let end = play_move(game, foot, without_ball, |tick, state, running, _| {
        let phase = running.phase(game);
        let count = match phase {
            MovePhase::WindUp => &mut data.windup,
            MovePhase::Charging => &mut data.charge,
            MovePhase::Active => &mut data.active,
            MovePhase::Recovery => &mut data.recovery,
        };
        count.0 += 1;
        if phase == MovePhase::Active
            && let Some((tip, reach)) = farthest_limb_end(game, &state[PLAYER], running)
        {
            data.reach = data.reach.max(reach);
            limb_ends.push((tick, tip));
        }
    })?;
    data.starts = true;
    data.prone = Ticks(end[PLAYER].moves.prone.into());

    let feeds = if holds {
        vec![BallFeed::Held]
    } else {
        feeds(of, drill, limb_ends.get(limb_ends.len() / 2))
    };
    let touched = feeds.iter().find_map(|&feed| Some((feed, measure_contact(game, foot, feed)?)));
    let first = feeds.first().copied().unwrap_or(without_ball);
    let used = touched.as_ref().map_or(first, |it| it.0);
    data.drill = used.describe(drill);
    data.contact = touched.map(|it| it.1);
    Some((data, [first, used]))
}

/// How the ball is given to the player.
#[derive(Clone, Copy)]
enum BallFeed {
    Withheld,
    Held,
    Still,
    /// From the direction `from`, to be at `to` after the step `due`.
    Served {
        from: Vec3,
        to: Vec3,
        due: u32,
    },
}

impl BallFeed {
    /// Whether the player has been given the ball by a tick of the move.
    fn is_in_play(self, tick: u32) -> bool {
        match self {
            Self::Withheld => false,
            Self::Held | Self::Still => true,
            Self::Served { due, .. } => tick >= serving_tick(due),
        }
    }

    fn describe(self, drill: FrameDrill) -> &'static str {
        match (self, drill) {
            (Self::Withheld, _) => "no ball",
            (Self::Held, _) => "a held ball, sent as far as it will go",
            (Self::Still, FrameDrill::FullRange) => "a still ball, sent as far as it will go",
            (Self::Still, FrameDrill::FullCharge) => {
                "a still ball, at full charge, aimed 60 studs away"
            }
            (Self::Still, FrameDrill::Aimed) => "a still ball, aimed 60 studs away",
            (Self::Still, FrameDrill::AtFeet | FrameDrill::Served) => "a still ball at the feet",
            (Self::Served { from, .. }, _) if from.y > 0.0 => "a ball dropping at 40 studs/s",
            (Self::Served { from, .. }, _) if from.z != 0.0 => "a ball crossing at 40 studs/s",
            (Self::Served { .. }, _) => "a ball arriving at 40 studs/s",
        }
    }
}

/// The press is on the first tick, and must find the ball as its conditions want it.
fn serving_tick(due: u32) -> u32 {
    (due + 1).saturating_sub(SERVE_TICKS).max(1)
}

/// The feeds to try, in order, given when and where a limb is in the middle of the active window.
fn feeds(of: &Move, drill: FrameDrill, middle: Option<&(u32, Vec3)>) -> Vec<BallFeed> {
    let Some(&(due, to)) = middle else { return Vec::new() };
    let needs = |condition| of.conditions().contains(condition);
    let served =
        drill == FrameDrill::Served || needs(Condition::BallHigh) || needs(Condition::Airborne);
    let serves =
        [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::Z].map(|from| BallFeed::Served { from, to, due });
    (!served).then_some(BallFeed::Still).into_iter().chain(serves).collect()
}

/// The player, about to press the move, with its conditions made true.
fn starting_state(game: &Game, feed: BallFeed) -> State {
    let of = &game.playbook()[MEASURED];
    let needs = |condition| of.conditions().contains(condition);
    let facing = if of.form.face == Face::Away { Heading::BACKWARD } else { Heading::FORWARD };
    let mut state = game.start();
    let (height, leap) =
        if needs(Condition::Airborne) { (0.1, game.rules().body.jump_speed) } else { (0.0, 0.0) };
    state.place_player(PLAYER, SPOT + Vec3::Y * height, Vec3::Y * leap, facing);

    let on_ground =
        |ahead| Ball::new(SPOT + Vec3::new(ahead, game.physics.radius, 0.0), Vec3::ZERO);
    state.place_ball(match feed {
        BallFeed::Held => Ball::new(SPOT + Vec3::Y * TARGET.y, Vec3::ZERO),
        BallFeed::Still => on_ground(AT_FEET),
        _ if needs(Condition::BallLow) => on_ground(WAITING.x),
        _ => Ball::new(SPOT + WAITING, toss(game, game.timeline(MEASURED).window.start.into())),
    });
    // Handed over directly, because a playbook need not have a move that wins or catches a ball.
    state.balls[0].held = matches!(feed, BallFeed::Held);
    state.balls[0].owner = (state.balls[0].held || needs(Condition::WithBall)).then_some(PLAYER);

    if needs(Condition::WindingUp) {
        let input = Input { held: Some(CANCELLED), ..Input::default() };
        game.step(&mut state, &[input], &mut Events::default());
    }
    state
}

/// The upward velocity that brings a ball back to the same height after `ticks`.
fn toss(game: &Game, ticks: u32) -> Vec3 {
    Vec3::Y * (game.rules().ball.gravity * (ticks + 1) as f32 * DT / 2.0)
}

/// A ball that will be at `to` in `ticks`, coming from the direction `from`.
fn serve(game: &Game, from: Vec3, to: Vec3, ticks: u32) -> Ball {
    /// Well clear of the ground, so that a trial flight is the same wherever it is moved to.
    const ALOFT: Vec3 = Vec3::new(0.0, 50.0, 0.0);
    let trial = Ball::new(ALOFT, toss(game, ticks) * (1.0 - from.y) - from * SERVE_SPEED);
    let end = game.flight(&trial).take(ticks as usize).last().unwrap_or(trial);
    let start = to - (end.position - ALOFT);
    Ball::new(start.with_y(start.y.max(game.physics.radius)), trial.velocity)
}

/// Plays the move to its end, showing each of its ticks to `watch`. Gives nothing if it does not
/// start.
fn play_move(
    game: &Game,
    foot: Foot,
    feed: BallFeed,
    mut watch: impl FnMut(u32, &State, Running, &Events),
) -> Option<State> {
    let far = runners::of(game, MEASURED).frame_drill() == FrameDrill::FullRange;
    let aim = Some(Aim::at(SPOT + if far { OUT_OF_RANGE } else { TARGET }));
    let mut input = Input { aim, held: Some(MEASURED), foot: Some(foot), ..Input::default() };
    let (mut state, mut events) = (starting_state(game, feed), Events::default());
    for tick in 0..MAX_MOVE_TICKS {
        if let BallFeed::Served { from, to, due } = feed
            && tick == serving_tick(due)
        {
            state.place_ball(serve(game, from, to, (due + 1).saturating_sub(tick)));
        }
        game.step(&mut state, &[input], &mut events);
        let Some(running) = state[PLAYER].moves.current.filter(|it| it.id == MEASURED) else {
            return (tick > 0).then_some(state);
        };
        watch(tick, &state, running, &events);
        input.held = input.held.filter(|_| running.power(game) < 1.0);
    }
    Some(state)
}

/// Of the ends of the armed limbs, the one that reaches farthest, and how far from [`SPOT`].
fn farthest_limb_end(game: &Game, player: &Player, running: Running) -> Option<(Vec3, f32)> {
    let skeleton = player.stance().skeleton();
    let radius = game.playbook()[MEASURED].form.hitbox + game.physics.radius;
    let wide = skeleton.right * runners::of(game, MEASURED).width();
    let reach = |core: Vec3| {
        let edge = core + flat(core - SPOT).normalize_or(Vec3::X) * radius;
        let axis = skeleton.axis().nearest(edge);
        flat(axis + (edge - axis).clamp_length_max(game.rules().possession.reach) - SPOT).length()
    };
    let limbs = running.limbs(game).iter().map(|part| skeleton.limb(part));
    let ends = limbs.flat_map(|limb| [limb.from, limb.to]);
    ends.map(|end| (end, reach(end + wide).max(reach(end - wide))))
        .max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Plays the move at a ball, and follows the ball from its last touch.
fn measure_contact(game: &Game, foot: Foot, feed: BallFeed) -> Option<Contact> {
    let (mut contact, mut left) = (Contact::default(), None);
    play_move(game, foot, feed, |_, state, running, events| {
        if events.iter().any(|event| matches!(event, Event::Move(_, MoveEvent::Touched))) {
            if left.replace(*state.ball()).is_none() {
                contact.first = Ticks(running.age.into());
            }
            contact.touches += 1;
        }
    })?;
    let ball = left?;
    let path = if ball.held { vec![ball.position] } else { flight_path(game, &ball) };
    let last = path.len() - 1;
    contact.held = ball.held;
    if !ball.held {
        contact.exit_speed = ball.velocity.length();
        contact.apex = path.iter().map(|at| at.y - game.physics.radius).fold(0.0, f32::max);
    }
    contact.range = flat(path[last] - ball.position).length();
    contact.time = Ticks(last as u32);
    let spans = last.min(MAX_FLIGHT_POINTS - 1);
    let points = (0..=spans).map(|point| path[point * last / spans.max(1)]);
    contact.flight = points.map(|at| (at - SPOT).to_array()).collect();
    Some(contact)
}

/// Where a ball is now, and on each tick until it first lands or, if it is rolling, stops.
fn flight_path(game: &Game, ball: &Ball) -> Vec<Vec3> {
    let (mut path, mut before) = (vec![ball.position], *ball);
    for next in game.flight(ball).take(MAX_FLIGHT_TICKS) {
        if next.position == before.position && next.velocity == Vec3::ZERO {
            break;
        }
        // In the air, drag can slow a fall but never end it.
        if before.velocity.y < 0.0 && next.velocity.y >= 0.0 {
            let down = game.physics.landing(&before).unwrap_or(0.0).min(1.0);
            path.push(
                (before.position + before.velocity * (down * DT)).with_y(game.physics.radius),
            );
            break;
        }
        path.push(next.position);
        before = next;
    }
    path
}
