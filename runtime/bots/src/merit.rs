//! How well a move's values suit what a bot wants. One point is about as much as a bot's taste.

use setpiece_playbook::{Action, Kind, Move, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Vec3};

use crate::repertoire::Entry;
use crate::view::View;

/// Something that a bot would like to do with the ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wish {
    /// The kinds that would do it. Each is a little less apt than the one before.
    pub kinds: &'static [Kind],
    pub aim: Vec3,
    /// Whether a pass should go into the space beyond its receiver.
    pub into_space: bool,
    /// Whether to press at once, for a ball that has not been played yet.
    pub in_advance: bool,
}

impl Wish {
    pub fn new(kinds: &'static [Kind], aim: Vec3) -> Self {
        Self { kinds, aim, into_space: false, in_advance: false }
    }
}

/// -1 if a move's left and right are swapped for a player with this foot, and else 1.
pub(crate) fn sidedness(each: &Move, foot: Foot) -> f32 {
    if each.form.mirror && foot == Foot::Left { -1.0 } else { 1.0 }
}

/// What is the same for every move that is weighed for one wish.
pub(crate) struct Occasion {
    wish: Wish,
    /// The direction and distance from the ball to the aim.
    way: Vec3,
    range: f32,
    /// From 0 with nobody near, to 1 with an opponent at the ball.
    pressure: f32,
    arriving: f32,
}

impl Occasion {
    pub fn new(view: &View<'_>, wish: Wish) -> Self {
        let (ball, at) = (view.ball(), flat(view.ball().position));
        let (way, range) = (flat(wish.aim) - at).normalize_and_length();
        Self {
            wish,
            way,
            range,
            pressure: (1.0 - view.room(at) / 25.0).max(0.0),
            arriving: ball.velocity.length(),
        }
    }

    pub fn merit(&self, view: &View<'_>, entry: &Entry, each: &Move) -> f32 {
        let delay = entry.window.start as f32 / TICK_RATE as f32;
        let commitment = each.timing.duration.seconds() as f32 * 0.5
            + (each.timing.cooldown.seconds() as f32).min(10.0) * 0.05;
        self.effect(view, each) + each.form.hitbox.min(3.0) * 0.4
            - delay * (1.0 + 4.0 * self.pressure)
            - commitment
    }

    /// The merit of what the move does to the ball.
    fn effect(&self, view: &View<'_>, each: &Move) -> f32 {
        let gravity = view.game.playbook().rules().ball.gravity;
        // Studs by which the ball may stray, and the share of the range that a top speed cannot reach.
        let strays = |spread: f32| spread.to_radians() * self.range;
        let short =
            |speed: f32| (self.range * gravity / (speed * speed).max(1.0) - 0.6).max(0.0) * 8.0;
        let strike = |speed: f32, spread: f32| {
            1.5 - 2.0 * self.range / speed.max(1.0) - strays(spread) / 6.0
        };
        match &each.action {
            Action::Shot(it) => strike(
                it.speed * if it.charge > 0.0 { 0.3 + 0.7 * it.tap_power } else { 1.0 },
                it.spread,
            ),
            Action::Curl(it) => strike(it.speed, it.spread),
            Action::Volley(it) => strike(it.speed + it.redirect * self.arriving, it.spread),
            Action::Header(it) => strike(it.speed + it.redirect * self.arriving, it.spread) + 0.4,
            Action::Acrobatic(it) => strike(it.speed, it.spread) + 0.6 - it.prone * 0.1,
            Action::Pass(it) => {
                let leads =
                    if self.wish.into_space { it.ahead.min(14.0) / 10.0 } else { -it.ahead / 8.0 };
                let too_hard = (it.arrival_speed - 25.0 - self.range / 3.0).max(0.0) / 30.0;
                leads + it.arrival_speed.min(60.0) * self.range / 3000.0
                    - too_hard
                    - short(it.speed * 1.2)
                    - strays(it.spread) / 4.0
            }
            Action::Lob(it) => -short(it.speed) - strays(it.spread) / 12.0,
            Action::Throw(it) => {
                -short(it.speed)
                    - strays(it.spread) / 8.0
                    - (it.speed - 2.0 * self.range).max(0.0) / 80.0
            }
            Action::Trap(it) => it.cushion * 2.0 - 1.5,
            Action::Knock(it) => {
                let direction = it.direction * sidedness(each, view.foot);
                let natural = view.me.body.facing.turned(direction).forward().dot(self.way);
                let pace = it.carry + it.speed / 40.0;
                3.0 * (natural - 1.0)
                    + pace * (1.0 - 2.0 * self.pressure * it.speed * it.carry / 12.0)
            }
            Action::Tackle(it) => f32::from(u8::from(it.keeps)) * 0.4 + each.form.lunge / 40.0,
            Action::Slide(it) => it.slide_speed / 60.0,
            Action::Block(it) => it.width / 2.0,
            Action::Dive(it) => it.power / 2.0,
            Action::Catch(it) => {
                if self.arriving * 0.85 <= it.hold_speed {
                    2.0
                } else {
                    -1.0
                }
            }
            _ => 0.0,
        }
    }
}
