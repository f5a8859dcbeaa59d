//! The ball's step: it travels through the tick, and whatever it meets first decides where it goes.

mod foul;
mod inspect;
mod motion;
mod parry;
mod pieces;
mod possession;
mod rehearsal;
mod shield;
mod sweep;
mod touch;

use arrayvec::ArrayVec;
use glam::Vec3;
pub use inspect::Hitbox;
use motion::Motion;
pub(crate) use motion::Motions;
pub use parry::parry;
pub(crate) use parry::parry_direction;
use setpiece_playbook::Ticks;
use sweep::{Hit, Path};

use crate::ball::goal;
use crate::player::Stance;
use crate::runners::Control;
use crate::training::Drill;
use crate::{
    Ball, DT, Event, Events, Game, MAX_PLAYERS, MoveEvent, Phase, Play, Player, PlayerId,
    PlayerRng, State,
};

/// The straight stretches that a ball can travel in one tick. It waits out the rest of a tick that
/// has more, so that running out can never take it through anything.
const MAX_LEGS: usize = 8;

/// The match ball meeting a player.
pub(crate) struct Touch {
    pub player: PlayerId,
    /// The move that played it, unless it only hit them.
    pub play: Option<(Play, Control)>,
    /// Where the ball was.
    pub at: Vec3,
    /// The ball as it would end the tick if it met nothing else.
    pub ball: Ball,
}

impl Touch {
    /// Whether the player meant it. A block, a parry and a spill are only in the way.
    pub fn is_deliberate(&self) -> bool {
        self.play.is_some_and(|play| play.1 != Control::Deflect)
    }
}

/// One for each leg of the ball's tick, and one for a throw.
pub(crate) type Touches = ArrayVec<Touch, { MAX_LEGS + 1 }>;

type Fouls = ArrayVec<(PlayerId, PlayerId), MAX_PLAYERS>;

/// What the referee needs to know of a tick's contacts.
pub(crate) struct Incidents<'a> {
    pub touches: &'a [Touch],
    /// Each foul's offender and victim, the earliest first.
    pub fouls: Fouls,
}

/// Moves every ball through the tick, and settles all that it touches.
///
/// `touches` is the caller's, since it is large to copy and nearly always stays empty.
pub(crate) fn settle<'a>(
    game: &Game,
    state: &mut State,
    motions: &mut Motions,
    events: &mut Events,
    touches: &'a mut Touches,
) -> Incidents<'a> {
    foul::foresee(game, state, motions);
    for (at, ball) in state.balls.iter_mut().enumerate() {
        let (phase, touches) =
            if at == 0 { (state.phase, Some(&mut *touches)) } else { (Phase::Playing, None) };
        let (tick, players, drill) = (state.tick, &mut state.players[..], &mut state.drill);
        Scene { game, tick, phase, players, motions, events, ball, touches, drill, now: 0.0 }
            .play();
    }
    Incidents { touches, fouls: foul::apply(game, state, motions, events) }
}

/// One ball's tick.
struct Scene<'a> {
    game: &'a Game,
    tick: Ticks,
    phase: Phase,
    players: &'a mut [Player],
    motions: &'a Motions,
    events: &'a mut Events,
    ball: &'a mut Ball,
    /// Where the match ball's touches go.
    touches: Option<&'a mut Touches>,
    drill: &'a mut Drill,
    /// How much of the tick has been played, from 0 to 1.
    now: f32,
}

/// A player that the ball would meet if nobody else did first.
struct Claim {
    player: PlayerId,
    armed: bool,
    hit: Hit,
}

impl Scene<'_> {
    fn play(&mut self) {
        self.ball.clearing = self.ball.clearing.saturating_sub(1);
        if self.ball.held {
            self.carry();
        } else {
            self.game.physics.accelerate(self.ball);
        }
        for _ in 0..MAX_LEGS {
            if self.ball.held || !self.leg() {
                break;
            }
        }
        self.age_ownership();
        debug_assert!(self.ball.is_finite(), "{:?}", self.ball);
        self.ball.round();
    }

    /// Takes the ball to the next thing that it meets, and says whether there was one.
    fn leg(&mut self) -> bool {
        let (physics, left) = (&self.game.physics, 1.0 - self.now);
        let ground = physics.landing(self.ball).filter(|&after| after <= left);
        let frame =
            goal::first_hit(self.game.pitch(), physics.radius, self.ball, ground.unwrap_or(left));
        let span = frame.map(|hit| hit.after).or(ground).unwrap_or(left);
        if self.game.routine().is_some_and(|routine| self.meet_piece(routine, span))
            || self.contest(span)
        {
            return true;
        }
        self.travel(span);
        match (frame, ground) {
            (Some(hit), _) => {
                hit.rebound(physics, self.ball);
                self.events.extend(hit.woodwork.then_some(Event::Woodwork));
            }
            (None, Some(_)) => physics.bounce(self.ball),
            (None, None) => return false,
        }
        true
    }

    fn ahead(&self, ticks: f32) -> Vec3 {
        self.ball.position + self.ball.velocity * (ticks * DT)
    }

    fn travel(&mut self, ticks: f32) {
        self.ball.position = self.ahead(ticks);
        self.now += ticks;
        self.ball.in_goal |=
            goal::holds(self.game.pitch(), self.game.physics.radius, self.ball.position);
    }

    /// Gives the ball to the first player that it meets within `ticks`, and says whether one did.
    fn contest(&mut self, ticks: f32) -> bool {
        let path = Path::new(self.now, self.ball.position, ticks, self.ahead(ticks));
        let mut claims = ArrayVec::<Claim, MAX_PLAYERS>::new();
        for motion in self.motions.near() {
            claims.extend(self.claim(motion, &path));
        }
        if claims.is_empty() {
            return false;
        }
        // A late move waits for the tick's last leg, in case another move meets the ball in that.
        if ticks < 1.0 - self.now {
            claims.retain(|claim| !self.is_late(claim));
        }
        let is_contested = claims.iter().any(|claim| claim.armed && !self.is_late(claim));
        claims.sort_unstable_by_key(|claim| {
            (is_contested && self.is_late(claim), self.precedence(claim))
        });
        let mut claims = claims.iter();
        let Some(first) = claims.find(|claim| self.gets_through(claim)) else { return false };
        self.travel(first.hit.time - self.now);
        if first.armed {
            self.touch(first.player, first.hit.normal);
            claims.filter(|claim| claim.armed).for_each(|claim| self.beat(claim.player));
        } else {
            self.deflect(first.player, first.hit.normal);
        }
        true
    }

    fn is_late(&self, claim: &Claim) -> bool {
        claim.armed && self.players[claim.player.index()].moves.current.is_some_and(|it| it.late)
    }

    /// The earliest, then the closest, then the luckiest.
    ///
    /// Time and distance are compared in steps well above rounding error, which differs between
    /// the two ends of the pitch and would otherwise settle a dead heat by side.
    fn precedence(&self, claim: &Claim) -> (u32, u32, PlayerRng) {
        let coarse = |value: f32| (value * 256.0 + 0.5) as u32;
        (
            coarse(claim.hit.time),
            coarse(claim.hit.distance),
            self.game.luck(self.tick, claim.player),
        )
    }

    /// Whether a claim stands against the owner's shielding. A move that is denied is spent.
    fn gets_through(&mut self, claim: &Claim) -> bool {
        let shielded = self.is_shielded(claim.player, &claim.hit);
        if shielded && claim.armed {
            self.spend(claim.player, MoveEvent::Shielded);
        }
        !shielded
    }

    /// A player's body at a time within the tick.
    fn stance(&self, player: PlayerId, time: f32) -> Stance {
        let after = self.players[player.index()].stance();
        self.motions.of(player).map_or(after, |motion| motion.before.toward(&after, time))
    }
}
