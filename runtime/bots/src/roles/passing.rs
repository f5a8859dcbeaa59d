//! Finds the team-mate to give the ball to, and how.

use setpiece_playbook::TICK_RATE;
use setpiece_sim::Vec3;
use setpiece_sim::lanes::{self, at_least, at_most};

use super::prospects::{AMPLE_ROOM, Prospects};
use crate::Tendency::{Crosses, LongBalls, PassCaution, Passing, Room, ThroughBalls};
use crate::intent::{BallAction, Intent};
use crate::moves::GroundPass;
use crate::perception::TEAM_LANES;
use crate::skill::error;

/// The height at which a cross should arrive.
pub(super) const HEAD_HIGH: f32 = 5.0;
/// A team-mate who is nearer than this is not worth a pass.
const SHORTEST: f32 = 10.0;
/// Nor is a ball through the air that is shorter than this.
const SHORTEST_IN_THE_AIR: f32 = 28.0;
/// How far beyond its receiver a ball is lofted over the last defender.
const OVER_THE_TOP: f32 = 26.0;
/// How far from the kicker a ball through the air can still be charged down.
const RISING: f32 = 16.0;
/// The seconds from deciding on a pass to playing it.
const WIND_UP: f32 = 0.22;
/// The seconds that a player loses in getting up to speed.
const GETTING_GOING: f32 = 0.14;
/// How far to their side an opponent stops a ball with the body alone, and with a move.
const OPPONENT_REACH: (f32, f32) = (1.5, 3.5);
/// The studs to spare over which a pass goes from sure to be cut out to sure to get through.
const DOUBT: f32 = 10.0;
/// The chance that a ball through the air is brought under control, with nobody near.
const AERIAL_CONTROL: f32 = 0.85;
/// The chance of winning it from an opponent who is there in good time.
const EVEN_CONTEST: f32 = 0.45;
/// The studs by which a passer may misjudge a pass's worth, for each unit of their error.
const MISJUDGEMENT: f32 = 20.0;

/// A way to give the ball to a team-mate.
#[derive(Clone, Copy)]
pub(super) struct PassOption {
    pub intent: Intent,
    pub worth: f32,
}

/// The best pass within `range`, to someone who is onside if `offside` applies.
pub(super) fn best_pass(
    prospects: &Prospects<'_>,
    range: f32,
    offside: bool,
) -> Option<PassOption> {
    best_pass_above(prospects, range, offside, f32::NEG_INFINITY)
}

/// The same if it is worth more than `floor`, which spares a closer look at those that cannot be.
pub(super) fn best_pass_above(
    prospects: &Prospects<'_>,
    range: f32,
    offside: bool,
    floor: f32,
) -> Option<PassOption> {
    let (view, from) = (prospects.view, kicked_from(prospects));
    let (style, pitch, rng) = (view.style, view.game.pitch(), view.rng());
    let line = if offside { view.ours().offside_line + 1.0 } else { f32::MAX };
    let passes = &view.catalog.passes;
    let mut search = PassSearch { prospects, best: None, floor };
    for mate in view.ours().outfielders().filter(|mate| mate.id != view.id) {
        let length = mate.at.distance(from);
        let depth = (mate.at.x + mate.velocity.x * WIND_UP) * view.team.attack();
        if !(SHORTEST..range).contains(&length) || depth > line {
            continue;
        }
        let noise = error(rng, u64::from(mate.id.0) << 40) * view.skill.judgement_error;
        let liking = style[Passing] + noise * MISJUDGEMENT;
        let receiver = Receiver { at: mate.at, liking };
        let led_by = |pass: &GroundPass| {
            let start = mate.at + view.upfield() * pass.ahead;
            let after =
                |to: Vec3| start + mate.velocity * (pass.lead * to.distance(from) / pass.speed);
            after(after(start))
        };
        let led = led_by(&passes.to_feet);
        search.weigh(&receiver, BallAction::GroundPass, led, 0.0, Some(&passes.to_feet), false);
        let is_ahead = (mate.at - from).dot(view.upfield()) > 0.0;
        if let Some(pass) = passes.through.as_ref().filter(|_| is_ahead) {
            let (aim, bias) = (led_by(pass), style[ThroughBalls]);
            search.weigh(&receiver, BallAction::GroundPass, aim, bias, Some(pass), true);
        }
        if (SHORTEST_IN_THE_AIR..passes.air_range).contains(&length) {
            let (action, aim, bias) = if pitch.in_area(view.team.other(), led) {
                (BallAction::Cross, led.with_y(HEAD_HIGH), style[Crosses])
            } else {
                (BallAction::LongBall, led, 0.0)
            };
            search.weigh(&receiver, action, aim, style[LongBalls] + bias, None, false);
            if depth > line - OVER_THE_TOP {
                let behind = mate.at + (view.their_goal() - mate.at).clamp_length_max(OVER_THE_TOP);
                let bias = style[LongBalls] + style[ThroughBalls];
                search.weigh(&receiver, BallAction::LongBall, behind, bias, None, false);
            }
        }
    }
    search.best
}

/// A team-mate's place, and what the passer adds to the worth of any pass to them.
struct Receiver {
    at: Vec3,
    liking: f32,
}

/// The best of the passes that have been weighed.
struct PassSearch<'a> {
    prospects: &'a Prospects<'a>,
    best: Option<PassOption>,
    /// The worth that a pass must beat.
    floor: f32,
}

impl PassSearch<'_> {
    /// Weighs a pass that is `rolled`, or else goes through the air.
    #[inline(always)]
    fn weigh(
        &mut self,
        mate: &Receiver,
        action: BallAction,
        aim: Vec3,
        bias: f32,
        rolled: Option<&GroundPass>,
        into_space: bool,
    ) {
        let (prospects, view) = (self.prospects, self.prospects.view);
        let to = view.game.pitch().inside(aim.with_y(0.0), 2.0);
        // Most options could not win even if they were safe, and need no closer look.
        let gain = prospects.gain(to);
        let most = gain + view.style[Room] * AMPLE_ROOM;
        if most.max(0.0) + mate.liking + bias <= self.floor {
            return;
        }
        let (kept, seconds) = match rolled {
            Some(pass) => along_the_ground(prospects, pass, mate.at, to),
            None => through_the_air(prospects, mate.at, to),
        };
        let worth =
            |arrival| prospects.gamble(arrival, kept, view.style[PassCaution]) + mate.liking + bias;
        // Most of the rest are too risky to win, however much room they find.
        if worth(most) <= self.floor {
            return;
        }
        let closed = (seconds - reaction(prospects)).max(0.0) * view.sprint_speed() / 2.0;
        let worth = worth(gain + prospects.room(to, closed));
        if worth > self.floor {
            let intent = Intent::new(action, to.with_y(aim.y));
            let intent = Intent { receiver: Some(mate.at), into_space, ..intent };
            (self.best, self.floor) = (Some(PassOption { intent, worth }), worth);
        }
    }
}

/// Where the ball will be when it is kicked. One that is being carried moves on in the wind-up.
fn kicked_from(prospects: &Prospects<'_>) -> Vec3 {
    let ball = prospects.view.ball();
    let carried = if ball.owner.is_some() { WIND_UP / 2.0 } else { 0.0 };
    prospects.from + ball.velocity.with_y(0.0) * carried
}

fn reaction(prospects: &Prospects<'_>) -> f32 {
    prospects.view.skill.reaction as f32 / TICK_RATE as f32 + GETTING_GOING
}

/// The chance that a rolled ball gets to a team-mate who starts from `mate`, and its seconds.
#[inline(never)]
fn along_the_ground(
    prospects: &Prospects<'_>,
    pass: &GroundPass,
    mate: Vec3,
    to: Vec3,
) -> (f32, f32) {
    let (view, from) = (prospects.view, kicked_from(prospects));
    let (speed, sprint) = (pass.speed, view.sprint_speed());
    let (way, length) = (to - from).normalize_and_length();
    // A receiver with time in hand comes to meet the ball.
    let needed = mate.distance(to) / sprint;
    let spare = (length / speed - needed - GETTING_GOING).max(0.0);
    let met = length - spare * sprint * speed / (sprint + speed);
    let (theirs, reaction, farthest) = (view.theirs(), reaction(prospects), met.max(0.0));
    let opponents = theirs.places.after(&theirs.velocities, WIND_UP);
    let chances = lanes::each::<TEAM_LANES>(|lane| {
        let offset = opponents.get(lane) - from;
        let (along, aside) = (offset.dot(way), (offset.x * way.z - offset.z * way.x).abs());
        // An opponent gains by running for a point farther down the ball's way.
        let cut = at_most(at_least(along + aside / 2.0, 0.0), farthest);
        let seconds = if cut < met { cut / speed } else { at_least(cut / speed, needed) };
        let running = seconds - reaction;
        let reach = OPPONENT_REACH.1 + at_least(running, 0.0) * sprint;
        let gap = offset.distance_squared(way * cut).sqrt();
        let past_a_move = at_least(0.5 + (gap - reach) / DOUBT, 0.05);
        let past_the_body = at_least(aside / OPPONENT_REACH.0 / 2.0, 0.1);
        let unseen = if along > 0.0 { past_the_body } else { 1.0 };
        at_most(if running > -GETTING_GOING { past_a_move } else { unseen }, 1.0)
    });
    let in_range = if length > pass.range { 0.0 } else { 1.0 };
    let kept = chances[..theirs.ids.len()].iter().fold(in_range, |kept, chance| kept * chance);
    (kept, (met / speed).max(needed))
}

/// The same for a ball that goes over everyone, and is contested where it comes down.
#[inline(never)]
fn through_the_air(prospects: &Prospects<'_>, mate: Vec3, to: Vec3) -> (f32, f32) {
    let (view, from) = (prospects.view, kicked_from(prospects));
    let gravity = view.game.playbook().rules().ball.gravity;
    let seconds = (8.0 * view.catalog.passes.loft * from.distance(to) / gravity).sqrt();
    let (way, sprint) = ((to - from).normalize_or_zero(), view.sprint_speed());
    let opponents = view.theirs().places.after(&view.theirs().velocities, WIND_UP);
    let in_the_way = lanes::bits_where::<TEAM_LANES>(|lane| {
        let offset = opponents.get(lane) - from;
        let (along, aside) = (offset.dot(way), (offset.x * way.z - offset.z * way.x).abs());
        (0.0..RISING).contains(&along) & (aside < 1.5 * OPPONENT_REACH.0)
    });
    let clears = if in_the_way == 0 { 1.0 } else { EVEN_CONTEST };
    let (ours, theirs) =
        (mate.distance(to) / sprint, reaction(prospects) + opponents.clearance(to) / sprint);
    let lead = (theirs.max(seconds) - ours.max(seconds)) * sprint;
    let won = (EVEN_CONTEST + lead / (2.0 * DOUBT)).clamp(0.05, 1.0);
    (AERIAL_CONTROL * clears * won, seconds)
}
