//! The 18 runners: what each kind of move does to its body and to the ball.
//!
//! A runner is implemented on its kind's own values, and never learns a move's name.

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
use setpiece_playbook::{Action, MoveId};

use crate::ball::launch::{Launch, Launcher};
use crate::geometry::turn_right;
use crate::player::{Drive, Turn};
use crate::script::Script;
use crate::{Aim, Ball, Body, Game, Player, PlayerId, PlayerRng, Running, flat};

/// The steepest that a struck ball leaves, in degrees, where its move has no key for that.
const STRIKE_LIFT: f32 = 40.0;

pub(crate) trait Runner {
    /// Acts on the move's first tick, before the body moves.
    fn start(&self, _: &mut Stage<'_>) {}

    /// Changes how the body moves on a tick of the move.
    fn drive(&self, _: &mut Stage<'_>, _: &mut Drive) {}

    /// Whether the player ends the move on this tick, without getting its cooldown back.
    fn brakes(&self, _: &Stage<'_>) -> bool {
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

    /// What the move does to the ball.
    fn touch(&self, contact: &Contact<'_>) -> Outcome;
}

/// The runner of a move.
pub(crate) fn of(game: &Game, id: MoveId) -> &dyn Runner {
    macro_rules! dispatch {
        ($($kind:ident)+) => {
            match &game.playbook()[id].action {
                $(Action::$kind(values) => values,)+
                other => unreachable!("`{}` has no runner", other.kind()),
            }
        };
    }
    dispatch!(Shot Curl Volley Acrobatic Header Pass Lob Throw Trap Knock Flick Skill Feint Tackle Slide Block Dive Catch)
}

/// A move and the body that it drives, on one tick.
pub(crate) struct Stage<'a> {
    pub turn: &'a Turn<'a>,
    pub script: &'a Script,
    pub body: &'a mut Body,
    pub running: &'a mut Running,
    pub aim: Vec3,
}

impl<'a> Stage<'a> {
    pub fn new(turn: &'a Turn<'a>, body: &'a mut Body, running: &'a mut Running, aim: Aim) -> Self {
        Self { turn, script: turn.game.script(running.id), body, running, aim: aim.point() }
    }

    /// Whether the wind-up is over.
    pub fn is_committed(&self) -> bool {
        !self.running.can_cancel(self.turn.game)
    }

    /// Whether this is the first tick of the active window.
    pub fn opens(&self) -> bool {
        self.is_committed() && self.running.age == self.script.window.start
    }
}

/// A move meeting the ball.
pub(crate) struct Contact<'a> {
    pub game: &'a Game,
    pub player: PlayerId,
    pub players: &'a [Player],
    pub body: &'a Body,
    pub running: &'a Running,
    pub aim: Vec3,
    pub ball: &'a Ball,
    /// From the contact to the ball's centre.
    pub normal: Vec3,
    pub luck: PlayerRng,
    pub launcher: Launcher<'a>,
}

impl Contact<'_> {
    /// The way that the player's team attacks, which is also straight out of its own goal.
    fn upfield(&self) -> Vec3 {
        Vec3::X * self.game.place(self.player).team.attack()
    }

    /// Sends the ball away, straying by up to `spread` degrees. A rolled ball stays on the ground.
    fn kick(&self, (velocity, spin): Launch, spread: f32) -> Outcome {
        // The squares of these shares sum to one, so together they stay within the spread.
        let [wide, high] = [(0, 0.96), (1, 0.28)]
            .map(|(draw, share)| self.luck.signed(draw) * share * spread.to_radians());
        let mut strayed = turn_right(velocity, wide);
        if velocity.y != 0.0 {
            strayed = (strayed + Vec3::Y * (high * flat(velocity).length())).normalize_or_zero()
                * velocity.length();
        }
        Outcome { velocity: strayed, spin, control: Control::Release, from_ground: false }
    }

    /// Hits the ball at the aim with no spin.
    fn strike(&self, speed: f32, spread: f32) -> Outcome {
        self.kick(self.launcher.through(self.aim, speed, Vec3::ZERO, STRIKE_LIFT), spread)
    }
}

/// Whose the ball is after a touch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    /// Nobody's: it was played away on purpose.
    Release,
    /// Nobody's: it came off the player.
    Deflect,
    Own,
    Hold,
}

pub(crate) struct Outcome {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub control: Control,
    /// Whether the ball is put down first.
    pub from_ground: bool,
}

impl Control {
    fn with(self, velocity: Vec3) -> Outcome {
        Outcome { velocity, spin: Vec3::ZERO, control: self, from_ground: false }
    }
}
