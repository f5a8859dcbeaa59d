//! How the controls and the HUD treat each kind of move.
//!
//! Nothing else in the window matches on kinds, and a new kind does not compile until it is added here.

use setpiece_playbook::kinds::KnownAction;
use setpiece_playbook::{Action, Chord};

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
        use KnownAction as Kind;
        use MoveGroup::{Defending, Dribbling, Keeping, Passing, Shooting};
        let unassisted = |group| Self {
            charges: false,
            group,
            is_assisted: false,
            repeats: false,
            throws: false,
            brake: None,
        };
        let assisted = |group| Self { is_assisted: true, ..unassisted(group) };
        match action.known() {
            Kind::Shot(shot) => Self { charges: shot.charge > 0.0, ..assisted(Shooting) },
            Kind::Curl(_) | Kind::Volley(_) | Kind::Acrobatic(_) | Kind::Header(_) => {
                assisted(Shooting)
            }
            Kind::Pass(_) | Kind::Lob(_) => assisted(Passing),
            Kind::Throw(_) => Self { throws: true, ..unassisted(Passing) },
            Kind::Trap(_) | Kind::Flick(_) | Kind::Skill(_) => assisted(Dribbling),
            Kind::Knock(_) => Self { repeats: true, ..assisted(Dribbling) },
            // A feint never touches the ball.
            Kind::Feint(_) => unassisted(Dribbling),
            // These are timed against another person, so the timing is left to the player.
            Kind::Tackle(_) | Kind::Slide(_) | Kind::Block(_) => unassisted(Defending),
            Kind::Dive(dive) => Self { brake: dive.brake_input, ..unassisted(Keeping) },
            Kind::Catch(_) => unassisted(Keeping),
        }
    }
}
