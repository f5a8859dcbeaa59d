//! The lessons: ready-made training routines, and how far the player has got with one.

mod steps;

use glam::Vec3;
use setpiece_playbook::controls::GameControl;
use setpiece_playbook::{Kind, MoveId, Playbook, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::training::{
    Piece, PieceKind, PieceParameter, Routine, RoutineEdit, RoutineEditor,
};
use setpiece_sim::{Event, Game, MoveEvent, Pitch, PlayerId, State};

use self::steps::{Prop, Spot, Step, Task};
use crate::input::binds::reach;

/// The radius of the ring that a step asks for, in studs.
const RING: f32 = 5.0;
/// A ball farther than this from the player has left them.
const WITH_PLAYER: f32 = 12.0;
/// Ticks after which a ball that has left the player is brought back.
const FETCH_AFTER: u32 = 5 * TICK_RATE / 2;
/// Studs from the goal line to a launcher that shoots at the keeper.
const SHOT_RANGE: f32 = 42.0;

/// One lesson, in the order that they are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each teaches what it is named for")]
pub enum Lesson {
    Running,
    Shooting,
    Passing,
    Dribbling,
    Tackling,
    Keeping,
}

impl Lesson {
    /// Every lesson, with its title.
    pub const ALL: [(Self, &'static str); 6] = [
        (Self::Running, "Running"),
        (Self::Shooting, "Shooting"),
        (Self::Passing, "Passing"),
        (Self::Dribbling, "Dribbling"),
        (Self::Tackling, "Tackling"),
        (Self::Keeping, "Keeping"),
    ];

    /// What it is called.
    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether a playbook has every kind of move that it teaches, with keys.
    pub fn suits(self, playbook: &Playbook) -> bool {
        steps::of(self).iter().all(|it| it.teaches.is_none() || !moves(it, playbook).is_empty())
    }

    /// The next one that suits a playbook.
    pub fn next(self, playbook: &Playbook) -> Option<Self> {
        Self::ALL[self as usize + 1..].iter().map(|it| it.0).find(|it| it.suits(playbook))
    }
}

/// What a lesson needs of its training session.
#[derive(Clone, Debug, PartialEq)]
pub enum LessonRequest {
    /// These pieces, in place of those that are there.
    Load(Routine),
    /// The ball at the player's feet.
    FetchBall,
}

/// How far the player has got with a lesson.
#[derive(Clone, Debug)]
pub struct LessonProgress {
    /// Which lesson.
    pub lesson: Lesson,
    step: usize,
    done: u8,
    is_set_up: bool,
    /// The last tick on which the ball was with the player, or was asked for.
    had_ball: u32,
}

impl LessonProgress {
    /// At its first step.
    pub fn new(lesson: Lesson) -> Self {
        Self { lesson, step: 0, done: 0, is_set_up: false, had_ball: 0 }
    }

    fn current(&self) -> Option<&'static Step> {
        steps::of(self.lesson).get(self.step)
    }

    /// Whether every step is done.
    pub fn is_over(&self) -> bool {
        self.current().is_none()
    }

    /// The steps that are done, and how many there are.
    pub fn steps(&self) -> [usize; 2] {
        [self.step, steps::of(self.lesson).len()]
    }

    /// What to do now.
    pub fn instruction(&self) -> String {
        self.current().map_or("Well done.", |step| step.text).to_owned()
    }

    /// How often this step has been done and must be, if that is more than once.
    pub fn times(&self) -> Option<[u8; 2]> {
        self.current().filter(|step| step.times > 1).map(|step| [self.done, step.times])
    }

    /// The control that this step teaches, besides running.
    pub fn control(&self) -> Option<GameControl> {
        self.current()?.control
    }

    /// Whether this step's move is aimed.
    pub fn needs_aim(&self) -> bool {
        self.current().is_some_and(|it| matches!(it.task, Task::Score | Task::PassTo(_)))
    }

    /// The moves that this step teaches, which are all of one moveset.
    pub fn moves(&self, playbook: &Playbook) -> Vec<MoveId> {
        self.current().map(|step| moves(step, playbook)).unwrap_or_default()
    }

    /// The middle and the radius of the ring to draw.
    pub fn ring(&self, pitch: &Pitch) -> Option<(Vec3, f32)> {
        let step = self.current()?;
        match step.task {
            Task::Reach(spot)
            | Task::SprintTo(spot)
            | Task::PassTo(spot)
            | Task::DribbleTo(spot) => Some((place(pitch, spot), RING)),
            // Where the keeper is to stand.
            Task::Touch if step.props.iter().any(|it| matches!(it, Prop::Shooter(_))) => {
                Some((Vec3::X * (3.0 - pitch.half_length), RING / 2.0))
            }
            Task::Jump | Task::Score | Task::Touch => None,
        }
    }

    /// Takes an event of the session.
    pub fn record(&mut self, playbook: &Playbook, event: &Event) {
        let Some(step) = self.current() else { return };
        let counts = match (step.task, *event) {
            (Task::Score, Event::Goal { .. }) => true,
            (Task::Touch, Event::Move(play, MoveEvent::Touched)) => {
                is_taught(step, playbook, play.id)
            }
            _ => false,
        };
        self.count(step, counts);
    }

    /// Looks at the session as it stands, and returns what it should do.
    pub fn update(&mut self, game: &Game, state: &State, me: PlayerId) -> Vec<LessonRequest> {
        let (Some(step), mut requests) = (self.current(), Vec::new()) else { return Vec::new() };
        let (body, ball, tick) = (state[me].body, state.ball(), state.tick().0);
        let has_ball = flat(ball.position - body.position).length() < WITH_PLAYER;
        let is_new = !std::mem::replace(&mut self.is_set_up, true);
        if is_new {
            let pieces = step.props.iter().map(|&prop| piece(prop, game.pitch()));
            requests.push(LessonRequest::Load(routine(pieces.collect(), game.pitch())));
        }
        let uses_ball = matches!(step.task, Task::Score | Task::PassTo(_) | Task::DribbleTo(_));
        if has_ball || !uses_ball {
            self.had_ball = tick;
        } else if is_new || tick > self.had_ball + FETCH_AFTER {
            requests.push(LessonRequest::FetchBall);
            self.had_ball = tick;
        }

        let is_at = |at: Vec3, spot| flat(at).distance(place(game.pitch(), spot)) < RING;
        let was_taught = || ball.played.is_some_and(|it| is_taught(step, game.playbook(), it.id));
        let rules = &game.playbook().rules().body;
        let is_sprinting =
            flat(body.velocity).length() > (rules.run_speed + rules.sprint_speed) * 0.49;
        let counts = match step.task {
            Task::Reach(spot) => is_at(body.position, spot),
            Task::SprintTo(spot) => is_at(body.position, spot) && is_sprinting,
            Task::Jump => !body.is_grounded(),
            Task::PassTo(spot) => is_at(ball.position, spot) && was_taught(),
            Task::DribbleTo(spot) => is_at(ball.position, spot) && was_taught() && has_ball,
            Task::Score | Task::Touch => false,
        };
        self.count(step, counts);
        requests
    }

    fn count(&mut self, step: &Step, counts: bool) {
        self.done += u8::from(counts);
        if self.done == step.times {
            (self.step, self.done, self.is_set_up) = (self.step + 1, 0, false);
        }
    }
}

fn is_taught(step: &Step, playbook: &Playbook, id: MoveId) -> bool {
    playbook.get(id).zip(step.teaches).is_some_and(|(played, (kind, _))| played.kind() == kind)
}

/// The plainest moves of a step's kind: on the nearest keys, with the fewest conditions.
fn moves(step: &Step, playbook: &Playbook) -> Vec<MoveId> {
    let Some((kind, count)) = step.teaches else { return Vec::new() };
    let keeps = |moveset| {
        playbook.moves().iter().any(|it| it.moveset == moveset && it.kind() == Kind::Catch)
    };
    let of_kind = playbook.iter().filter(|it| it.1.kind() == kind);
    let mut found: Vec<_> = of_kind.filter_map(|(id, it)| Some((id, it, it.form.input?))).collect();
    // A keeper's throw comes before a throw-in.
    found.sort_by_key(|it| {
        (kind == Kind::Throw && !keeps(it.1.moveset), it.1.form.when.iter().count(), reach(it.2))
    });
    let moveset = found.first().map(|it| it.1.moveset);
    found.iter().filter(|it| Some(it.1.moveset) == moveset).take(count).map(|it| it.0).collect()
}

fn place(pitch: &Pitch, [along, across]: Spot) -> Vec3 {
    Vec3::new(along * pitch.half_length, 0.0, across * pitch.half_width)
}

/// What a keeper's training starts with: shots at the middle of the goal and to each side.
pub fn keeper_routine(game: &Game) -> Routine {
    let aimed = [(0.0, 5.0), (-5.0, 7.0), (5.0, 11.0)];
    let pieces = aimed.map(|(aside, seconds)| {
        piece(Prop::Shooter(aside), game.pitch()).with(PieceParameter::Interval, seconds)
    });
    routine(pieces.into(), game.pitch())
}

fn piece(prop: Prop, pitch: &Pitch) -> Piece {
    let launcher = |at, facing, force, loft| {
        let piece = Piece::new(PieceKind::Launcher, at, facing).with(PieceParameter::Force, force);
        piece.with(PieceParameter::Loft, loft)
    };
    match prop {
        Prop::Standing(kind, spot) => Piece::new(kind, place(pitch, spot), 180.0),
        Prop::Roller => launcher(place(pitch, [0.7, 0.0]), 180.0, 42.0, 0.0),
        Prop::Shooter(aside) => {
            launcher(Vec3::new(SHOT_RANGE - pitch.half_length, 0.0, aside), 180.0, 55.0, 17.0)
        }
    }
}

fn routine(pieces: Vec<Piece>, pitch: &Pitch) -> Routine {
    let mut editor = RoutineEditor::default();
    // Every spot is on any pitch, and a step has far fewer pieces than a routine may.
    let _ = editor.apply(RoutineEdit::Place(pieces), pitch);
    editor.routine().clone()
}
