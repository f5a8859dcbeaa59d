//! Scores a move for an intent, from what it was measured to do and what the team cares about.

use setpiece_playbook::TICK_RATE;
use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use super::catalog::{MoveProfile, SERVE_SPEED, THROUGH, rolling_seconds, slowing};
use super::kinds::BallEffect;
use crate::Tendency::{Accuracy, CarryPace, Charge, Haste, Keeping, PassPace, Power, Recovery};
use crate::intent::{BallAction, Intent};
use crate::perception::PlayerView;

/// The points for each stud of reach, and the most reach that counts.
const REACH: (f32, f32) = (0.15, 10.0);
/// The share of the weight of haste that a player feels with nobody near.
const HASTE_AT_LEISURE: f32 = 0.2;
/// The speed that a pass can arrive at and be easy to control, and the excess that costs a point.
const EASY_PASS: (f32, f32) = (32.0, 30.0);
/// The points that a pass to feet loses when a through ball is wanted, and the other way round.
const WRONG_PASS: f32 = 4.0;
/// A ball through the air that stays under this height can be cut out.
const OVER_HEADS: f32 = 7.0;
/// The points lost for each second by which a player would be late for a ball played ahead.
const EXPOSURE: f32 = 6.0;
/// The seconds that a receiver loses in getting up to speed.
const GETTING_GOING: f32 = 0.25;
/// The longest run after a touch that is worth weighing, in seconds.
const LONGEST_RUN: f32 = 3.0;

/// What is the same for every move that is scored for one intent.
pub(super) struct ScoringContext<'a> {
    view: &'a PlayerView<'a>,
    intent: Intent,
    /// The direction and distance from the ball to the aim.
    way: Vec3,
    range: f32,
    pressure: f32,
    /// The share of a full charge that there is time for. A ball that is passing by gives none.
    pub charge: f32,
    ball_speed: f32,
}

impl<'a> ScoringContext<'a> {
    pub fn new(view: &'a PlayerView<'a>, intent: Intent) -> Self {
        let at = flat(view.ball().position);
        let (way, range) = (flat(intent.aim) - at).normalize_and_length();
        let (pressure, ball_speed) = (view.pressure(at), view.ball().velocity.length());
        let closing = (view.ball().velocity - view.me.body.velocity).length();
        let leisure = (1.0 - pressure * pressure) * (1.5 - closing / SERVE_SPEED);
        let charge = view.style[Charge] * leisure.clamp(0.0, 1.0);
        Self { view, intent, way, range, pressure, charge, ball_speed }
    }

    /// A move's score: that of its effect on the ball, with its reach and its timing.
    pub fn score(&self, profile: &MoveProfile) -> f32 {
        let style = self.view.style;
        let delay = (profile.window.start as f32 + profile.full_charge as f32 * self.charge)
            / TICK_RATE as f32;
        self.effect(profile) + profile.reach.min(REACH.1) * REACH.0
            - delay * style[Haste] * (HASTE_AT_LEISURE + self.pressure)
            - profile.commitment * style[Recovery]
            - profile.traits.spread.to_radians() * self.range * style[Accuracy]
    }

    fn effect(&self, profile: &MoveProfile) -> f32 {
        let (view, style, ball_speed) = (self.view, self.view.style, self.ball_speed);
        let is_challenge =
            matches!(self.intent.action, BallAction::Tackle | BallAction::SlideTackle);
        let keeping = |keeps: bool| style[Keeping] * f32::from(u8::from(keeps));
        match profile.traits.effect {
            BallEffect::Cushion(_) | BallEffect::Push { .. } | BallEffect::Trick
                if is_challenge =>
            {
                keeping(true)
            }
            BallEffect::Win { keeps } => keeping(keeps),
            BallEffect::Strike { .. } if self.intent.action == BallAction::Cross => {
                self.arc(profile)
            }
            BallEffect::Strike { tap, redirect } => {
                let speed = profile.speed * (tap + (1.0 - tap) * self.charge)
                    + redirect * (ball_speed - SERVE_SPEED);
                2.0 - style[Power] * self.range / speed.max(1.0)
            }
            BallEffect::Roll { speed, arrival, ahead, .. } => {
                let seconds = rolling_seconds(view.game.playbook(), self.range, speed, arrival);
                -style[PassPace] * seconds
                    - (arrival.min(speed) - EASY_PASS.0).max(0.0) / EASY_PASS.1
                    - if self.intent.into_space == (ahead >= THROUGH) { 0.0 } else { WRONG_PASS }
            }
            BallEffect::Arc => self.arc(profile),
            BallEffect::Cushion(share) => 1.0 - (1.0 - share) * ball_speed / 10.0,
            BallEffect::Push { speed, carry } => {
                self.push(profile, speed + carry * flat(view.me.body.velocity).length())
            }
            BallEffect::Trick => 1.0 + profile.ground_gained() / view.sprint_speed() * 2.0,
            BallEffect::Hold(most) if ball_speed * 0.85 <= most => 2.0,
            BallEffect::Hold(_) => -1.0,
            BallEffect::Other => 0.5,
        }
    }

    /// A ball through the air is better the sooner it lands, if it gets there, clears heads and
    /// does not get there before its receiver.
    fn arc(&self, profile: &MoveProfile) -> f32 {
        let gravity = self.view.game.playbook().rules().ball.gravity;
        let apex = profile.loft * self.range;
        let seconds =
            (8.0 * apex / gravity).sqrt().max(self.range / (0.7 * profile.speed).max(1.0));
        let shortfall = (self.range / profile.range.max(1.0) - 0.95).clamp(0.0, 1.0);
        let run = self.intent.receiver.map_or(0.0, |at| at.distance(flat(self.intent.aim)));
        let too_soon = (run / self.view.sprint_speed() + GETTING_GOING - seconds).max(0.0);
        2.0 - self.view.style[PassPace] * seconds / 2.0
            - EXPOSURE * too_soon
            - 10.0 * shortfall
            - if self.intent.over_heads { 3.0 * (1.0 - apex / OVER_HEADS).max(0.0) } else { 0.0 }
    }

    /// A push is better the faster it lets the player go, until an opponent would be first to it.
    fn push(&self, profile: &MoveProfile, speed: f32) -> f32 {
        let (view, playbook) = (self.view, self.view.game.playbook());
        let (sprint, slowing) = (view.sprint_speed(), slowing(playbook, speed));
        // The ground that the player gives the ball, in getting up to speed and in the move itself.
        let wanting = sprint - view.me.body.velocity.dot(self.way).min(sprint);
        let acceleration = playbook.rules().body.acceleration;
        let behind = wanting * wanting / (2.0 * acceleration) - profile.ground_gained();
        let surplus = speed - sprint;
        let keeps_up = behind + surplus * profile.commitment <= 0.0;
        let root = (surplus * surplus + 2.0 * slowing * behind).max(0.0).sqrt();
        let catches_up = if keeps_up { 0.0 } else { (surplus + root) / slowing };
        let seconds = catches_up.clamp(profile.commitment.min(LONGEST_RUN), LONGEST_RUN).max(0.1);
        let rolling = seconds.min(speed / slowing);
        let distance = (speed - slowing * rolling / 2.0) * rolling;
        let next_touch = flat(view.ball().position) + self.way * distance;
        let spare = view.theirs().places.clearance(next_touch) / sprint - seconds;
        let out = view.game.pitch().inside(next_touch, 2.0).distance(next_touch);
        view.style[CarryPace] * (distance / seconds / sprint - 0.8) + EXPOSURE * spare.min(0.0)
            - out
    }
}
