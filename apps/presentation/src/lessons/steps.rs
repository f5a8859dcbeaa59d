//! What each lesson asks, step by step. Moves are chosen by kind, so any playbook can teach.

use setpiece_playbook::Kind;
use setpiece_playbook::controls::GameControl;
use setpiece_sim::training::PieceKind;

use super::Lesson;

/// A place as shares of half the pitch's length and width. A player starts at `[0.3, 0.0]`.
pub(super) type Spot = [f32; 2];

/// What finishes a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    Reach(Spot),
    SprintTo(Spot),
    Jump,
    Score,
    /// The step's move sends the ball there.
    PassTo(Spot),
    /// The step's move takes the ball there, with the player close behind.
    DribbleTo(Spot),
    /// The step's move plays a ball.
    Touch,
}

/// What stands on the pitch during a step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Prop {
    /// A piece that faces the player.
    Standing(PieceKind, Spot),
    /// A launcher that rolls balls at where the player starts.
    Roller,
    /// A launcher that shoots at the keeper, or this many studs to their right.
    Shooter(f32),
}

#[derive(Debug)]
pub(super) struct Step {
    pub text: &'static str,
    pub task: Task,
    pub times: u8,
    /// The kind of move that it teaches, and how many such moves to show the keys of.
    pub teaches: Option<(Kind, usize)>,
    pub control: Option<GameControl>,
    pub props: &'static [Prop],
}

const fn step(text: &'static str, task: Task) -> Step {
    Step { text, task, times: 1, teaches: None, control: None, props: &[] }
}

const fn with(kind: Kind, text: &'static str, task: Task) -> Step {
    Step { teaches: Some((kind, 1)), ..step(text, task) }
}

const LEFT: Spot = [0.55, -0.2];
const RIGHT: Spot = [0.6, 0.25];
const IN_GOAL: Spot = [0.97, 0.0];
const CONES: &[Prop] =
    &[Prop::Standing(PieceKind::Cone, [0.5, 0.03]), Prop::Standing(PieceKind::Cone, [0.68, -0.03])];

const RUNNING: &[Step] = &[
    step("Run into the ring.", Task::Reach([0.48, -0.2])),
    Step {
        control: Some(GameControl::Sprint),
        ..step("Sprint into the next one.", Task::SprintTo([0.78, 0.15]))
    },
    Step { control: Some(GameControl::Jump), ..step("Jump.", Task::Jump) },
];

const SHOOTING: &[Step] = &[
    step("Leave the ball, and run into the ring to shoot from there.", Task::Reach([0.68, 0.0])),
    with(Kind::Shot, "Aim at the goal, and score.", Task::Score),
    Step {
        times: 2,
        props: &[Prop::Standing(PieceKind::Keeper, IN_GOAL)],
        ..with(
            Kind::Shot,
            "Hold for power, and aim just inside a post to beat the keeper.",
            Task::Score,
        )
    },
];

const PASSING: &[Step] = &[
    Step {
        props: &[Prop::Standing(PieceKind::Target, LEFT)],
        ..with(Kind::Pass, "Aim at the ring, and pass the ball into it.", Task::PassTo(LEFT))
    },
    Step {
        props: &[Prop::Standing(PieceKind::Target, RIGHT)],
        ..with(Kind::Pass, "Now the other side.", Task::PassTo(RIGHT))
    },
];

const DRIBBLING: &[Step] = &[
    Step {
        props: CONES,
        ..with(
            Kind::Knock,
            "Hold the move down as you run, and take the ball into the ring.",
            Task::DribbleTo([0.52, -0.12]),
        )
    },
    Step {
        props: CONES,
        ..with(Kind::Knock, "Steer, and the ball turns with you.", Task::DribbleTo([0.7, 0.14]))
    },
];

const TACKLING: &[Step] = &[
    with(Kind::Tackle, "Step up to the ball, and tackle it away.", Task::Touch),
    Step {
        times: 2,
        props: &[Prop::Roller],
        ..with(
            Kind::Tackle,
            "Tackle a moving ball as it comes into reach. The timing is all yours.",
            Task::Touch,
        )
    },
    Step {
        props: &[Prop::Roller],
        ..with(
            Kind::Slide,
            "Run at one and slide. In a match, meeting the player first is a foul.",
            Task::Touch,
        )
    },
];

const KEEPING: &[Step] = &[
    with(Kind::Catch, "Step up to the ball, and pick it up.", Task::Touch),
    with(Kind::Throw, "Aim up the pitch, and throw it out.", Task::Touch),
    Step {
        props: &[Prop::Shooter(0.0)],
        ..with(Kind::Catch, "Stand in the ring, and catch a shot as it arrives.", Task::Touch)
    },
    with(Kind::Throw, "Throw it out.", Task::Touch),
    Step {
        props: &[Prop::Shooter(-5.0)],
        teaches: Some((Kind::Dive, 2)),
        ..step("From the ring, dive to your left just before a shot arrives.", Task::Touch)
    },
    Step {
        props: &[Prop::Shooter(5.0)],
        teaches: Some((Kind::Dive, 2)),
        ..step("Go back to the ring, and dive to your right.", Task::Touch)
    },
];

pub(super) fn of(lesson: Lesson) -> &'static [Step] {
    match lesson {
        Lesson::Running => RUNNING,
        Lesson::Shooting => SHOOTING,
        Lesson::Passing => PASSING,
        Lesson::Dribbling => DRIBBLING,
        Lesson::Tackling => TACKLING,
        Lesson::Keeping => KEEPING,
    }
}
