//! How the controls and the HUD treat a move. It follows from what the move's kind says of itself,
//! except that only a knock repeats while it is held.

use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{Action, Chord, Condition, Kind};

/// The part of the game that a kind belongs to. Movesets are numbered in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MoveGroup {
    Shooting,
    Passing,
    Dribbling,
    Defending,
    /// A player who goes in goal is given a moveset that has such a move.
    Keeping,
}

/// What the window needs to know of a move's kind.
#[derive(Clone, Copy, Debug)]
pub struct MoveHandling {
    /// Whether it gains power while its keys are held. The HUD then shows a power bar.
    pub charges: bool,
    pub(crate) group: MoveGroup,
    /// Whether the timing assist steers to the ball and delays the press.
    pub(crate) is_assisted: bool,
    /// Whether the assist plays it again for as long as its keys are held.
    pub(crate) repeats: bool,
    /// Whether it releases a ball from the hands. Its moveset is equipped while the player holds one.
    pub(crate) throws: bool,
    /// The keys that brake it while it runs.
    pub(crate) brake: Option<Chord>,
}

impl MoveHandling {
    /// The handling of a move with this kind and these values.
    pub fn of(action: &Action) -> Self {
        let kind = action.kind();
        let (group, is_assisted) = match kind.role() {
            KindRole::Strike => (MoveGroup::Shooting, true),
            KindRole::Pass => (MoveGroup::Passing, true),
            KindRole::Control => (MoveGroup::Dribbling, true),
            // A feint never touches the ball.
            KindRole::Feint => (MoveGroup::Dribbling, false),
            // These are timed against another person, so the timing is left to the player.
            KindRole::Challenge | KindRole::Deflect | KindRole::Catch => {
                (MoveGroup::Defending, false)
            }
        };
        let throws = kind.needs().contains(Condition::Holding);
        Self {
            charges: action.full_charge() > 0.0,
            group: if kind.needs().contains(Condition::Keeper) {
                MoveGroup::Keeping
            } else {
                group
            },
            is_assisted: is_assisted && !throws,
            repeats: kind == Kind::Knock,
            throws,
            brake: action.brake_input(),
        }
    }
}
