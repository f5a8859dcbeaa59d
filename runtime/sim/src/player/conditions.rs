//! Whether a move's conditions are true of a player now.

use setpiece_playbook::{Condition, KnownCondition, Set};

use super::skeleton::HIP_HEIGHT;
use super::{Player, PlayerContext};

#[inline]
pub(super) fn first_unmet(
    conditions: Set<Condition>,
    player: &Player,
    context: &PlayerContext<'_>,
) -> Option<Condition> {
    let owned = || context.balls.iter().filter(|ball| ball.owner == Some(context.id));
    let is_ball_low = || context.ball(&player.body).position.y < HIP_HEIGHT;
    conditions.iter().find(|condition| !match condition.known() {
        KnownCondition::Grounded => player.body.is_grounded(),
        KnownCondition::Airborne => !player.body.is_grounded(),
        KnownCondition::Keeper => player.is_keeper(),
        KnownCondition::Outfield => !player.is_keeper(),
        KnownCondition::WithBall => owned().next().is_some(),
        KnownCondition::WithoutBall => owned().next().is_none(),
        KnownCondition::BallLow => is_ball_low(),
        KnownCondition::BallHigh => !is_ball_low(),
        KnownCondition::Holding => owned().any(|ball| ball.held),
        KnownCondition::EmptyHanded => !owned().any(|ball| ball.held),
        KnownCondition::WindingUp => {
            player.moves.current.is_some_and(|running| running.can_cancel(context.game))
        }
    })
}
