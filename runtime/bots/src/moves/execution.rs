//! The inputs that play a chosen move, and those that give it up.

use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Aim, Ball, Foot, Game, Heading, Input, MovePhase, Player, Vec3};

use super::kinds::{Approach, KindTraits};
use super::scoring::mirror_sign;
use crate::perception::PlayerView;
use crate::steering::close_in;

/// Ticks from the ball going elsewhere until a bot cancels or brakes the move that was meant for it.
const ABANDON_DELAY: u32 = 8;

/// A move, and how to press it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlannedMove {
    pub id: MoveId,
    pub(super) aim: Vec3,
    pub(super) foot: Foot,
    /// Ticks for which the input is held after the press.
    pub(super) hold: u32,
}

impl PlannedMove {
    /// The input for a tick of this move, counted from the press.
    pub fn input(&self, game: &Game, me: &Player, ball: &Ball, tick: u32) -> Input {
        let mut input = Input::default();
        let Some(each) = game.playbook().get(self.id) else { return input };
        let toward = || Heading::of(self.aim - ball.position);
        input.sprint = true;
        input.run = match KindTraits::of(each).approach {
            Approach::SetOut(degrees) if tick == 0 => {
                Some(toward().turned(-degrees * mirror_sign(each, self.foot)))
            }
            Approach::SetOut(_) | Approach::ToBall => close_in(game, &me.body, ball),
            Approach::Still => None,
        };
        if tick == 0 {
            (input.equip, input.aim) = (Some(each.moveset), Some(Aim::at(self.aim)));
            input.foot = Some(self.foot).filter(|&foot| foot != me.moves.foot);
        }
        input.held = (tick <= self.hold).then_some(self.id);
        input
    }

    /// The input that cancels or brakes this move, if its ball has gone elsewhere and it can be ended.
    pub fn abandon(&self, view: &PlayerView<'_>, since: Ticks) -> Option<Input> {
        let (running, played) = (view.me.moves.current?, view.analysis.played);
        let (ball, body) = (view.ball(), &view.me.body);
        let offset = flat(ball.position - body.position);
        if played <= since
            || view.state.tick().0 < played.0 + ABANDON_DELAY
            || offset.dot(ball.velocity) < 0.0
            || offset.length() < view.game.playbook().rules().possession.reach
        {
            return None;
        }
        let mut input = Input::default();
        let can_brake = KindTraits::of(view.game.playbook().get(self.id)?).can_brake;
        if matches!(running.phase(view.game), MovePhase::WindUp | MovePhase::Charging) {
            input.cancel = true;
        } else if can_brake && !body.is_grounded() {
            (input.run, input.brake) = (Some(Heading::of(-body.velocity)), true);
        } else {
            return None;
        }
        Some(input)
    }
}
