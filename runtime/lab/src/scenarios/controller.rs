//! A scripted player, who goes to the ball and presses a move with a person's reactions and timing.

use std::ops::Range;

use setpiece_playbook::{Action, Kind, Move, MoveId, Part, Ticks};
use setpiece_sim::internal::{PlayerRng, flat};
use setpiece_sim::{Aim, Ball, Body, Heading, Input, PlayerId, Vec3};

use super::trial::Trial;

/// Seconds from a change in the ball's course until a person acts on it.
const REACTION: Range<f32> = 0.17..0.3;
/// The most ticks by which a press is early or late. Errors near zero are the likeliest.
const TIMING_ERROR: f32 = 5.0;
/// How many ticks into a move's active window a player means to meet the ball.
const INTO_WINDOW: u32 = 3;
/// The farthest ahead that a player times a press, in ticks.
const MAX_LEAD: u32 = 60;
/// As shares of `possession.reach`: how near a player likes the ball to be for a touch, how near
/// they stand to it, and how far off a passing ball is still worth a try.
const PLAYS_AT: f32 = 0.7;
const STANDS_AT: f32 = 0.5;
const TRIES_AT: f32 = 1.3;
/// The height at which a player waits for a dropping ball.
const HEAD_HEIGHT: f32 = 6.0;

/// How a player gets about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Movement {
    Stand,
    RunToBall,
    SprintToBall,
    Sprint(Heading),
}

/// One player's script. A situation changes its public fields as play goes on.
pub(super) struct Controller {
    pub id: PlayerId,
    /// The moves to play the ball with. The first that is available and would reach it is pressed.
    pub moves: Vec<MoveId>,
    /// Where to play the ball.
    pub aim: Vec3,
    pub movement: Movement,
    /// In ticks.
    reaction: u32,
    timing: PlayerRng,
    presses: u64,
    /// Where they believe the ball is, and the tick on which they will next see it as it is.
    belief: Option<Ball>,
    sees_at: u32,
}

impl Controller {
    pub fn new(
        trial: &mut Trial<'_>,
        id: PlayerId,
        moves: Vec<MoveId>,
        movement: Movement,
    ) -> Self {
        Self {
            id,
            moves,
            aim: trial.game.pitch().goal_of(trial.game.place(id).team.other()),
            movement,
            reaction: Ticks::from_seconds(trial.between(REACTION)).0,
            timing: trial.rng(),
            presses: 0,
            belief: None,
            sees_at: 0,
        }
    }

    /// Their reaction time, in seconds.
    pub fn reaction(&self) -> f32 {
        Ticks(self.reaction).seconds()
    }

    /// Ticks by which their next press will be early.
    pub fn timing_error(&self) -> f32 {
        let [a, b] = [0, 1].map(|draw| self.timing.signed(2 * self.presses + draw));
        (a + b) / 2.0 * TIMING_ERROR
    }

    /// The ball as they believe it to be. Until they react, a served ball is unseen, and one that an
    /// opponent has played seems to go on as it was. It must be called once on each tick.
    pub fn watch(&mut self, trial: &Trial<'_>) -> Option<Ball> {
        let team = |player| trial.game.place(player).team;
        if trial.served == Some(trial.now) {
            (self.belief, self.sees_at) = (None, trial.now + self.reaction);
        } else if trial.now >= self.sees_at
            && trial.touches().any(|play| team(play.player) != team(self.id))
        {
            self.sees_at = trial.now + self.reaction;
        }
        self.belief = if trial.now >= self.sees_at {
            Some(*trial.state.ball())
        } else {
            self.belief.and_then(|ball| trial.game.flight(&ball).next())
        };
        self.belief
    }

    /// Sends their input for the coming tick.
    pub fn act(&mut self, trial: &mut Trial<'_>) {
        let mut input = Input::default();
        if let Some(ball) = self.watch(trial) {
            let me = &trial.state[self.id];
            input.sprint = self.movement != Movement::RunToBall;
            input.run = match self.movement {
                Movement::Stand => None,
                Movement::RunToBall | Movement::SprintToBall => to_ball(trial, &me.body, &ball),
                Movement::Sprint(heading) => Some(heading),
            };
            let is_due = |id: &MoveId| {
                self.is_time_for(trial, &trial.game.playbook()[*id], &ball)
                    && trial.game.can_start(&trial.state, self.id, *id)
            };
            if me.moves.current.is_none()
                && let Some(id) = self.moves.iter().copied().find(is_due)
            {
                input.run = self.set_out(&trial.game.playbook()[id], &me.body, &ball).or(input.run);
                return self.press(trial, id, input);
            }
        }
        trial.send(self.id, input);
    }

    /// Sends `input` with a tap of a move.
    pub fn press(&mut self, trial: &mut Trial<'_>, id: MoveId, mut input: Input) {
        self.presses += 1;
        input.equip = Some(trial.game.playbook()[id].moveset);
        (input.held, input.aim) = (Some(id), Some(Aim::at(self.aim)));
        trial.send(self.id, input);
    }

    /// Presses their favourite of some moves now, wherever the ball is, and says which that was.
    pub fn press_now(&mut self, trial: &mut Trial<'_>, moves: &[MoveId]) -> Option<MoveId> {
        let id = *moves.iter().find(|&&id| trial.game.can_start(&trial.state, self.id, id))?;
        let mut input = Input::default();
        input.run = Some(trial.state[self.id].body.facing);
        self.press(trial, id, input);
        Some(id)
    }

    /// Whether the ball will have come, at a height for this move, by the time that the move is out.
    ///
    /// A player knows a move's wind-up and how far it takes them, but not how fast its limbs swing.
    fn is_time_for(&self, trial: &Trial<'_>, each: &Move, ball: &Ball) -> bool {
        let (body, reach) = (&trial.state[self.id].body, trial.rules().possession.reach);
        let window = each.form.window(each.timing.duration.ticks());
        let meant = (window.start + INTO_WINDOW).min(window.end) as f32;
        let lead = ((meant + self.timing_error()) as u32).clamp(1, MAX_LEAD);
        let (offset, closing) =
            (flat(ball.position - body.position), flat(ball.velocity - body.velocity));
        let nearest = -offset.dot(closing) / closing.length_squared().max(1.0);
        let has_passed = nearest > 0.0 && nearest < Ticks(lead).seconds();
        let seconds = if has_passed { nearest } else { Ticks(lead).seconds() };
        let thrust =
            if let Action::Slide(it) = &each.action { it.slide_speed } else { each.form.lunge };
        let range = reach * if has_passed { TRIES_AT } else { PLAYS_AT }
            + thrust * Ticks(INTO_WINDOW).seconds();
        if (offset + closing * seconds).length_squared() > range * range {
            return false;
        }
        let then =
            trial.game.flight(ball).nth(Ticks::from_seconds(seconds).0.saturating_sub(1) as usize);
        then.is_some_and(|ball| heights(each).contains(&ball.position.y))
    }

    /// The way to be going as a move starts, if the move takes its direction from that.
    fn set_out(&self, each: &Move, body: &Body, ball: &Ball) -> Option<Heading> {
        let to_aim = Heading::of(self.aim - ball.position);
        if let Action::Knock(knock) = &each.action {
            return Some(to_aim.turned(-knock.direction));
        }
        if each.kind() == Kind::Slide {
            return Some(Heading::of(ball.position + ball.velocity * 0.1 - body.position));
        }
        [Kind::Skill, Kind::Flick].contains(&each.kind()).then_some(to_aim)
    }
}

/// The heights of ball for which a player would try a move.
fn heights(each: &Move) -> Range<f32> {
    let arms = |part| each.form.limbs.contains(part);
    if let Action::Header(header) = &each.action {
        return if header.leap > 0.0 { 4.5..8.5 } else { 2.5..5.5 };
    }
    if [Kind::Volley, Kind::Acrobatic].contains(&each.kind()) {
        return 1.0..6.0;
    }
    let lowest = if arms(Part::LeftLeg) || arms(Part::RightLeg) { 0.0 } else { 2.5 };
    lowest..if arms(Part::Torso) || arms(Part::Head) { 6.5 } else { 3.5 }
}

/// The way to the ball: under it if it is high, across its line if it is coming, or else after it.
fn to_ball(trial: &Trial<'_>, body: &Body, ball: &Ball) -> Option<Heading> {
    /// The most seconds ahead of a coming ball, and the seconds ahead of a leaving one, to run to.
    const AHEAD: [f32; 2] = [0.6, 0.3];
    let (rules, velocity, rise) = (trial.rules(), flat(ball.velocity), ball.velocity.y);
    let drop = rise * rise + 2.0 * rules.ball.gravity * (ball.position.y - HEAD_HEIGHT);
    let landing = if drop > 0.0 { (rise + drop.sqrt()) / rules.ball.gravity } else { 0.0 };
    let passing =
        (body.position - ball.position).dot(velocity) / velocity.length_squared().max(1.0);
    let seconds = if landing > 0.0 {
        landing
    } else if passing > 0.0 {
        passing.min(AHEAD[0])
    } else {
        AHEAD[1]
    };
    toward(trial, body, ball.position + velocity * seconds, rules.possession.reach * STANDS_AT)
}

/// The way to run to get within `near` of a spot, easing off in time to stop there.
pub(super) fn toward(trial: &Trial<'_>, body: &Body, spot: Vec3, near: f32) -> Option<Heading> {
    let velocity = flat(body.velocity);
    let stopping = velocity * (velocity.length() / (2.0 * trial.rules().body.acceleration));
    let left = flat(spot - body.position) - stopping;
    (left.length_squared() > near * near).then(|| Heading::of(left))
}
