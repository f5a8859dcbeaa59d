//! Which of a move's conditions are true of a player now.

use setpiece_playbook::Condition::{
    Airborne, BallHigh, BallLow, EmptyHanded, Grounded, Holding, Keeper, Outfield, WindingUp,
    WithBall, WithoutBall,
};
use setpiece_playbook::{Condition, Set};

use super::skeleton::HIP_HEIGHT;
use super::{Player, Turn};

pub(super) fn holding(player: &Player, turn: &Turn<'_>) -> Set<Condition> {
    let mut owned = turn.balls.iter().filter(|ball| ball.owner == Some(turn.id));
    let either = |truth: bool, yes, no| if truth { yes } else { no };
    let facts = Set::of(&[
        either(player.body.is_grounded(), Grounded, Airborne),
        either(player.is_keeper(), Keeper, Outfield),
        either(turn.ball(&player.body).position.y < HIP_HEIGHT, BallLow, BallHigh),
        either(owned.clone().next().is_some(), WithBall, WithoutBall),
        either(owned.any(|ball| ball.held), Holding, EmptyHanded),
    ]);
    let winding_up = player.moves.current.is_some_and(|running| running.can_cancel(turn.game));
    if winding_up { facts.with(WindingUp) } else { facts }
}
