//! All that bots know of each kind: what it is used for, and how it is played.
//!
//! A new kind does not compile until each of the three tables here has it.

use std::ops::Range;

use setpiece_playbook::kinds::{KnownAction, KnownDiveSide};
use setpiece_playbook::{Kind, Move, Named};

use crate::intent::BallAction;

macro_rules! kinds_by_action {
    ($($action:ident => [$($kind:ident),*],)+) => {
        /// The kinds that do an action, the most suitable first.
        pub(super) fn kinds_for(action: BallAction) -> &'static [Kind] {
            match action { $(BallAction::$action => &[$(Kind::$kind),*],)+ }
        }

        const _: () = assert!(
            has_every_kind(&[$(&[$(Kind::$kind),*]),+]),
            "bots would never use a kind: add it to an action in `kinds_by_action!`",
        );
    };
}

kinds_by_action! {
    Shoot => [Shot, Curl],
    ShootHighBall => [Volley, Header, Shot, Trap],
    ShootAcrobatically => [Acrobatic, Volley, Header, Trap],
    ShootFromRange => [],
    GroundPass => [Pass],
    LongBall => [Lob],
    Cross => [Lob, Curl],
    FlickOn => [Header, Trap, Pass],
    Throw => [Throw],
    Control => [Trap, Knock],
    Dribble => [Knock],
    TakeOn => [Skill, Flick, Knock],
    Feint => [Feint, Knock],
    Tackle => [Tackle],
    SlideTackle => [Tackle, Slide],
    Block => [Block],
    ClearHighBall => [Header, Volley, Lob],
    Save => [Catch, Dive],
    Spread => [Catch, Block],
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
#[derive(Clone, Copy, Debug)]
pub(super) enum Approach {
    /// Toward the ball.
    ToBall,
    /// The ball goes this many degrees to the right of the way that the player sets out, and not to
    /// the aim. So the first tick sets that direction, and the rest go toward the ball.
    SetOut(f32),
    /// Not at all.
    Still,
}

/// What a move does to the ball, in the parts that one measurement of it cannot show.
#[derive(Clone, Copy, Debug)]
pub(super) enum BallEffect {
    /// Hits it at the aim, with `tap` of its speed if it is not charged, and with `redirect` of the
    /// arriving ball's.
    Strike { tap: f32, redirect: f32 },
    /// Rolls it to a team-mate, `ahead` of them and of `lead` of their run, at up to `speed` and
    /// to arrive at `arrival`.
    Roll { speed: f32, arrival: f32, ahead: f32, lead: f32 },
    /// Sends it in an arc to the aim.
    Arc,
    /// Takes off this share of its speed.
    Cushion(f32),
    /// Pushes it at `speed`, and `carry` of the player's own.
    Push { speed: f32, carry: f32 },
    /// Takes it past an opponent along a set path.
    Trick,
    /// Takes it from an opponent, and `keeps` it or does not.
    Win { keeps: bool },
    /// Holds it, if it is no faster than this.
    Hold(f32),
    /// Stops it, or never touches it.
    Other,
}

/// What a move's kind means for how a bot plays it, or plays against it.
#[derive(Clone, Debug)]
pub(crate) struct KindTraits {
    pub(super) effect: BallEffect,
    /// The most degrees by which the ball strays.
    pub(super) spread: f32,
    /// The heights of ball that it can meet, before its hitbox is added. Without any, they follow
    /// from its limbs.
    pub(super) heights: Option<Range<f32>>,
    /// 1 if it always goes to the right, -1 if to the left, and else 0.
    pub(super) side: f32,
    /// Whether it leads a team-mate by itself, and so is aimed at where they are.
    pub(super) finds_receiver: bool,
    /// Whether it can be ended in mid-air.
    pub(super) can_brake: bool,
    pub(super) approach: Approach,
    /// Whether a defender who sees its wind-up blocks in advance.
    pub is_worth_blocking: bool,
}

impl KindTraits {
    const fn plain(effect: BallEffect, spread: f32) -> Self {
        Self {
            effect,
            spread,
            heights: None,
            side: 0.0,
            finds_receiver: false,
            can_brake: false,
            approach: Approach::ToBall,
            is_worth_blocking: false,
        }
    }

    pub(super) fn of(each: &Move) -> Self {
        let strike =
            |tap, redirect, spread| Self::plain(BallEffect::Strike { tap, redirect }, spread);
        let kick = |traits| Self { is_worth_blocking: true, ..traits };
        let aloft = |heights, traits| Self { heights: Some(heights), ..traits };
        let running = |approach, effect| Self { approach, ..Self::plain(effect, 0.0) };
        match each.action.known() {
            KnownAction::Shot(it) => {
                kick(strike(if it.charge > 0.0 { it.tap_power } else { 1.0 }, 0.0, it.spread))
            }
            KnownAction::Curl(it) => kick(strike(1.0, 0.0, it.spread)),
            KnownAction::Volley(it) => aloft(0.8..4.0, strike(1.0, it.redirect, it.spread)),
            KnownAction::Acrobatic(it) => aloft(3.5..10.0, strike(1.0, 0.0, it.spread)),
            KnownAction::Header(it) => {
                let lowest = if each.form.lunge > 0.0 { 2.0 } else { 4.0 };
                let highest = (6.0 + it.leap.max(each.form.jump) * 0.3).max(7.0);
                aloft(lowest..highest, strike(1.0, it.redirect, it.spread))
            }
            KnownAction::Pass(it) => {
                let (speed, arrival, ahead, lead) = (it.speed, it.arrival_speed, it.ahead, it.lead);
                let traits =
                    Self::plain(BallEffect::Roll { speed, arrival, ahead, lead }, it.spread);
                Self { finds_receiver: it.cone >= 5.0 && it.lead > 0.0, ..traits }
            }
            KnownAction::Lob(it) => kick(Self::plain(BallEffect::Arc, it.spread)),
            KnownAction::Throw(it) => {
                Self { spread: it.spread, ..running(Approach::Still, BallEffect::Arc) }
            }
            KnownAction::Trap(it) => Self::plain(BallEffect::Cushion(it.cushion), 0.0),
            KnownAction::Knock(it) => running(
                Approach::SetOut(it.direction),
                BallEffect::Push { speed: it.speed, carry: it.carry },
            ),
            KnownAction::Flick(_) | KnownAction::Skill(_) => {
                running(Approach::SetOut(0.0), BallEffect::Trick)
            }
            KnownAction::Feint(_) => Self::plain(BallEffect::Other, 0.0),
            KnownAction::Tackle(it) => Self::plain(BallEffect::Win { keeps: it.keeps }, 0.0),
            KnownAction::Slide(_) => Self::plain(BallEffect::Win { keeps: false }, 0.0),
            KnownAction::Block(_) => running(Approach::Still, BallEffect::Other),
            KnownAction::Dive(it) => Self {
                side: match it.side.known() {
                    KnownDiveSide::Right => 1.0,
                    KnownDiveSide::Left => -1.0,
                    KnownDiveSide::Aim => 0.0,
                },
                can_brake: it.brake,
                ..running(Approach::Still, BallEffect::Other)
            },
            KnownAction::Catch(it) => Self::plain(BallEffect::Hold(it.hold_speed), 0.0),
        }
    }
}
