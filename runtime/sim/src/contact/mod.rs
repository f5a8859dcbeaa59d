//! The ball's step: it travels through the tick, and whatever it meets first decides where it goes.

mod debug_shapes;
mod dry_run;
mod foul;
mod motion;
mod parry;
mod possession;
mod shield;
mod sweep;
mod touch;
mod training_pieces;

use arrayvec::ArrayVec;
pub use debug_shapes::Hitbox;
use glam::Vec3;
use motion::Motion;
pub(crate) use motion::Motions;
pub use parry::parry;
pub(crate) use parry::parry_direction;
use setpiece_playbook::Ticks;
use sweep::{BallPath, PlayerHit};

use crate::ball::goal;
use crate::player::{Roster, Stance};
use crate::runners::BallControl;
use crate::training::RoutineState;
use crate::{
    Ball, DT, Event, Events, Game, MAX_PLAYERS, MoveEvent, Phase, Play, PlayerId, PlayerRng, State,
};

/// The straight stretches that a ball can travel in one tick. In a tick that needs more, the ball
/// stops where it is, so that it cannot pass through anything.
const MAX_LEGS: usize = 8;

/// The match ball meeting a player.
pub(crate) struct BallTouch {
    pub player: PlayerId,
    /// The move that played it, unless it only hit them.
    pub play: Option<(Play, BallControl)>,
    /// Where the ball was.
    pub at: Vec3,
    /// The ball as it would end the tick if it met nothing else.
    pub ball: Ball,
}

impl BallTouch {
    /// Whether the player meant it. A block, a parry and a spill do not count.
    pub fn is_deliberate(&self) -> bool {
        self.play.is_some_and(|play| play.1 != BallControl::Deflect)
    }
}

/// One for each leg of the ball's tick, and one for a throw.
type BallTouches = ArrayVec<BallTouch, { MAX_LEGS + 1 }>;

type Fouls = ArrayVec<(PlayerId, PlayerId), MAX_PLAYERS>;

/// What the referee needs to know of a tick's contacts.
#[derive(Default)]
pub(crate) struct Incidents {
    pub touches: BallTouches,
    /// Each foul's offender and victim, the earliest first.
    pub fouls: Fouls,
}

/// Moves every ball through the tick, and resolves each contact on the way.
///
/// `incidents` is the caller's, since it is large to copy and nearly always stays empty.
pub(crate) fn step_balls(
    game: &Game,
    state: &mut State,
    motions: &mut Motions,
    events: &mut Events,
    incidents: &mut Incidents,
) {
    if !motions.slides.is_empty() {
        foul::find_meetings(game, state, motions);
    }
    for (at, ball) in state.balls.iter_mut().enumerate() {
        let (phase, touches) = if at == 0 {
            (&state.phase, Some(&mut incidents.touches))
        } else {
            (&Phase::Playing, None)
        };
        let (tick, players, routine_state) =
            (state.tick, &mut state.players, &mut state.routine_state);
        BallStep {
            game,
            tick,
            phase,
            players,
            motions,
            events,
            ball,
            touches,
            routine_state,
            now: 0.0,
        }
        .run();
    }
    if !motions.slides.is_empty() {
        incidents.fouls = foul::apply(game, state, motions, events);
    }
}

/// What one ball's step through a tick reads and changes.
struct BallStep<'a> {
    game: &'a Game,
    tick: Ticks,
    phase: &'a Phase,
    players: &'a mut Roster,
    motions: &'a Motions,
    events: &'a mut Events,
    ball: &'a mut Ball,
    /// Where the match ball's touches go.
    touches: Option<&'a mut BallTouches>,
    routine_state: &'a mut RoutineState,
    /// How much of the tick has been played, from 0 to 1.
    now: f32,
}

/// A player that the ball would meet if nobody else did first.
struct ContactCandidate {
    player: PlayerId,
    armed: bool,
    hit: PlayerHit,
}

impl BallStep<'_> {
    fn run(&mut self) {
        self.ball.clearing = self.ball.clearing.saturating_sub(1);
        if !self.fly_freely() {
            self.run_legs();
        }
    }

    /// Plays the tick if the ball is sure to meet nothing in it, as on most, and says whether it was.
    ///
    /// It does what [`Self::run_legs`] would, without storing the ball between its parts.
    #[inline(always)]
    fn fly_freely(&mut self) -> bool {
        let (game, physics) = (self.game, &self.game.physics);
        if self.ball.held || game.routine().is_some() {
            return false;
        }
        let mut ball = *self.ball;
        physics.accelerate(&mut ball);
        let (from, to) = (ball.position, ball.position + ball.velocity * DT);
        if physics.landing(&ball).is_some_and(|after| after <= 1.0)
            || !goal::is_short_of_both(game.pitch(), physics.radius, from, to)
            || self.motions.near().iter().any(|motion| self.may_meet(motion, from, to))
        {
            return false;
        }
        ball.position = to;
        debug_assert!(ball.is_finite(), "{ball:?}");
        ball.round();
        (self.ball.position, self.ball.velocity, self.ball.spin) =
            (ball.position, ball.velocity, ball.spin);
        self.age_ownership(to);
        true
    }

    #[inline(never)]
    fn run_legs(&mut self) {
        if self.ball.held {
            self.carry();
        } else {
            self.game.physics.accelerate(self.ball);
        }
        for _ in 0..MAX_LEGS {
            if self.ball.held || !self.advance_leg() {
                break;
            }
        }
        self.age_ownership(self.ball.position);
        debug_assert!(self.ball.is_finite(), "{:?}", self.ball);
        self.ball.round();
    }

    /// Takes the ball to the next thing that it meets, and says whether there was one.
    fn advance_leg(&mut self) -> bool {
        let (physics, left) = (&self.game.physics, 1.0 - self.now);
        let ground = physics.landing(self.ball).filter(|&after| after <= left);
        let frame =
            goal::first_hit(self.game.pitch(), physics.radius, self.ball, ground.unwrap_or(left));
        let span = frame.map(|hit| hit.after).or(ground).unwrap_or(left);
        if self.game.routine().is_some_and(|routine| self.meet_piece(routine, span))
            || self.meet_first_player(span)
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
    fn meet_first_player(&mut self, ticks: f32) -> bool {
        let path = BallPath::new(self.now, self.ball.position, ticks, self.ahead(ticks));
        let mut candidates = ArrayVec::<ContactCandidate, MAX_PLAYERS>::new();
        for motion in self.motions.near() {
            candidates.extend(self.candidate(motion, &path));
        }
        if candidates.is_empty() {
            return false;
        }
        // A late move waits for the tick's last leg, in case another move meets the ball in that.
        if ticks < 1.0 - self.now {
            candidates.retain(|candidate| !self.is_late(candidate));
        }
        let is_contested =
            candidates.iter().any(|candidate| candidate.armed && !self.is_late(candidate));
        candidates.sort_unstable_by_key(|candidate| {
            (is_contested && self.is_late(candidate), self.precedence(candidate))
        });
        let mut candidates = candidates.iter();
        let Some(first) = candidates.find(|candidate| self.gets_through(candidate)) else {
            return false;
        };
        self.travel(first.hit.time - self.now);
        if first.armed {
            self.touch(first.player, first.hit.normal);
            candidates
                .filter(|candidate| candidate.armed)
                .for_each(|candidate| self.mark_beaten(candidate.player));
        } else {
            self.deflect(first.player, first.hit.normal);
        }
        true
    }

    fn is_late(&self, candidate: &ContactCandidate) -> bool {
        candidate.armed
            && self.players[candidate.player.index()].moves.current.is_some_and(|it| it.late)
    }

    /// The earliest, then the closest, then by a seeded hash.
    ///
    /// Time and distance are compared in steps well above rounding error, which differs between
    /// the two ends of the pitch and would otherwise settle a dead heat by side.
    fn precedence(&self, candidate: &ContactCandidate) -> (u32, u32, PlayerRng) {
        let coarse = |value: f32| (value * 256.0 + 0.5) as u32;
        (
            coarse(candidate.hit.time),
            coarse(candidate.hit.distance),
            self.game.rng(self.tick, candidate.player),
        )
    }

    /// Whether a contact gets past the owner's shielding. A move that is denied is spent.
    fn gets_through(&mut self, candidate: &ContactCandidate) -> bool {
        let running = self.players[candidate.player.index()].moves.current;
        let with = running.filter(|_| candidate.armed).map(|running| running.id);
        let shielded = self.is_shielded(candidate.player, with, &candidate.hit);
        if shielded && candidate.armed {
            self.spend(candidate.player, MoveEvent::Shielded);
        }
        !shielded
    }

    /// A player's body at a time within the tick.
    fn stance(&self, player: PlayerId, time: f32) -> Stance {
        let after = self.players[player.index()].stance();
        self.motions.of(player).map_or(after, |motion| motion.before.toward(&after, time))
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::{Draft, MoveId};

    use super::*;
    use crate::{Heading, Input, Setup};

    /// The ball after `step`, and what that gave.
    fn stepped<T>(game: &Game, state: &State, step: impl Fn(&mut BallStep<'_>) -> T) -> (Ball, T) {
        let (mut state, mut motions) = (state.clone(), Motions::default());
        motions.note(game, &mut state, |_| true);
        let result = step(&mut BallStep {
            game,
            tick: state.tick,
            phase: &state.phase,
            players: &mut state.players,
            motions: &motions,
            events: &mut Events::default(),
            ball: &mut state.balls[0],
            touches: None,
            routine_state: &mut state.routine_state,
            now: 0.0,
        });
        (state.balls[0], result)
    }

    #[test]
    fn a_player_who_is_ruled_out_would_not_have_met_the_ball() {
        let game =
            Game::new(Draft::one_of_each_kind().build().unwrap().into(), Setup::even(1)).unwrap();
        let (mut state, mut counts) = (game.start(), [0; 2]);
        for case in 0..20_000 {
            let rng = PlayerRng::new(2, Ticks(case), PlayerId(0));
            let any = |n: u64| Vec3::new(rng.signed(n), rng.share(n + 1), rng.signed(n + 2));
            // The player goes through the moves, and play through its stoppages.
            let held = Some(MoveId((case / 90 % game.playbook().moves().len() as u32) as u16));
            let input = Input { held: held.filter(|_| case % 45 < 5), ..Input::default() };
            game.step(&mut state, &[input, Input::default()], &mut Events::default());
            let mut staged = state.clone();
            let from = staged[PlayerId(0)].body.position + any(0) * 9.0;
            staged.place_ball(Ball::new(from, any(3) * 150.0));
            staged.phase = if case % 4 == 0 { state.phase } else { Phase::Playing };
            staged.balls[0].toucher = Some(PlayerId(0));
            staged.balls[0].clearing = u8::from(case % 5 == 0);
            let (_, found) = stepped(&game, &staged, |step| {
                let (motion, to) = (step.motions.of(PlayerId(0))?, from + step.ball.velocity * DT);
                let meets = step.swept(motion, &BallPath::new(0.0, from, 1.0, to)).is_some();
                Some([meets, !step.may_meet(motion, from, to)])
            });
            assert_ne!(found, Some([true, true]), "case {case}");
            counts = [0, 1].map(|at| counts[at] + u32::from(found.is_some_and(|it| it[at])));
        }
        assert!(counts[0] > 100 && counts[1] > 1000, "{counts:?}");
    }

    #[test]
    fn a_ball_that_flies_freely_ends_as_it_would_leg_by_leg() {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let game = Game::new(playbook.into(), Setup::even(1)).unwrap();
        let (mut state, mut free) = (game.start(), 0);
        for case in 0..10_000 {
            let rng = PlayerRng::new(1, Ticks(case), PlayerId(0));
            let any = |n: u64| Vec3::new(rng.signed(n), rng.signed(n + 1), rng.signed(n + 2));
            let near_goal = Vec3::X * (game.pitch().half_length - 5.0).copysign(rng.signed(20));
            let (at, mut velocity) = (near_goal + any(0) * 8.0, any(3) * 150.0);
            velocity.y *= (case % 2) as f32;
            state.place_ball(Ball::spinning(at, velocity, any(6) * 30.0));
            state.balls[0].owner = (case % 3 == 0).then_some(PlayerId(0));
            let place = crate::flat(at + any(9) * 5.0);
            state.place_player(PlayerId(0), place, Vec3::ZERO, Heading::FORWARD);
            let (quick, is_free) = stepped(&game, &state, |step| step.fly_freely());
            let (plain, ()) = stepped(&game, &state, |step| step.run_legs());
            assert_eq!(quick, if is_free { plain } else { state.balls[0] }, "case {case}");
            free += u32::from(is_free);
        }
        assert!((1000..9000).contains(&free), "{free}");
    }
}
