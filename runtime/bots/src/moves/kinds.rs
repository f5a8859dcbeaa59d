//! All that bots know of each kind: what it is used for, how it is played, and how it is scored.
//!
//! A new kind does not compile until each of the four tables here has it.

use std::ops::Range;

use setpiece_playbook::kinds::{KnownAction, KnownDiveSide};
use setpiece_playbook::{Kind, Move, Named};

use super::scoring::{ScoringContext, mirror_sign};
use crate::intent::BallAction;

macro_rules! kinds_by_action {
    ($($action:ident => [$($kind:ident),+],)+) => {
        /// The kinds that do an action, the most suitable first.
        pub(super) fn kinds_for(action: BallAction) -> &'static [Kind] {
            match action { $(BallAction::$action => &[$(Kind::$kind),+],)+ }
        }

        const _: () = assert!(
            has_every_kind(&[$(&[$(Kind::$kind),+]),+]),
            "bots would never use a kind: add it to an action in `kinds_by_action!`",
        );
    };
}

kinds_by_action! {
    Shoot => [Shot, Curl],
    ShootFreeKick => [Curl, Shot],
    ShootHighBall => [Volley, Header, Shot, Trap],
    ShootAcrobatically => [Acrobatic, Volley, Header, Trap],
    GroundPass => [Pass],
    LongBall => [Lob],
    Cross => [Lob, Curl],
    FlickOn => [Header, Trap],
    Throw => [Throw],
    Control => [Trap, Knock],
    Dribble => [Knock],
    TakeOn => [Skill, Flick, Knock],
    Feint => [Feint, Knock],
    Tackle => [Tackle],
    SlideTackle => [Slide, Tackle],
    Block => [Block],
    ClearHighBall => [Header, Volley],
    Save => [Catch, Dive],
    Gather => [Catch, Lob],
    KeeperKick => [Lob, Pass],
}

/// What to try, in order, when the team has no move for an action and the ball must be played.
pub(super) const FALLBACK_KINDS: &[Kind] = &[
    Kind::Knock,
    Kind::Pass,
    Kind::Shot,
    Kind::Lob,
    Kind::Curl,
    Kind::Flick,
    Kind::Skill,
    Kind::Tackle,
    Kind::Trap,
    Kind::Volley,
    Kind::Header,
    Kind::Slide,
    Kind::Acrobatic,
];

const _: () = {
    let never = &[Kind::Throw, Kind::Feint, Kind::Block, Kind::Dive, Kind::Catch];
    assert!(
        has_every_kind(&[FALLBACK_KINDS, never]),
        "add the new kind to `FALLBACK_KINDS` or `never`"
    );
};

const fn has_every_kind(mut lists: &[&[Kind]]) -> bool {
    let mut seen = 0u128;
    while let [list, other_lists @ ..] = lists {
        let mut kinds = *list;
        while let [kind, other_kinds @ ..] = kinds {
            seen |= 1 << *kind as u32;
            kinds = other_kinds;
        }
        lists = other_lists;
    }
    seen.count_ones() as usize == Kind::ALL.len()
}

/// How a bot runs during a move.
#[derive(Clone, Copy)]
pub(super) enum Approach {
    /// Toward the ball.
    ToBall,
    /// The ball goes this many degrees to the right of the way that the player sets out, and not to
    /// the aim. So the first tick sets that direction, and the rest go toward the ball.
    SetOut(f32),
    /// Not at all.
    Still,
}

/// What a move's kind means for how a bot plays it, or plays against it.
pub(crate) struct KindTraits {
    /// The heights of ball that it can meet, before its hitbox is added. Without any, they follow
    /// from its limbs.
    pub(super) heights: Option<Range<f32>>,
    /// 1 if it always goes to the right, -1 if to the left, and else 0.
    pub(super) side: f32,
    /// Whether it throws the body at about a sprint's speed, whatever its `lunge`.
    pub(super) throws_body: bool,
    /// Whether its input is held after the press, to charge it.
    pub(super) is_held: bool,
    /// Whether it can be ended in mid-air.
    pub(super) can_brake: bool,
    pub(super) approach: Approach,
    /// Whether a defender who sees its wind-up blocks in advance.
    pub is_worth_blocking: bool,
}

impl KindTraits {
    const PLAIN: Self = Self {
        heights: None,
        side: 0.0,
        throws_body: false,
        is_held: false,
        can_brake: false,
        approach: Approach::ToBall,
        is_worth_blocking: false,
    };

    /// It is inlined so that a caller who reads one field pays only for that one.
    #[inline(always)]
    pub fn of(each: &Move) -> Self {
        match each.action.known() {
            KnownAction::Shot(_) => Self { is_held: true, is_worth_blocking: true, ..Self::PLAIN },
            KnownAction::Curl(_) | KnownAction::Lob(_) => {
                Self { is_worth_blocking: true, ..Self::PLAIN }
            }
            KnownAction::Volley(_) => Self { heights: Some(0.8..4.0), ..Self::PLAIN },
            KnownAction::Acrobatic(_) => Self { heights: Some(3.5..10.0), ..Self::PLAIN },
            KnownAction::Header(_) => {
                let lowest = if each.form.lunge > 0.0 { 2.0 } else { 4.0 };
                Self { heights: Some(lowest..11.0), ..Self::PLAIN }
            }
            KnownAction::Knock(knock) => {
                Self { approach: Approach::SetOut(knock.direction), ..Self::PLAIN }
            }
            KnownAction::Flick(_) | KnownAction::Skill(_) => {
                Self { approach: Approach::SetOut(0.0), ..Self::PLAIN }
            }
            KnownAction::Throw(_) | KnownAction::Block(_) => {
                Self { approach: Approach::Still, ..Self::PLAIN }
            }
            KnownAction::Slide(_) => Self { throws_body: true, ..Self::PLAIN },
            KnownAction::Dive(dive) => Self {
                side: match dive.side.known() {
                    KnownDiveSide::Right => 1.0,
                    KnownDiveSide::Left => -1.0,
                    KnownDiveSide::Aim => 0.0,
                },
                throws_body: true,
                can_brake: dive.brake,
                approach: Approach::Still,
                ..Self::PLAIN
            },
            KnownAction::Pass(_)
            | KnownAction::Trap(_)
            | KnownAction::Feint(_)
            | KnownAction::Tackle(_)
            | KnownAction::Catch(_) => Self::PLAIN,
        }
    }
}

/// The score of what a move does to the ball.
pub(super) fn effect_score(context: &ScoringContext, each: &Move) -> f32 {
    match each.action.known() {
        KnownAction::Shot(it) => context.strike(
            it.speed * if it.charge > 0.0 { 0.3 + 0.7 * it.tap_power } else { 1.0 },
            it.spread,
        ),
        KnownAction::Curl(it) => context.strike(it.speed, it.spread),
        KnownAction::Volley(it) => {
            context.strike(it.speed + it.redirect * context.ball_speed, it.spread)
        }
        KnownAction::Header(it) => {
            context.strike(it.speed + it.redirect * context.ball_speed, it.spread) + 0.4
        }
        KnownAction::Acrobatic(it) => context.strike(it.speed, it.spread) + 0.6 - it.prone * 0.1,
        KnownAction::Pass(it) => {
            let leads =
                if context.into_space { it.ahead.min(14.0) / 10.0 } else { -it.ahead / 8.0 };
            let too_hard = (it.arrival_speed - 25.0 - context.range / 3.0).max(0.0) / 30.0;
            leads + it.arrival_speed.min(60.0) * context.range / 3000.0
                - too_hard
                - context.shortfall(it.speed * 1.2)
                - context.stray(it.spread) / 4.0
        }
        KnownAction::Lob(it) => -context.shortfall(it.speed) - context.stray(it.spread) / 12.0,
        KnownAction::Throw(it) => {
            -context.shortfall(it.speed)
                - context.stray(it.spread) / 8.0
                - (it.speed - 2.0 * context.range).max(0.0) / 80.0
        }
        KnownAction::Trap(it) => it.cushion * 2.0 - 1.5,
        KnownAction::Knock(it) => {
            let direction = it.direction * mirror_sign(each, context.foot);
            let natural = context.facing.turned(direction).forward().dot(context.way);
            let pace = it.carry + it.speed / 40.0;
            3.0 * (natural - 1.0)
                + pace * (1.0 - 2.0 * context.pressure * it.speed * it.carry / 12.0)
        }
        KnownAction::Tackle(it) => f32::from(u8::from(it.keeps)) * 0.4 + each.form.lunge / 40.0,
        KnownAction::Slide(it) => it.slide_speed / 60.0,
        KnownAction::Block(it) => it.width / 2.0,
        KnownAction::Dive(it) => it.power / 2.0,
        KnownAction::Catch(it) => {
            if context.ball_speed * 0.85 <= it.hold_speed {
                2.0
            } else {
                -1.0
            }
        }
        KnownAction::Flick(_) | KnownAction::Skill(_) | KnownAction::Feint(_) => 0.0,
    }
}
