//! The runners: what each kind of move does to its body and to the ball.
//!
//! A runner is implemented on its kind's own values, and never learns a move's name. The rest of the
//! simulation lists no kinds: it asks the runner, or the kind's role in the playbook.

mod acrobatic;
mod block;
mod catch;
mod curl;
mod dive;
mod feint;
mod flick;
mod header;
mod knock;
mod lob;
mod pass;
mod shot;
mod skill;
mod slide;
mod tackle;
mod throw;
mod trap;
mod volley;

use glam::Vec3;
use setpiece_playbook::kinds::KnownAction;
use setpiece_playbook::{MoveId, Part};

use crate::ball::launch::{Launch, LaunchSolver};
use crate::geometry::turn_right;
use crate::move_timeline::MoveTimeline;
use crate::player::{Drive, PlayerContext};
use crate::{Aim, Ball, Body, Game, Player, PlayerId, PlayerRng, Running, flat};

/// The steepest that a struck ball leaves, in degrees, where its move has no key for that.
const STRIKE_LIFT: f32 = 40.0;

/// How [`frame_data`](crate::frame_data()) sets up the ball and the aim to measure a kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameDrill {
    /// A still ball, for a kind whose result is not a flight to the aim.
    AtFeet,
    /// A still ball, sent at a target.
    Aimed,
    /// The same, for a kind that charges.
    FullCharge,
    /// A still or held ball, with an aim that is out of range.
    FullRange,
    /// A ball that arrives through the air.
    Served,
}

/// What a kind of move does in a match. It is implemented on the kind's table of keys.
pub(crate) trait Runner {
    /// The situation in which its frame data is measured.
    fn frame_drill(&self) -> FrameDrill;

    /// Acts on the move's first tick, before the body moves.
    fn start(&self, _: &mut MoveTick<'_>) {}

    /// Changes how the body moves on a tick of the move.
    fn drive(&self, _: &mut MoveTick<'_>, _: &mut Drive) {}

    /// Whether the player ends the move on this tick, without getting its cooldown back.
    fn brakes(&self, _: &MoveTick<'_>) -> bool {
        false
    }

    /// How long the player lies on the ground afterward, as a multiple of the duration.
    fn prone(&self) -> f32 {
        0.0
    }

    /// How far each hitbox is stretched to each side.
    fn width(&self) -> f32 {
        0.0
    }

    /// Whether the move plays a ball that is this far off the ground, and is or is not coming at it.
    fn accepts(&self, _clearance: f32, _approaching: bool) -> bool {
        true
    }

    /// Whether the move stays in the ball's way after another has played it on the same tick.
    fn is_barrier(&self) -> bool {
        false
    }

    /// Whether its armed limbs commit a foul if they meet an opponent before the ball.
    fn can_foul(&self) -> bool {
        false
    }

    /// Whether it plays a ball from the hands as its active window opens, with no limb.
    fn releases_held_ball(&self) -> bool {
        false
    }

    /// What the move does to the ball.
    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome;
}

/// The runner of a move.
pub(crate) fn of(game: &Game, id: MoveId) -> &dyn Runner {
    match game.playbook()[id].action.known() {
        KnownAction::Shot(keys) => keys,
        KnownAction::Curl(keys) => keys,
        KnownAction::Volley(keys) => keys,
        KnownAction::Acrobatic(keys) => keys,
        KnownAction::Header(keys) => keys,
        KnownAction::Pass(keys) => keys,
        KnownAction::Lob(keys) => keys,
        KnownAction::Throw(keys) => keys,
        KnownAction::Trap(keys) => keys,
        KnownAction::Knock(keys) => keys,
        KnownAction::Flick(keys) => keys,
        KnownAction::Skill(keys) => keys,
        KnownAction::Feint(keys) => keys,
        KnownAction::Tackle(keys) => keys,
        KnownAction::Slide(keys) => keys,
        KnownAction::Block(keys) => keys,
        KnownAction::Dive(keys) => keys,
        KnownAction::Catch(keys) => keys,
    }
}

/// A move and the body that it drives, on one tick.
pub(crate) struct MoveTick<'a> {
    pub context: &'a PlayerContext<'a>,
    pub timeline: &'a MoveTimeline,
    pub body: &'a mut Body,
    pub running: &'a mut Running,
    pub aim: Vec3,
}

impl<'a> MoveTick<'a> {
    pub fn new(
        context: &'a PlayerContext<'a>,
        body: &'a mut Body,
        running: &'a mut Running,
        aim: Aim,
    ) -> Self {
        Self {
            context,
            timeline: context.game.timeline(running.id),
            body,
            running,
            aim: aim.point(),
        }
    }

    /// Whether the wind-up is over.
    pub fn is_committed(&self) -> bool {
        !self.running.can_cancel(self.context.game)
    }

    /// Whether this is the first tick of the active window.
    pub fn opens(&self) -> bool {
        self.is_committed() && self.running.age == self.timeline.window.start
    }
}

/// A move meeting the ball.
pub(crate) struct BallContact<'a> {
    pub game: &'a Game,
    pub player: PlayerId,
    pub players: &'a [Player],
    pub body: &'a Body,
    pub running: &'a Running,
    pub aim: Vec3,
    pub ball: &'a Ball,
    /// From the contact to the ball's centre.
    pub normal: Vec3,
    pub rng: PlayerRng,
    pub solver: LaunchSolver<'a>,
}

impl BallContact<'_> {
    /// The way that the player's team attacks, which is also straight out of its own goal.
    fn upfield(&self) -> Vec3 {
        Vec3::X * self.game.place(self.player).team.attack()
    }

    /// Whether the move, on the side that it is played, arms the left leg and not the right.
    fn is_weak_foot(&self) -> bool {
        let limbs = self.running.limbs(self.game);
        limbs.contains(Part::LeftLeg) && !limbs.contains(Part::RightLeg)
    }

    /// What the foot that is used makes of the move's `speed`.
    fn speed(&self, speed: f32) -> f32 {
        let playbook = self.game.playbook();
        match self.is_weak_foot() {
            true => speed * playbook.weak_foot_power(&playbook[self.running.id]),
            false => speed,
        }
    }

    /// Sends the ball away, straying by up to `spread` degrees. A rolled ball stays on the ground.
    fn kick(&self, (velocity, spin): Launch, spread: f32) -> TouchOutcome {
        let wilder =
            if self.is_weak_foot() { self.game.rules().body.weak_foot_spread } else { 0.0 };
        let spread = spread + wilder;
        // The squares of these shares sum to one, so together they stay within the spread.
        let [wide, high] = [(0, 0.96), (1, 0.28)]
            .map(|(draw, share)| self.rng.signed(draw) * share * spread.to_radians());
        let mut strayed = turn_right(velocity, wide);
        if velocity.y != 0.0 {
            strayed = (strayed + Vec3::Y * (high * flat(velocity).length())).normalize_or_zero()
                * velocity.length();
        }
        TouchOutcome { velocity: strayed, spin, control: BallControl::Release, from_ground: false }
    }

    /// Hits the ball at the aim with no spin.
    fn strike(&self, speed: f32, spread: f32) -> TouchOutcome {
        self.kick(self.solver.through(self.aim, speed, Vec3::ZERO, STRIKE_LIFT), spread)
    }
}

/// Whose the ball is after a touch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BallControl {
    /// Nobody's: it was played away on purpose.
    Release,
    /// Nobody's: it came off the player.
    Deflect,
    Own,
    Hold,
}

pub(crate) struct TouchOutcome {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub control: BallControl,
    /// Whether the ball is put down first.
    pub from_ground: bool,
}

impl BallControl {
    fn with(self, velocity: Vec3) -> TouchOutcome {
        TouchOutcome { velocity, spin: Vec3::ZERO, control: self, from_ground: false }
    }
}
