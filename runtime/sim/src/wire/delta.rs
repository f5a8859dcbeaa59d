//! A state as its difference from a baseline that the reader already holds.
//!
//! Every guess is made with whole numbers, so a reader needs none of the simulation. A full state
//! is the difference from a blank one.
//!
//! A field is sent to everyone in [`shared`], or only to its player in [`own`]. Each names the
//! other's fields with `_` and never uses `..`, so a new field does not compile until it is sent.

use glam::Vec3;
use setpiece_playbook::{MoveId, Ticks};

use super::state::{cooldowns, current_move, length, possession, presses, selections};
use super::{Coded, Coder, Wire, WireError};
use crate::player::Cooldown;
use crate::quantization::WireGrid;
use crate::{Ball, Body, MAX_BALLS, MoveState, Player, Record, Running, State};

/// The most ticks that a guess looks ahead.
const MAX_GUESS_TICKS: u32 = 64;
/// The longest prefix of a number, which keeps every number within 31 bits.
const MAX_PREFIX: u32 = 24;

impl Body {
    /// This body as other players are sent it: exact while it stands, and otherwise rounded.
    pub(crate) fn as_seen(&self) -> Self {
        let velocity = WireGrid::SEEN_VELOCITY.round3(self.velocity);
        let position = position_grid(velocity).round3(self.position);
        Self { position, velocity, facing: self.facing }
    }
}

fn position_grid(velocity: Vec3) -> WireGrid {
    if velocity == Vec3::ZERO { WireGrid::BODY_POSITION } else { WireGrid::SEEN_POSITION }
}

/// Codes a number in exponential Golomb code: the smaller it is, the fewer its bits.
fn exp_golomb(coder: &mut impl Coder, value: &mut u32, order: u32) -> Coded {
    let shifted = value.saturating_add(1 << order);
    let mut width = order;
    loop {
        let mut wider = width < shifted.ilog2();
        coder.flag(&mut wider)?;
        if !wider {
            break;
        } else if width - order == MAX_PREFIX {
            return Err(WireError::Invalid("number"));
        }
        width += 1;
    }
    let mut low = shifted & ((1 << width) - 1);
    coder.bits(&mut low, width)?;
    *value = (1 << width | low) - (1 << order);
    Ok(())
}

/// Codes a whole number by how far it is from a guess.
fn residual(coder: &mut impl Coder, value: &mut i32, guess: i32, order: u32) -> Coded {
    let error = value.wrapping_sub(guess);
    let mut zigzag = (error << 1 ^ error >> 31).cast_unsigned();
    exp_golomb(coder, &mut zigzag, order)?;
    *value = guess.wrapping_add((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
    Ok(())
}

/// Codes whether a value differs from a guess, and then the value if it does.
fn if_changed<T: Clone + PartialEq, C: Coder>(
    coder: &mut C,
    value: &mut T,
    guess: &T,
    code: impl FnOnce(&mut T, &mut C) -> Coded,
) -> Coded {
    let mut differs = value != guess;
    coder.flag(&mut differs)?;
    if differs {
        return code(value, coder);
    }
    value.clone_from(guess);
    Ok(())
}

impl WireGrid {
    /// The whole steps at or below each part of a vector.
    fn whole_steps(self, value: Vec3) -> [i32; 3] {
        value.to_array().map(|axis| libm::floorf(axis * self.steps) as i32)
    }

    /// Codes a vector near a guess, with a height of zero unless it is `is_airborne`.
    fn residual(
        self,
        coder: &mut impl Coder,
        value: &mut Vec3,
        guess: [i32; 3],
        order: u32,
        is_airborne: bool,
    ) -> Coded {
        let mut steps = self.whole_steps(*value);
        for axis in 0..3 {
            if axis == 1 && !is_airborne {
                steps[axis] = 0;
                continue;
            }
            residual(coder, &mut steps[axis], guess[axis], order)?;
            if steps[axis].unsigned_abs() >= 1 << (self.bits - 1) {
                return Err(WireError::Invalid("vector"));
            }
        }
        *value = Vec3::from_array(steps.map(|steps| steps as f32 / self.steps));
        Ok(())
    }

    /// Where something gets to in `ticks`, at the mean of two velocities on the grid of `speeds`.
    fn extrapolate(self, from: Vec3, speeds: Self, velocities: [Vec3; 2], ticks: u32) -> [i32; 3] {
        let (from, [first, last]) =
            (self.whole_steps(from), velocities.map(|each| speeds.whole_steps(each)));
        let (times, over) = (i64::from(ticks) * self.steps as i64, 120 * speeds.steps as i64);
        std::array::from_fn(|axis| {
            let way = i64::from(first[axis] + last[axis]) * times;
            from[axis] + (way + over / 2).div_euclid(over) as i32
        })
    }
}

/// Codes what everyone sees. Moving bodies are left as [`Body::as_seen`] gives them.
pub(super) fn shared(state: &mut State, base: &State, coder: &mut impl Coder) -> Coded {
    let State { tick, score, phase, referee, players, balls, routine_state } = state;
    let mut elapsed = tick.0.wrapping_sub(base.tick.0);
    exp_golomb(coder, &mut elapsed, 2)?;
    *tick = Ticks(base.tick.0.saturating_add(elapsed));
    let ticks = elapsed.min(MAX_GUESS_TICKS);

    if_changed(coder, score, &base.score, |score, coder| {
        score.iter_mut().try_for_each(|goals| coder.number(goals, u16::BITS))
    })?;
    if_changed(coder, phase, &base.phase, Wire::code)?;
    if_changed(coder, referee, &base.referee, Wire::code)?;
    if_changed(coder, routine_state, &base.routine_state, Wire::code)?;
    length(coder, balls, MAX_BALLS.ilog2() + 1, Ball::default())?;
    for (at, each) in balls.iter_mut().enumerate() {
        ball(each, base.balls.get(at).unwrap_or(&Ball::default()), ticks, coder)?;
    }
    players.iter_mut().zip(base.players.iter()).try_for_each(|(each, was)| {
        let Player { body: now, rig: _, moves, duty, record } = each;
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
        let aged = |running: Running| Running { age: running.age + ticks as u16, ..running };
        let still_prone = was.moves.prone.saturating_sub(ticks as u16);
        let guess = (was.duty, was.record.booked, was.moves.current.map(aged), still_prone);
        let mut doing = (*duty, *booked, *current, *prone);
        if_changed(coder, &mut doing, &guess, |(duty, booked, current, prone), coder| {
            duty.code(coder)?;
            coder.flag(booked)?;
            current_move(current, prone, coder)
        })?;
        (*duty, *booked, *current, *prone) = doing;

        let was = was.body.as_seen();
        *now = now.as_seen();
        if_changed(coder, now, &was, |now, coder| body(now, &was, ticks, coder))
    })
}

fn body(body: &mut Body, was: &Body, ticks: u32, coder: &mut impl Coder) -> Coded {
    let Body { position, velocity, facing } = body;
    let mut is_airborne = position.y != 0.0 || velocity.y != 0.0;
    coder.flag(&mut is_airborne)?;
    if_changed(coder, facing, &was.facing, |facing, coder| {
        let mut turn = was.facing.steps_to(*facing);
        residual(coder, &mut turn, 0, 3)?;
        *facing = was.facing.stepped(turn);
        Ok(())
    })?;
    let speeds = WireGrid::SEEN_VELOCITY;
    if_changed(coder, velocity, &was.velocity, |velocity, coder| {
        speeds.residual(coder, velocity, speeds.whole_steps(was.velocity), 2, is_airborne)
    })?;
    let places = position_grid(*velocity);
    let guess = places.extrapolate(was.position, speeds, [was.velocity, *velocity], ticks);
    places.residual(coder, position, guess, (*velocity != was.velocity).into(), is_airborne)
}

fn ball(ball: &mut Ball, was: &Ball, ticks: u32, coder: &mut impl Coder) -> Coded {
    let Ball {
        position,
        velocity,
        spin,
        owner: _,
        held: _,
        toucher: _,
        played: _,
        timer: _,
        clearing: _,
        in_goal: _,
    } = ball;
    let (places, speeds, spins) =
        (WireGrid::BALL_POSITION, WireGrid::BALL_VELOCITY, WireGrid::BALL_SPIN);
    if_changed(coder, velocity, &was.velocity, |velocity, coder| {
        speeds.residual(coder, velocity, speeds.whole_steps(was.velocity), 6, true)
    })?;
    let guess = places.extrapolate(was.position, speeds, [was.velocity, *velocity], ticks);
    if_changed(coder, position, &was.position, |position, coder| {
        places.residual(coder, position, guess, 4, true)
    })?;
    if_changed(coder, spin, &was.spin, |spin, coder| {
        spins.residual(coder, spin, spins.whole_steps(was.spin), 3, true)
    })?;
    let moved = Ball { position: *position, velocity: *velocity, spin: *spin, ..*was };
    if_changed(coder, ball, &moved, possession)
}

/// Codes the rest of one player, `elapsed` ticks after `was`. The shared part must have gone first.
pub(super) fn own(
    player: &mut Player,
    was: &Player,
    elapsed: u32,
    coder: &mut impl Coder,
) -> Coded {
    let Player { body, rig, moves, duty: _, record } = player;
    let MoveState { equipped, foot, aim, held, pressed, cooldowns: cooling, current: _, prone: _ } =
        moves;

    let seen = body.as_seen();
    if_changed(coder, body, &seen, |Body { position, velocity, facing: _ }, coder| {
        let (places, speeds) = (WireGrid::BODY_POSITION, WireGrid::BODY_VELOCITY);
        let mut is_airborne = position.y != 0.0 || velocity.y != 0.0;
        coder.flag(&mut is_airborne)?;
        speeds.residual(coder, velocity, speeds.whole_steps(seen.velocity), 4, is_airborne)?;
        places.residual(coder, position, places.whole_steps(seen.position), 2, is_airborne)
    })?;

    let mut chosen = (*equipped, *foot, *aim);
    let guess = (was.moves.equipped, was.moves.foot, was.moves.aim);
    if_changed(coder, &mut chosen, &guess, |(set, foot, aim), coder| {
        selections(set, foot, aim, coder)
    })?;
    (*equipped, *foot, *aim) = chosen;
    presses(held, pressed, coder)?;

    let cooled = |&Cooldown { id, left }: &Cooldown| -> Option<(MoveId, u16)> {
        Some((id, left.checked_sub(elapsed.try_into().ok()?).filter(|&left| left > 0)?))
    };
    let guess = was.moves.cooldowns.iter().filter_map(cooled);
    let guess = guess.map(|(id, left)| Cooldown { id, left }).collect();
    if_changed(coder, cooling, &guess, cooldowns)?;
    if_changed(coder, record, &was.record, Wire::code)?;
    rig.code(coder)
}
