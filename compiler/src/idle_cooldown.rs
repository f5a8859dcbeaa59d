//! Finds the cooldowns that cannot bite: those after which a player can still do what the move does.

use setpiece_playbook::kinds::{KindRole, KnownDiveHeight, KnownDiveSide};
use setpiece_playbook::settings::Value;
use setpiece_playbook::{
    Action, CategoryId, Condition, Face, Kind, Move, Part, Playbook, Set, Ticks,
};

use crate::resolved::{Resolved, ResolvedMove};

/// Two touches that send the ball within this many degrees of each other do the same job.
const SAME_WAY: f32 = 45.0;
/// So do two whose lifts are within this many degrees.
const SAME_LIFT: f32 = 15.0;
/// So do two whose speeds, or heights, are within this factor.
const SAME_SIZE: f32 = 1.5;

/// Why a move's cooldown cannot bite.
#[derive(Clone, Copy, Debug)]
pub(crate) enum IdleCooldown<'a> {
    /// The move, with any time on the ground after it, takes at least as long.
    WithinMove,
    /// The same, for a dive that a brake can cut short.
    WithinUnlessBraked,
    /// Its category's shared cooldown is longer.
    WithinShared,
    /// This other move does the same job, and does not wait for this one's cooldown.
    StandIn(&'a ResolvedMove),
}

/// A move's times, and what it is for.
#[derive(Clone, Debug)]
pub(crate) struct CooldownFacts {
    category: CategoryId,
    own: Ticks,
    shared: Ticks,
    /// From its start until the player is free.
    busy: Ticks,
    brakes: bool,
    job: MoveJob,
}

/// What one move must have in common with another to be pressed in its place.
#[derive(Clone, Debug)]
struct MoveJob {
    kind: Kind,
    conditions: Set<Condition>,
    /// The parts that it arms, on either side, and so the heights at which it meets a ball.
    limbs: Set<Part>,
    jumps: bool,
    faces_away: bool,
    mirrors: bool,
    /// A dive's side and height, unless it leaves that to the aim.
    dive: [Option<u8>; 2],
    /// Where it sends the ball, in degrees to the right.
    direction: f32,
    /// How steeply it sends the ball, in degrees.
    lift: f32,
    /// How fast or how high it sends the ball.
    size: f32,
    /// The share of a sprint that it lets the player go at, if that is more than all of it.
    burst: f32,
    lunge: f32,
}

impl MoveJob {
    fn of(each: &Move) -> Self {
        // A challenge is for winning the ball, wherever that sends it.
        let is_challenge = each.kind().role() == KindRole::Challenge;
        let entries = if is_challenge { Vec::new() } else { each.action.table().entries() };
        let number = |name| {
            entries.iter().find_map(|(key, value)| match value {
                Value::Number(number) if key.name == name => Some(*number),
                _ => None,
            })
        };
        let dive = if let Action::Dive(dive) = &each.action {
            let is_aimed = matches!(dive.side.known(), KnownDiveSide::Aim);
            let side = (!is_aimed).then_some(dive.side as u8);
            let is_aimed = matches!(dive.height.known(), KnownDiveHeight::Aim);
            [side, (!is_aimed).then_some(dive.height as u8)]
        } else {
            [None; 2]
        };
        let limbs = each.form.limbs;
        Self {
            kind: each.kind(),
            conditions: each.conditions(),
            limbs: limbs.iter().fold(limbs, |set, part| set.with(part.mirrored())),
            jumps: each.form.jump > 0.0,
            faces_away: each.form.face == Face::Away,
            mirrors: each.form.mirror,
            dive,
            direction: number("direction").unwrap_or(0.0),
            lift: number("lift").unwrap_or(0.0),
            size: number("speed").or_else(|| number("height")).unwrap_or(0.0),
            burst: each.form.mobility.max(1.0),
            lunge: each.form.lunge,
        }
    }

    /// Whether this can start wherever `other` can, and does about the same.
    fn covers(&self, other: &Self) -> bool {
        let goes = |direction: f32| {
            let apart = (direction - other.direction).abs();
            apart.min(360.0 - apart) <= SAME_WAY
        };
        (self.kind, self.jumps, self.faces_away) == (other.kind, other.jumps, other.faces_away)
            && other.conditions.includes(self.conditions)
            && self.limbs.includes(other.limbs)
            && self.dive.iter().zip(other.dive).all(|(own, its)| own.is_none() || *own == its)
            && (goes(self.direction) || self.mirrors && goes(-self.direction))
            && (self.lift - other.lift).abs() <= SAME_LIFT
            && self.size.max(other.size) <= self.size.min(other.size) * SAME_SIZE
            && self.burst >= other.burst
            && self.lunge * SAME_SIZE >= other.lunge
    }
}

impl CooldownFacts {
    pub fn of(playbook: &Playbook, each: &Move) -> Self {
        let duration = each.timing.duration.ticks();
        let prone = if let Action::Acrobatic(it) = &each.action { it.prone } else { 0.0 };
        Self {
            category: each.listed_in,
            own: each.timing.cooldown.ticks(),
            shared: playbook[each.listed_in].shared_cooldown.ticks(),
            busy: Ticks(duration.0 + duration.times(prone).0),
            brakes: matches!(&each.action, Action::Dive(dive) if dive.brake),
            job: MoveJob::of(each),
        }
    }
}

impl Resolved {
    /// Why the cooldown of one of these moves cannot bite, if it cannot.
    pub(crate) fn idle_cooldown(&self, of: &ResolvedMove) -> Option<IdleCooldown<'_>> {
        let facts = of.cooldown.as_ref()?;
        if facts.own.max(facts.shared) <= facts.busy {
            return Some(match facts.brakes {
                true => IdleCooldown::WithinUnlessBraked,
                false => IdleCooldown::WithinMove,
            });
        }
        if facts.own < facts.shared {
            return Some(IdleCooldown::WithinShared);
        }
        let stands_in = |other: &CooldownFacts| {
            let is_held = other.category == facts.category && facts.shared >= facts.own;
            !is_held && other.job.covers(&facts.job)
        };
        let mut others = self.moves.values().filter(|other| !std::ptr::eq(*other, of));
        others
            .find(|other| other.cooldown.as_ref().is_some_and(stands_in))
            .map(IdleCooldown::StandIn)
    }
}

impl IdleCooldown<'_> {
    /// The reason in words, for any of these but a stand-in's name.
    pub fn reason(self) -> &'static str {
        match self {
            Self::WithinMove => "it is over by the end of the move",
            Self::WithinUnlessBraked => "it is over by the end of the move, unless that is braked",
            Self::WithinShared => "its category's shared_cooldown is longer",
            Self::StandIn(_) => "another move stands in, until that is used too",
        }
    }

    /// The reason as JSON gives it.
    pub fn code(self) -> &'static str {
        match self {
            Self::WithinMove | Self::WithinUnlessBraked => "within_move",
            Self::WithinShared => "within_shared_cooldown",
            Self::StandIn(_) => "stand_in",
        }
    }
}
