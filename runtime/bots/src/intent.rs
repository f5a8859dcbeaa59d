//! What a role decides: where to run, and what to do with the ball. It names no move or kind.

use setpiece_sim::Vec3;

/// Where to go, and what to do if the ball comes within reach on the way.
pub(crate) type RolePlan = (MoveTarget, Option<Intent>);

/// Somewhere to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MoveTarget {
    /// To where the ball can be met, and then to the ball itself.
    Chase(Vec3),
    /// To an exact spot, at a sprint.
    Cover(Vec3),
    /// To about a spot, sprinting only if it is far.
    Stand(Vec3),
}

impl MoveTarget {
    pub fn spot(self) -> Vec3 {
        let (Self::Chase(spot) | Self::Cover(spot) | Self::Stand(spot)) = self;
        spot
    }
}

/// Something that can be done with the ball. `moves/kinds.rs` lists the kinds that do each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BallAction {
    /// Shoot a low ball.
    Shoot,
    /// Shoot a high ball, or else bring it down.
    ShootHighBall,
    /// The same, but overhead if that is possible.
    ShootAcrobatically,
    /// Shoot from beyond the team's range, with a move that it has that habit for.
    ShootFromRange,
    /// Pass along the ground.
    GroundPass,
    /// Pass or clear through the air.
    LongBall,
    /// Send the ball into the opponents' area at head height.
    Cross,
    /// Head a high ball on to a team-mate.
    FlickOn,
    /// Release a ball that is in the hands.
    Throw,
    /// Bring a fast or high ball under control.
    Control,
    /// Push the ball ahead.
    Dribble,
    /// Get past an opponent with the ball.
    TakeOn,
    /// Fake a move in front of an opponent.
    Feint,
    /// Challenge without going to ground.
    Tackle,
    /// Challenge by sliding if need be, at the risk of a card.
    SlideTackle,
    /// Get in the way of a kick.
    Block,
    /// Put a high ball out of danger.
    ClearHighBall,
    /// As a keeper, stop a shot.
    Save,
    /// As a keeper, make the body big before a shot is struck.
    Spread,
    /// As a keeper, pick up a ball or else clear it.
    Gather,
    /// As a keeper, kick a ball that the laws forbid picking up again.
    KeeperKick,
}

/// What a bot wants to do with the ball, and where to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Intent {
    pub action: BallAction,
    pub aim: Vec3,
    /// Where the team-mate that a pass is for is now.
    pub receiver: Option<Vec3>,
    /// Whether a pass should go into the space beyond its receiver.
    pub into_space: bool,
    /// Whether there are opponents in the way, whom a throw must go over.
    pub over_heads: bool,
    /// Whether to press at once, without being sure of meeting the ball.
    pub in_hope: bool,
    /// Whether any way of playing the ball will do, if the team has no move for `action`.
    pub has_fallback: bool,
}

impl Intent {
    pub fn new(action: BallAction, aim: Vec3) -> Self {
        let over_heads = matches!(action, BallAction::LongBall | BallAction::Cross);
        let (into_space, in_hope, has_fallback) = (false, false, false);
        Self { action, aim, receiver: None, into_space, over_heads, in_hope, has_fallback }
    }

    /// The same pass, made in another way.
    pub fn by(self, action: BallAction) -> Self {
        Self { action, aim: self.aim.with_y(0.0), ..self }
    }

    /// The same intent, for a ball that must be played somehow.
    pub fn or_any_move(self) -> Self {
        Self { has_fallback: true, ..self }
    }
}
