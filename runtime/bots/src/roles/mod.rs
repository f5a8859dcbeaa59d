//! Deciding: gives a player the role that the moment calls for, and asks it for a plan.

mod carrying;
mod defending;
mod formation;
mod keeper;
mod on_ball;
mod passing;
mod prospects;
mod set_pieces;
mod shooting;

use setpiece_sim::internal::KnownPhase;

use self::formation::formation_position;
use crate::intent::{MoveTarget, RolePlan};
use crate::perception::{ANALYSIS_INTERVAL, PlayerView};

pub(crate) fn plan(view: &PlayerView<'_>) -> RolePlan {
    let (phase, stand_still) = (view.state.phase(), || (MoveTarget::Stand(view.at()), None));
    if !view.me.is_playing() {
        return stand_still();
    }
    match phase.known() {
        KnownPhase::Playing => plan_open_play(view),
        KnownPhase::Restart => {
            phase.set_piece().map_or_else(stand_still, |piece| set_pieces::plan(view, piece))
        }
        KnownPhase::Goal
        | KnownPhase::Deciding
        | KnownPhase::Review
        | KnownPhase::Break
        | KnownPhase::FullTime => stand_still(),
    }
}

fn plan_open_play(view: &PlayerView<'_>) -> RolePlan {
    if view.me.is_keeper() {
        return keeper::plan(view);
    }
    let is_theirs = view.owning_team() == Some(view.team.other()) && !view.ball().held;
    let keeper_has_it = || keeper::claim(view).is_some();
    match view.my_interception() {
        Some(_) if is_theirs => defending::press(view),
        // An opponent who is well ahead in a race will have the ball, so get goal-side of them.
        Some(mine)
            if let Some(theirs) = view.theirs().interception
                && view.ball().owner.is_none()
                && theirs.ticks + 3 * ANALYSIS_INTERVAL < mine.ticks =>
        {
            defending::close_down(view, theirs.spot)
        }
        Some(interception) if !keeper_has_it() => on_ball::plan(view, interception),
        _ if view.ours().cover == Some(view.id) => defending::cover(view, is_theirs),
        _ => (MoveTarget::Stand(formation_position(view)), defending::opportunity(view, is_theirs)),
    }
}
