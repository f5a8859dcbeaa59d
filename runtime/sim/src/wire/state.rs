//! The fields of a state: all of them in order for its hash, and in groups for snapshots.
//!
//! Every struct is taken apart by name with no `..`, here and in `delta.rs` and `snapshot.rs`, so a
//! new field does not compile until each has dealt with it.

use arrayvec::ArrayVec;
use setpiece_playbook::{Category, MoveId, MovesetId};

use super::bits::StateHasher;
use super::messages::PLAYER_BITS;
use super::{Coded, Coder, Wire, WireError};
use crate::player::{Cooldown, MAX_COOLDOWNS, OVERHOLD, Press};
use crate::quantization::WireGrid;
use crate::training::RoutineState;
use crate::{
    Aim, Ball, Body, Foot, Heading, MAX_BALLS, MoveState, Play, Player, PlayerId, Record, Rig,
    Running, State,
};

/// Bits for a spring. Each move can have one of its own, besides the categories'.
const SPRING_BITS: u32 = 13;
const _: () = assert!(Category::COUNT + setpiece_playbook::limits::MAX_MOVES <= 1 << SPRING_BITS);
/// Bits for the ticks of a move, which lasts up to ten seconds.
const AGE_BITS: u32 = 10;
/// Bits for the ticks of a pause or a charge. The longest is ten times the longest move, plus
/// the time that a full charge can be held.
const WAIT_BITS: u32 = 13;
const _: () = assert!(600 < 1 << AGE_BITS && 10 * 600 + OVERHOLD < 1 << WAIT_BITS);

impl State {
    /// A hash of everything in the state, which is the same on every machine.
    pub fn hash(&self) -> u64 {
        let (mut state, mut hasher) = (self.clone(), StateHasher::default());
        let coded = shared(&mut state, &mut hasher).and_then(|()| {
            state.players.iter_mut().try_for_each(|player| private(player, &mut hasher))
        });
        debug_assert!(coded.is_ok() && state == *self, "the wire form lost part of the state");
        hasher.0
    }
}

/// Codes a count of ticks that is usually zero.
pub(super) fn tick_count(coder: &mut impl Coder, ticks: &mut u16) -> Coded {
    let mut some = Some(*ticks).filter(|&ticks| ticks > 0);
    coder.optional(&mut some, 0, |ticks, coder| coder.number(ticks, WAIT_BITS))?;
    *ticks = some.unwrap_or(0);
    Ok(())
}

/// Codes how long a list is, and makes it that long.
pub(super) fn length<T: Clone, const MAX: usize>(
    coder: &mut impl Coder,
    list: &mut ArrayVec<T, MAX>,
    bits: u32,
    blank: T,
) -> Coded {
    let mut count = list.len() as u32;
    coder.bits(&mut count, bits)?;
    if count as usize > MAX {
        return Err(WireError::Invalid("count"));
    }
    list.truncate(count as usize);
    list.extend(std::iter::repeat_n(blank, count as usize - list.len()));
    Ok(())
}

/// Everything but what [`private`] codes.
pub(super) fn shared(state: &mut State, coder: &mut impl Coder) -> Coded {
    let State { tick, score, phase, referee, players, balls, routine_state } = state;
    // Only training changes it, so it is left out of a match's hash.
    if *routine_state != Default::default() {
        routine_state.code(coder)?;
    }
    coder.bits(&mut tick.0, u32::BITS)?;
    score.iter_mut().try_for_each(|goals| coder.number(goals, u16::BITS))?;
    phase.code(coder)?;
    referee.code(coder)?;
    length(coder, balls, MAX_BALLS.ilog2() + 1, Ball::default())?;
    balls.iter_mut().try_for_each(|ball| ball.code(coder))?;
    length(coder, players, PLAYER_BITS, Player::default())?;
    players.iter_mut().try_for_each(|Player { body, rig: _, moves, duty, record }| {
        let MoveState {
            current,
            prone,
            equipped: _,
            foot: _,
            aim: _,
            held: _,
            pressed: _,
            cooldowns: _,
        } = moves;
        let Record { booked, fouls: _, recent: _ } = record;
        duty.code(coder)?;
        coder.flag(booked)?;
        body.code(coder)?;
        current_move(current, prone, coder)
    })
}

/// What only a player's own prediction needs.
pub(super) fn private(player: &mut Player, coder: &mut impl Coder) -> Coded {
    let Player { body: _, rig, moves, duty: _, record } = player;
    let MoveState { equipped, foot, aim, held, pressed, cooldowns: cooling, current: _, prone: _ } =
        moves;
    selections(equipped, foot, aim, coder)?;
    presses(held, pressed, coder)?;
    cooldowns(cooling, coder)?;
    record.code(coder)?;
    rig.code(coder)
}

pub(super) fn current_move(
    current: &mut Option<Running>,
    prone: &mut u16,
    coder: &mut impl Coder,
) -> Coded {
    coder.optional(current, Running::new(MoveId(0), Heading(0), false), Wire::code)?;
    tick_count(coder, prone)
}

pub(super) fn selections(
    equipped: &mut MovesetId,
    foot: &mut Foot,
    aim: &mut Aim,
    coder: &mut impl Coder,
) -> Coded {
    equipped.code(coder)?;
    foot.code(coder)?;
    aim.code(coder)
}

pub(super) fn presses(
    held: &mut Option<MoveId>,
    pressed: &mut Option<Press>,
    coder: &mut impl Coder,
) -> Coded {
    coder.optional(held, MoveId(0), Wire::code)?;
    coder.optional(pressed, Press { id: MoveId(0), left: 0 }, |Press { id, left }, coder| {
        id.code(coder).and_then(|()| coder.number(left, u8::BITS))
    })
}

pub(super) fn cooldowns(
    list: &mut ArrayVec<Cooldown, MAX_COOLDOWNS>,
    coder: &mut impl Coder,
) -> Coded {
    length(coder, list, MAX_COOLDOWNS.ilog2() + 1, Cooldown { id: MoveId(0), left: 0 })?;
    list.iter_mut().try_for_each(|Cooldown { id, left }| {
        id.code(coder).and_then(|()| coder.number(left, u16::BITS))
    })
}

/// All of a ball but its motion.
pub(super) fn possession(ball: &mut Ball, coder: &mut impl Coder) -> Coded {
    let Ball {
        position: _,
        velocity: _,
        spin: _,
        owner,
        held,
        toucher,
        played,
        timer,
        clearing,
        in_goal,
    } = ball;
    [held, in_goal].into_iter().try_for_each(|flag| coder.flag(flag))?;
    [owner, toucher]
        .into_iter()
        .try_for_each(|player| coder.optional(player, PlayerId(0), Wire::code))?;
    coder.optional(played, Play::default(), Wire::code)?;
    tick_count(coder, timer)?;
    coder.number(clearing, 4)
}

impl Wire for Ball {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        // `possession` names every other field.
        WireGrid::BALL_POSITION.code3(coder, &mut self.position)?;
        WireGrid::BALL_VELOCITY.code3(coder, &mut self.velocity)?;
        WireGrid::BALL_SPIN.code3(coder, &mut self.spin)?;
        possession(self, coder)
    }
}

impl Wire for Body {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { position, velocity, facing } = self;
        WireGrid::BODY_POSITION.code3(coder, position)?;
        WireGrid::BODY_VELOCITY.code3(coder, velocity)?;
        facing.code(coder)
    }
}

impl Wire for Running {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { id, age, charge, mirrored, heading, charging, spent, landed, late } = self;
        id.code(coder)?;
        coder.number(age, AGE_BITS)?;
        tick_count(coder, charge)?;
        heading.code(coder)?;
        let mut marks = *spent | u8::from(*late) << 4;
        coder.number(&mut marks, 5)?;
        (*spent, *late) = (marks & 15, marks > 15);
        [mirrored, charging, landed].into_iter().try_for_each(|flag| coder.flag(flag))
    }
}

impl Wire for Rig {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { angles, speeds, spring, moving } = self;
        coder.flag(moving)?;
        if !*moving {
            *self = Self::default();
            return Ok(());
        }
        let [mut low, mut high] = [spring.0 % 8, spring.0 / 8];
        coder.number(&mut low, 3)?;
        coder.later_number(&mut high, SPRING_BITS - 3)?;
        spring.0 = high * 8 + low;
        angles
            .as_flattened_mut()
            .iter_mut()
            .try_for_each(|angle| WireGrid::JOINT_ANGLE.code(coder, angle))?;
        speeds
            .as_flattened_mut()
            .iter_mut()
            .try_for_each(|speed| WireGrid::JOINT_SPEED.code(coder, speed))
    }
}

impl Wire for RoutineState {
    fn code(&mut self, coder: &mut impl Coder) -> Coded {
        let Self { keepers, hits } = self;
        for place in keepers {
            let mut steps = (*place).into();
            coder.signed(&mut steps, i16::BITS)?;
            *place = steps as i16;
        }
        coder.number(hits, u16::BITS)
    }
}
