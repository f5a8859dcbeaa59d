//! Stages a situation on a full pitch and plays it. Moves are named after their kinds.

use proptest::test_runner::{Config, RngSeed};
use setpiece_playbook::{Action, Draft, Kind, MoveDraft, MoveId, Named};
use setpiece_sim::{
    Aim, Ball, Event, Events, Game, Heading, Input, MoveEvent, Player, PlayerId, Ruling, Setup,
    State, Vec3,
};

/// Home outfielders, who attack +X.
pub const ME: PlayerId = PlayerId(1);
pub const MATE: PlayerId = PlayerId(2);
pub const OTHER_MATE: PlayerId = PlayerId(3);
/// An away outfielder.
pub const RIVAL: PlayerId = PlayerId(12);
pub const HOME_KEEPER: PlayerId = PlayerId(0);
pub const AWAY_KEEPER: PlayerId = PlayerId(11);

pub const GOAL_LINE: f32 = 187.5;
pub const RADIUS: f32 = 0.5;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One move of each kind, with no spread, so that a test can say where the ball should go.
pub fn draft() -> Draft {
    let mut draft = Draft::one_of_each_kind();
    for each in &mut draft.moves {
        match &mut each.action {
            Action::Shot(it) => it.spread = 0.0,
            Action::Curl(it) => it.spread = 0.0,
            Action::Volley(it) => it.spread = 0.0,
            Action::Acrobatic(it) => it.spread = 0.0,
            Action::Header(it) => it.spread = 0.0,
            Action::Pass(it) => it.spread = 0.0,
            Action::Lob(it) => it.spread = 0.0,
            Action::Throw(it) => it.spread = 0.0,
            _ => {}
        }
    }
    draft
}

pub fn move_of(draft: &mut Draft, kind: Kind) -> &mut MoveDraft {
    draft.moves.iter_mut().find(|each| each.action.kind() == kind).unwrap()
}

/// A scenario in which one kind's own values are changed: `tuned!(Shot, |it| it.speed = 50.0)`.
macro_rules! tuned {
    ($kind:ident, |$it:ident| $change:expr) => {
        $crate::scenario::Scenario::with(|draft| {
            let action =
                &mut $crate::scenario::move_of(draft, setpiece_playbook::Kind::$kind).action;
            let setpiece_playbook::Action::$kind($it) = action else { unreachable!() };
            $change;
        })
    };
}
pub(crate) use tuned;

pub struct Scenario {
    pub game: Game,
    pub state: State,
    pub inputs: Vec<Input>,
    /// Every event so far, with the tick that it happened on.
    pub log: Vec<(u32, Event)>,
}

impl Scenario {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Draft)) -> Self {
        let mut draft = draft();
        change(&mut draft);
        Self::of(&draft, Setup::even(11))
    }

    /// Everyone is beside the pitch, and the ball lies far from the centre spot.
    pub fn of(draft: &Draft, setup: Setup) -> Self {
        let game = Game::new(draft.build().unwrap().into(), setup).unwrap();
        let mut state = game.start();
        for (id, _) in game.setup().players() {
            let spot = v(f32::from(id.0) * 8.0 - 90.0, 0.0, game.pitch().half_width + 14.0);
            state.place_player(id, spot, Vec3::ZERO, Heading::FORWARD);
        }
        state.place_ball(Ball::new(v(-20.0, RADIUS, -30.0), Vec3::ZERO));
        Self { inputs: vec![Input::default(); state.players().len()], game, state, log: Vec::new() }
    }

    /// Stands a player somewhere, facing the goal that they attack.
    pub fn stand(&mut self, player: PlayerId, x: f32, z: f32) -> &mut Self {
        let facing = Heading::of(Vec3::X * self.game.place(player).team.attack());
        self.state.place_player(player, v(x, 0.0, z), Vec3::ZERO, facing);
        self
    }

    /// Has a player already running, and keeping on.
    pub fn running(&mut self, player: PlayerId, x: f32, z: f32, heading: Heading) -> &mut Self {
        self.state.place_player(player, v(x, 0.0, z), heading.forward() * 18.0, heading);
        self.input(player).run = Some(heading);
        self
    }

    pub fn send(&mut self, from: Vec3, velocity: Vec3) -> &mut Self {
        self.state.place_ball(Ball::new(from, velocity));
        self
    }

    pub fn lay(&mut self, x: f32, z: f32) -> &mut Self {
        self.send(v(x, RADIUS, z), Vec3::ZERO)
    }

    /// `ME` on the centre spot with the ball in front of their right foot.
    pub fn at_feet(&mut self) -> &mut Self {
        self.stand(ME, 0.0, 0.0).lay(2.5, 0.0)
    }

    /// Makes a standing player the owner of a ball that is `ahead` of them along X.
    pub fn owning(&mut self, player: PlayerId, x: f32, ahead: f32) -> &mut Self {
        self.stand(player, x, 0.0).lay(x + ahead, 0.0).press(player, Kind::Trap).run(20);
        assert_eq!(self.ball().owner, Some(player));
        self
    }

    pub fn input(&mut self, player: PlayerId) -> &mut Input {
        &mut self.inputs[player.index()]
    }

    pub fn id(&self, kind: Kind) -> MoveId {
        self.game.playbook().find(kind.name()).unwrap()
    }

    pub fn aim(&mut self, player: PlayerId, at: Vec3) -> &mut Self {
        self.input(player).aim = Some(Aim::at(at));
        self
    }

    /// Puts a move's input down from the next tick on.
    pub fn hold(&mut self, player: PlayerId, kind: Kind) -> &mut Self {
        let (id, moveset) = (self.id(kind), self.game.playbook()[self.id(kind)].moveset);
        (self.input(player).held, self.input(player).equip) = (Some(id), Some(moveset));
        self
    }

    /// Plays one tick with a move's input down, then lets every input up.
    pub fn press(&mut self, player: PlayerId, kind: Kind) -> &mut Self {
        self.hold(player, kind).run(1);
        self.inputs.iter_mut().for_each(|input| input.held = None);
        self
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step(&[]));
        self
    }

    /// Plays one tick, after telling the referee something.
    pub fn rule(&mut self, ruling: Ruling) -> &mut Self {
        self.step(&[ruling]);
        self
    }

    fn step(&mut self, rulings: &[Ruling]) {
        let (tick, mut events) = (self.now(), Events::default());
        self.game.step_ruled(&mut self.state, &self.inputs, rulings, &mut events);
        self.log.extend(events.iter().map(|&event| (tick, event)));
    }

    /// Plays until something is true, which must be within ten seconds.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..600 {
            if done(self.run(1)) {
                return self;
            }
        }
        panic!("it never happened: {:?}\n{:?}", self.log, self.ball());
    }

    /// Plays until a player's next touch.
    #[track_caller]
    pub fn until_touch(&mut self, player: PlayerId) -> &mut Self {
        let before = self.ticks_of(player, MoveEvent::Touched).len();
        self.until(|scenario| scenario.ticks_of(player, MoveEvent::Touched).len() > before)
    }

    /// The ticks on which something happened to a player's moves.
    pub fn ticks_of(&self, player: PlayerId, what: MoveEvent) -> Vec<u32> {
        let matching =
            |event| matches!(event, Event::Move(play, it) if play.player == player && it == what);
        self.log.iter().filter(|each| matching(each.1)).map(|each| each.0).collect()
    }

    pub fn did(&self, player: PlayerId, what: MoveEvent) -> bool {
        !self.ticks_of(player, what).is_empty()
    }

    pub fn saw(&self, wanted: impl Fn(Event) -> bool) -> bool {
        self.log.iter().any(|each| wanted(each.1))
    }

    pub fn now(&self) -> u32 {
        self.state.tick().0
    }

    pub fn ball(&self) -> Ball {
        *self.state.ball()
    }

    pub fn player(&self, player: PlayerId) -> &Player {
        &self.state[player]
    }

    pub fn at(&self, player: PlayerId) -> Vec3 {
        self.player(player).body.position
    }

    /// Where the ball is on each of the next ticks.
    pub fn trace(&mut self, ticks: u32) -> Vec<Vec3> {
        (0..ticks).map(|_| self.run(1).ball().position).collect()
    }
}

/// How close a traced ball comes to a point.
pub fn miss(trace: &[Vec3], point: Vec3) -> f32 {
    trace
        .windows(2)
        .map(|pair| setpiece_sim::Segment::new(pair[0], pair[1]).distance(point))
        .fold(f32::MAX, f32::min)
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
