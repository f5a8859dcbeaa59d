//! Measures moves as ways of getting about, by playing them on one player who is sprinting alone.

use glam::Vec3;
use setpiece_playbook::{Condition, Face, MoveId, TICK_RATE, Ticks};

use crate::player::PlayerContext;
use crate::{
    Aim, Ball, Body, DT, Duty, Event, Events, Game, Heading, Input, MoveEvent, Player, PlayerId,
    Team, flat,
};

const RUNNER: PlayerId = PlayerId(0);
/// Where the runner aims, and where the ball is: too far ahead to turn to.
const AHEAD: Vec3 = Vec3::new(400.0, 0.0, 0.0);
/// The longest that one use is followed for.
const MAX_USE_TICKS: u32 = 10 * TICK_RATE;
const ROTATION_TICKS: u32 = 20 * TICK_RATE;
/// A path that strays by less than this many degrees is not tried again from another angle.
const STRAIGHT: f32 = 3.0;
/// Speeds that are within this many studs a second count as the same.
const SAME_SPEED: f32 = 0.5;

/// What one use of a move does for a sprinting player, played in the way that goes farthest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Travel {
    /// Which move.
    pub id: MoveId,
    /// The studs by which the player ends up ahead of one who only sprinted. Most moves lose ground.
    pub gain: f32,
    /// From the press until the player can press another move.
    pub busy: Ticks,
    /// How many degrees to the right of their way the player sets out, with the right foot.
    pub turn: f32,
    /// Whether they jump as the move ends, since the air slows a body less than the grass does.
    pub jumps: bool,
}

/// One use of a move, with more of what it did.
struct TravelTrial {
    travel: Travel,
    /// Where the move itself took the player.
    path: Vec3,
    top_speed: f32,
}

/// A player who sprints toward +X for ever, with a ball that meets one move's conditions.
struct Treadmill<'a> {
    game: &'a Game,
    player: Player,
    /// How far they have gone.
    covered: Vec3,
    /// Whether they jump just before each move that can start in the air.
    jumps_first: bool,
    events: Events,
}

impl<'a> Treadmill<'a> {
    fn new(game: &'a Game) -> Self {
        let pace = Vec3::X * game.rules().body.sprint_speed;
        let player =
            Player { body: Body::new(Vec3::ZERO, pace, Heading::FORWARD), ..Player::default() };
        Self { game, player, covered: Vec3::ZERO, jumps_first: false, events: Events::default() }
    }

    /// One tick on which `way` starts if it is to be pressed and can. Says whether it did.
    fn step(&mut self, way: &Travel, press: bool) -> bool {
        let (game, each) = (self.game, &self.game.playbook()[way.id]);
        let needs = |condition| each.conditions().contains(condition);
        let height = if needs(Condition::BallHigh) { 5.0 } else { game.physics.radius };
        let owner = needs(Condition::WithBall).then_some(RUNNER);
        let balls = [Ball { owner, ..Ball::new(AHEAD.with_y(height), Vec3::ZERO) }];
        self.player.duty = if needs(Condition::Keeper) { Duty::Keeper } else { Duty::Outfield };

        let mut input = Input { run: Some(Heading::FORWARD), sprint: true, ..Input::default() };
        let context =
            |input| PlayerContext { game, id: RUNNER, team: Team::Home, input, balls: &balls };
        let is_in_air =
            needs(Condition::Airborne) || self.jumps_first && !needs(Condition::Grounded);
        let takes_off = press && is_in_air && self.player.body.is_grounded();
        // A move can start on the tick that the last one ends, so only the step can tell if it will.
        let pressed = (press && !takes_off).then(|| {
            let aim = Some(Aim::at(if each.form.face == Face::Away { -AHEAD } else { AHEAD }));
            let run = Some(Heading::FORWARD.turned(way.turn));
            let input = Input { run, aim, held: Some(way.id), equip: Some(each.moveset), ..input };
            let mut player = self.player.clone();
            self.events.clear();
            player.step(&context(input), &mut self.events);
            let is_start = |event: &Event| matches!(event, Event::Move(_, MoveEvent::Started));
            self.events.iter().any(is_start).then_some(player)
        });
        let started = pressed.flatten().map(|player| self.player = player).is_some();
        if !started {
            let is_fast = self.player.body.velocity.x > game.rules().body.sprint_speed + 1.0;
            input.jump = way.jumps && is_fast || takes_off;
            self.events.clear();
            self.player.step(&context(input), &mut self.events);
        }
        self.covered += flat(self.player.body.position);
        self.player.body.position = Vec3::Y * self.player.body.position.y;
        started
    }

    /// Whether a move is off its cooldown on the next tick, and the player's last move has ended.
    fn is_ready(&self, id: MoveId) -> bool {
        let moves = &self.player.moves;
        moves.current.is_none_or(|now| now.age + 1 >= self.game.timeline(now.id).duration)
            && moves.wait(self.game, id) <= Ticks(1)
    }

    fn is_busy(&self) -> bool {
        self.player.moves.current.is_some() || self.player.moves.prone > 0
    }

    /// The studs gained on sprinting, after this many ticks.
    fn gain(&self, ticks: u32) -> f32 {
        self.covered.x - self.game.rules().body.sprint_speed * ticks as f32 * DT
    }
}

impl Game {
    /// Plays a move once from a full sprint. Gives nothing if a running player cannot start it.
    #[doc(hidden)]
    pub fn travel(&self, id: MoveId) -> Option<Travel> {
        self.best_travel(id).map(|(travel, _)| travel)
    }

    /// Also says whether the player was ever faster than a sprint.
    pub(crate) fn best_travel(&self, id: MoveId) -> Option<(Travel, bool)> {
        let plain = Travel { id, gain: 0.0, busy: Ticks(0), turn: 0.0, jumps: false };
        let TravelTrial { travel: mut best, path, top_speed } = self.travel_once(plain)?;
        if top_speed <= self.rules().body.sprint_speed + SAME_SPEED {
            return Some((best, false));
        }
        let stray = Heading::FORWARD.steps_to(Heading::of(path)) as f32 * 360.0 / 256.0;
        let turned =
            [(-stray, false), (-stray, true)].into_iter().filter(|_| stray.abs() > STRAIGHT);
        for (turn, jumps) in [(0.0, true)].into_iter().chain(turned) {
            let other = self.travel_once(Travel { turn, jumps, ..plain })?.travel;
            best = if other.gain > best.gain + 0.1 { other } else { best };
        }
        Some((best, true))
    }

    fn travel_once(&self, way: Travel) -> Option<TravelTrial> {
        let (mut run, sprint) = (Treadmill::new(self), self.rules().body.sprint_speed);
        // A move that needs the player in the air starts on the second tick.
        let mut ticks = (1..=2).find(|_| run.step(&way, true))?;
        let (mut busy, mut path, mut top_speed) = (ticks, Vec3::X, 0f32);
        while ticks < MAX_USE_TICKS {
            let velocity = flat(run.player.body.velocity);
            if run.is_busy() {
                (busy, path) = (ticks, run.covered);
            } else if velocity.distance(Vec3::X * sprint) < SAME_SPEED {
                break;
            }
            top_speed = top_speed.max(velocity.length());
            run.step(&way, false);
            ticks += 1;
        }
        let travel = Travel { gain: run.gain(ticks), busy: Ticks(busy), ..way };
        Some(TravelTrial { travel, path, top_speed })
    }

    /// The speed, in studs a second, of a player who keeps pressing the first of `ways` that is
    /// off its cooldown, and sprints in between. Also gives how often each was used.
    #[doc(hidden)]
    pub fn rotation_speed(&self, ways: &[Travel]) -> (f32, Vec<u32>) {
        self.play_rotation(ways, false)
    }

    /// The better of [`Self::rotation_speed`] and the same with a jump before each move, which keeps
    /// the grass from slowing a lunge.
    pub(crate) fn best_rotation_speed(&self, ways: &[Travel]) -> f32 {
        self.play_rotation(ways, false).0.max(self.play_rotation(ways, true).0)
    }

    fn play_rotation(&self, ways: &[Travel], jumps_first: bool) -> (f32, Vec<u32>) {
        let mut run = Treadmill { jumps_first, ..Treadmill::new(self) };
        let (mut uses, mut last) = (vec![0; ways.len()], 0);
        if ways.is_empty() {
            return (self.rules().body.sprint_speed, uses);
        }
        for _ in 0..ROTATION_TICKS {
            let next = ways.iter().position(|way| run.is_ready(way.id));
            last = next.unwrap_or(last);
            uses[last] += u32::from(run.step(&ways[last], next.is_some()));
        }
        (run.covered.x / Ticks(ROTATION_TICKS).seconds(), uses)
    }
}
