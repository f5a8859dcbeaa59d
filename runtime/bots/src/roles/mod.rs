//! Deciding: gives a player the role that the moment calls for, and asks it for a plan.

mod defending;
mod formation;
mod keeper;
mod on_ball;
mod passing;
mod set_pieces;
mod shooting;

use setpiece_sim::internal::KnownPhase;

use self::formation::formation_position;
use crate::intent::{MoveTarget, RolePlan};
use crate::perception::PlayerView;

pub(crate) fn plan(view: &PlayerView<'_>) -> RolePlan {
    let (phase, stand_still) = (view.state.phase(), (MoveTarget::Stand(view.at()), None));
    if !view.me.is_playing() {
        return stand_still;
    }
    match phase.known() {
        KnownPhase::Playing => plan_open_play(view),
        KnownPhase::Restart => {
            phase.set_piece().map_or(stand_still, |piece| set_pieces::plan(view, piece))
        }
        KnownPhase::Goal | KnownPhase::Deciding | KnownPhase::Review | KnownPhase::FullTime => {
            stand_still
        }
    }
}

fn plan_open_play(view: &PlayerView<'_>) -> RolePlan {
    if view.me.is_keeper() {
        return keeper::plan(view);
    }
    match view.my_interception() {
        Some(interception) if view.owning_team() == Some(view.team.other()) => {
            defending::plan(view, interception)
        }
        Some(interception) => on_ball::plan(view, interception),
        None => (MoveTarget::Stand(formation_position(view)), defending::block_intent(view)),
    }
}
