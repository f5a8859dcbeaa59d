//! The inputs that play a chosen move, and those that give it up.

use setpiece_playbook::{MoveId, MovesetId, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Aim, Ball, Foot, Game, Heading, Input, MovePhase, Player, Vec3};

use super::catalog::MoveProfile;
use super::kinds::Approach;
use crate::perception::{PlayerPosition, PlayerView};
use crate::skill::error;
use crate::steering::close_in;

/// The share of a shot's aim error that a ball which is only being placed has.
const PLACING: f32 = 0.25;
/// Each opponent within this distance adds to the error of the aim, up to this many times over.
const CROWDING: f32 = 24.0;
const MOST_CROWDED: f32 = 1.5;
/// A ball that arrives this fast adds as much again.
const AWKWARD_SPEED: f32 = 90.0;

/// A move, and how to press it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlannedMove {
    pub id: MoveId,
    moveset: MovesetId,
    approach: Approach,
    can_brake: bool,
    aim: Vec3,
    foot: Foot,
    /// Ticks for which the input is held after the press.
    pub(super) hold: u32,
    /// Whether the player jumps on the tick before the press.
    pub jumps: bool,
    /// Whether the aim is at goal.
    pub(super) is_shot: bool,
}

impl PlannedMove {
    pub(super) fn new(view: &PlayerView<'_>, profile: &MoveProfile, aim: Vec3) -> Self {
        let mirror = if profile.mirrors && view.foot == Foot::Left { -1.0 } else { 1.0 };
        let approach = match profile.traits.approach {
            Approach::SetOut(degrees) => Approach::SetOut(degrees * mirror),
            other @ (Approach::ToBall | Approach::Still) => other,
        };
        Self {
            id: profile.id,
            moveset: profile.moveset,
            approach,
            can_brake: profile.traits.can_brake,
            aim,
            foot: view.foot,
            hold: 0,
            jumps: profile.needs_a_jump,
            is_shot: false,
        }
    }

    /// The same move as a person would really aim it, and the ticks by which they would be late.
    #[cold]
    pub fn with_errors(self, view: &PlayerView<'_>) -> (Self, u32) {
        let (rng, offset) = (view.rng_for_period(1), flat(self.aim - view.ball().position));
        let ball_speed = (view.ball().velocity - view.me.body.velocity).length();
        let near = |it: PlayerPosition| (1.0 - it.at.distance(view.at()) / CROWDING).max(0.0);
        let crowd = view.theirs().players().map(near).sum::<f32>().min(MOST_CROWDED);
        let hurry = crowd + (ball_speed / AWKWARD_SPEED).min(1.0);
        let spread =
            view.skill.aim_error * (1.0 + hurry) * if self.is_shot { 1.0 } else { PLACING };
        // A mishit shot goes high, and any other kick long or short.
        let (wide, other) = (offset.cross(Vec3::Y) * error(rng, 0), error(rng, 8));
        let miss = wide
            + if self.is_shot { Vec3::Y * offset.length() * other.abs() } else { offset * other };
        let late = (rng.share(16) * (view.skill.timing_error + 1) as f32) as u32;
        (Self { aim: self.aim + miss * spread, ..self }, late)
    }

    /// The input for a tick of this move, counted from its first.
    #[inline(always)]
    pub fn input(&self, game: &Game, me: &Player, ball: &Ball, tick: u32) -> Input {
        let mut input = Input::default();
        let since_press = tick.checked_sub(self.jumps.into());
        input.sprint = true;
        input.run = match self.approach {
            Approach::SetOut(degrees) if since_press == Some(0) => {
                Some(Heading::of(self.aim - ball.position).turned(-degrees))
            }
            Approach::SetOut(_) | Approach::ToBall => close_in(game, &me.body, ball),
            Approach::Still => None,
        };
        match since_press {
            None => input.jump = true,
            Some(0) => self.press(me, &mut input),
            Some(since) => input.held = (since <= self.hold).then_some(self.id),
        }
        input
    }

    /// Adds the press to an input.
    pub(super) fn press(&self, me: &Player, input: &mut Input) {
        (input.equip, input.aim) = (Some(self.moveset), Some(Aim::at(self.aim)));
        (input.held, input.foot) =
            (Some(self.id), Some(self.foot).filter(|&it| it != me.moves.foot));
    }

    /// The input that cancels or brakes this move, if its ball has gone elsewhere and it can be ended.
    pub fn abandon(&self, view: &PlayerView<'_>, since: Ticks) -> Option<Input> {
        let (running, played) = (view.me.moves.current?, view.analysis.played);
        let (ball, body) = (view.ball(), &view.me.body);
        let offset = flat(ball.position - body.position);
        if played <= since
            || view.state.tick().0 < played.0 + view.skill.keeper_reaction / 2
            || offset.dot(ball.velocity) < 0.0
            || offset.length() < view.game.playbook().rules().possession.reach
        {
            return None;
        }
        let mut input = Input::default();
        if matches!(running.phase(view.game), MovePhase::WindUp | MovePhase::Charging) {
            input.cancel = true;
        } else if self.can_brake && !body.is_grounded() {
            (input.run, input.brake) = (Some(Heading::of(-body.velocity)), true);
        } else {
            return None;
        }
        Some(input)
    }
}
