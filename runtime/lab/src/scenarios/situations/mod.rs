//! The situations that scenarios are made from: how each starts, what its players want, and how it ends.
//!
//! Each gives whether its outcome came about, or `None` if the playbook lacks a move that it needs.
//! It asks for those moves first, so that `None` never depends on the start. Lengths are in studs.

mod hurried;
mod one_two;
mod saves;
mod second_ball;
mod shooting;
mod take_on;

use std::ops::Range;

use setpiece_playbook::MoveId;
use setpiece_sim::{Heading, PlayerId, Vec3};

use super::controller::{Controller, Movement};
use super::repertoire::MoveUse;
use super::trial::Trial;

pub(super) enum Situation {
    /// A ball flashes past a player, who has just time to press.
    Hurried {
        with: MoveUse,
        /// How high it passes, unless it rolls.
        height: Option<Range<f32>>,
        /// How far in front of them it passes, as a share of `possession.reach`.
        ahead: Range<f32>,
        /// Seconds from their reaction until it passes.
        time: Range<f32>,
    },
    /// A touch on the ground comes straight back off an opponent, and a defender closes in.
    Ricochet {
        with: MoveUse,
        retry: Retry,
        /// Seconds that the defender needs to get there.
        time: Range<f32>,
    },
    /// A header loops up and drops again.
    SecondHeader(Retry),
    /// A player takes a touch and then plays the ball away, as a defender closes in.
    TwoTouches {
        with: [MoveUse; 2],
        /// Seconds that the defender needs to get there.
        time: Range<f32>,
    },
    OneTwo,
    SnapShot,
    Feint,
    /// Two defenders come in turn at a player on the ball, who answers each with a skill.
    TwoDefenders(Retry),
    MissedTackle(Retry),
    ReflexSave,
    SecondSave(Retry),
}

/// What a player tries the second time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Retry {
    /// Whichever suitable move is available, as a player who knows the playbook does.
    AnyMove,
    /// The press that they have just made, as a player in a scramble does.
    SameMove,
}

impl Retry {
    /// Leaves in a repertoire what may follow its move `first`.
    fn narrow(self, moves: &mut Vec<MoveId>, first: MoveId) {
        moves.retain(|&id| self == Self::AnyMove || id == first);
    }
}

impl Situation {
    pub fn play(&self, trial: &mut Trial<'_>) -> Option<bool> {
        match self {
            Self::Hurried { with, height, ahead, time } => {
                hurried::play(trial, *with, height.clone(), ahead.clone(), time.clone())
            }
            Self::Ricochet { with, retry, time } => {
                second_ball::ricochet(trial, *with, *retry, time.clone())
            }
            Self::SecondHeader(retry) => second_ball::header(trial, *retry),
            Self::TwoTouches { with, time } => second_ball::two_touches(trial, *with, time.clone()),
            Self::OneTwo => one_two::play(trial),
            Self::SnapShot => shooting::snap_shot(trial),
            Self::Feint => take_on::feint(trial),
            Self::TwoDefenders(retry) => take_on::two_defenders(trial, *retry),
            Self::MissedTackle(retry) => take_on::missed_tackle(trial, *retry),
            Self::ReflexSave => saves::reflex(trial),
            Self::SecondSave(retry) => saves::second(trial, *retry),
        }
    }
}

/// A defender who is sprinting at a spot from in front of it, and is some `seconds` from a tackle.
fn closing_defender(
    trial: &mut Trial<'_>,
    id: PlayerId,
    spot: Vec3,
    seconds: Range<f32>,
) -> Option<Controller> {
    let (moves, rules) = (trial.repertoire(MoveUse::Tackle)?, trial.rules());
    let from = Heading::FORWARD.turned(trial.either_side(20.0..80.0));
    let distance = rules.possession.reach + rules.body.sprint_speed * trial.between(seconds);
    trial.place(id, spot + from.forward() * distance, from.turned(180.0), rules.body.sprint_speed);
    Some(Controller::new(trial, id, moves, Movement::SprintToBall))
}

/// A ball's place in front of a player who stands at `at` and faces up the pitch.
fn at_feet(trial: &mut Trial<'_>, at: Vec3) -> Vec3 {
    let offset = Vec3::new(trial.between(0.45..0.65), 0.0, trial.between(-0.15..0.15));
    at + offset * trial.rules().possession.reach
}
