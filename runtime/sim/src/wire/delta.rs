//! A state as its difference from a baseline that the reader already holds.
//!
//! Every guess is made with whole numbers, so a reader needs none of the simulation. A full state
//! is the difference from a blank one.

use glam::Vec3;
use setpiece_playbook::{MoveId, Ticks};

use super::state::{action, choices, cooldowns, length, possession, presses};
use super::{Coded, Coder, Wire, WireError};
use crate::grid::Grid;
use crate::player::Cooldown;
use crate::{Ball, Body, MAX_BALLS, Player, Running, State};

/// The most ticks that a guess looks ahead.
const HORIZON: u32 = 64;
/// The longest prefix of a number, which keeps every number within 31 bits.
const MAX_PREFIX: u32 = 24;

impl Body {
    /// This body as other players are sent it: exact while it stands, and otherwise rounded.
    pub(crate) fn as_seen(&self) -> Self {
        let velocity = Grid::SEEN_VELOCITY.round3(self.velocity);
        let position = position_grid(velocity).round3(self.position);
        Self { position, velocity, facing: self.facing }
    }
}

fn position_grid(velocity: Vec3) -> Grid {
    if velocity == Vec3::ZERO { Grid::BODY_POSITION } else { Grid::SEEN_POSITION }
}

/// Codes a number in exponential Golomb code: the smaller it is, the fewer its bits.
fn small(coder: &mut impl Coder, value: &mut u32, order: u32) -> Coded {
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
fn near(coder: &mut impl Coder, value: &mut i32, guess: i32, order: u32) -> Coded {
    let error = value.wrapping_sub(guess);
    let mut zigzag = (error << 1 ^ error >> 31).cast_unsigned();
    small(coder, &mut zigzag, order)?;
    *value = guess.wrapping_add((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
    Ok(())
}

/// Codes whether a value differs from a guess, and then the value if it does.
fn changed<T: Clone + PartialEq, C: Coder>(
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

impl Grid {
    /// The whole steps at or below each part of a vector.
    fn whole(self, value: Vec3) -> [i32; 3] {
        value.to_array().map(|axis| libm::floorf(axis * self.steps) as i32)
    }

    /// Codes a vector near a guess, with a height of zero unless it is `aloft`.
    fn near(
        self,
        coder: &mut impl Coder,
        value: &mut Vec3,
        guess: [i32; 3],
        order: u32,
        aloft: bool,
    ) -> Coded {
        let mut steps = self.whole(*value);
        for axis in 0..3 {
            if axis == 1 && !aloft {
                steps[axis] = 0;
                continue;
            }
            near(coder, &mut steps[axis], guess[axis], order)?;
            if steps[axis].unsigned_abs() >= 1 << (self.bits - 1) {
                return Err(WireError::Invalid("vector"));
            }
        }
        *value = Vec3::from_array(steps.map(|steps| steps as f32 / self.steps));
        Ok(())
    }

    /// Where something gets to in `ticks`, at the mean of two velocities on the grid of `speeds`.
    fn onward(self, from: Vec3, speeds: Self, velocities: [Vec3; 2], ticks: u32) -> [i32; 3] {
        let (from, [first, last]) = (self.whole(from), velocities.map(|each| speeds.whole(each)));
        let (times, over) = (i64::from(ticks) * self.steps as i64, 120 * speeds.steps as i64);
        std::array::from_fn(|axis| {
            let way = i64::from(first[axis] + last[axis]) * times;
            from[axis] + (way + over / 2).div_euclid(over) as i32
        })
    }
}

/// Codes what everyone sees. Moving bodies are left as [`Body::as_seen`] gives them.
pub(super) fn shared(state: &mut State, base: &State, coder: &mut impl Coder) -> Coded {
    let State { tick, score, phase, referee, players, balls, drill } = state;
    let mut elapsed = tick.0.wrapping_sub(base.tick.0);
    small(coder, &mut elapsed, 2)?;
    *tick = Ticks(base.tick.0.saturating_add(elapsed));
    let ticks = elapsed.min(HORIZON);

    changed(coder, score, &base.score, |score, coder| {
        score.iter_mut().try_for_each(|goals| coder.number(goals, u16::BITS))
    })?;
    changed(coder, phase, &base.phase, Wire::code)?;
    changed(coder, referee, &base.referee, Wire::code)?;
    changed(coder, drill, &base.drill, Wire::code)?;
    length(coder, balls, MAX_BALLS.ilog2() + 1, Ball::default())?;
    for (at, each) in balls.iter_mut().enumerate() {
        ball(each, base.balls.get(at).unwrap_or(&Ball::default()), ticks, coder)?;
    }
    players.iter_mut().zip(&base.players).try_for_each(|(each, was)| {
        let Player { body: now, rig: _, moves, duty, record } = each;
        let aged = |running: Running| Running { age: running.age + ticks as u16, ..running };
        let prone = was.moves.prone.saturating_sub(ticks as u16);
        let guess = (was.duty, was.record.booked, was.moves.current.map(aged), prone);
        let mut doing = (*duty, record.booked, moves.current, moves.prone);
        changed(coder, &mut doing, &guess, |(duty, booked, current, prone), coder| {
            duty.code(coder)?;
            coder.flag(booked)?;
            action(current, prone, coder)
        })?;
        (*duty, record.booked, moves.current, moves.prone) = doing;

        let was = was.body.as_seen();
        *now = now.as_seen();
        changed(coder, now, &was, |now, coder| body(now, &was, ticks, coder))
    })
}

fn body(body: &mut Body, was: &Body, ticks: u32, coder: &mut impl Coder) -> Coded {
    let Body { position, velocity, facing } = body;
    let mut aloft = position.y != 0.0 || velocity.y != 0.0;
    coder.flag(&mut aloft)?;
    changed(coder, facing, &was.facing, |facing, coder| {
        let mut turn = was.facing.steps_to(*facing);
        near(coder, &mut turn, 0, 3)?;
        *facing = was.facing.stepped(turn);
        Ok(())
    })?;
    let speeds = Grid::SEEN_VELOCITY;
    changed(coder, velocity, &was.velocity, |velocity, coder| {
        speeds.near(coder, velocity, speeds.whole(was.velocity), 2, aloft)
    })?;
    let places = position_grid(*velocity);
    let guess = places.onward(was.position, speeds, [was.velocity, *velocity], ticks);
    places.near(coder, position, guess, (*velocity != was.velocity).into(), aloft)
}

fn ball(ball: &mut Ball, was: &Ball, ticks: u32, coder: &mut impl Coder) -> Coded {
    let (places, speeds, spins) = (Grid::BALL_POSITION, Grid::BALL_VELOCITY, Grid::BALL_SPIN);
    changed(coder, &mut ball.velocity, &was.velocity, |velocity, coder| {
        speeds.near(coder, velocity, speeds.whole(was.velocity), 6, true)
    })?;
    let guess = places.onward(was.position, speeds, [was.velocity, ball.velocity], ticks);
    changed(coder, &mut ball.position, &was.position, |position, coder| {
        places.near(coder, position, guess, 4, true)
    })?;
    changed(coder, &mut ball.spin, &was.spin, |spin, coder| {
        spins.near(coder, spin, spins.whole(was.spin), 3, true)
    })?;
    let Ball { position, velocity, spin, .. } = *ball;
    changed(coder, ball, &Ball { position, velocity, spin, ..*was }, possession)
}

/// Codes the rest of one player, `elapsed` ticks after `was`. The shared part must have gone first.
pub(super) fn own(
    player: &mut Player,
    was: &Player,
    elapsed: u32,
    coder: &mut impl Coder,
) -> Coded {
    let seen = player.body.as_seen();
    changed(coder, &mut player.body, &seen, |Body { position, velocity, .. }, coder| {
        let (places, speeds) = (Grid::BODY_POSITION, Grid::BODY_VELOCITY);
        let mut aloft = position.y != 0.0 || velocity.y != 0.0;
        coder.flag(&mut aloft)?;
        speeds.near(coder, velocity, speeds.whole(seen.velocity), 4, aloft)?;
        places.near(coder, position, places.whole(seen.position), 2, aloft)
    })?;

    let moves = &mut player.moves;
    let mut chosen = (moves.equipped, moves.foot, moves.aim);
    let guess = (was.moves.equipped, was.moves.foot, was.moves.aim);
    changed(coder, &mut chosen, &guess, |(set, foot, aim), coder| choices(set, foot, aim, coder))?;
    (moves.equipped, moves.foot, moves.aim) = chosen;
    presses(&mut moves.held, &mut moves.pressed, coder)?;

    let cooled = |&Cooldown { id, left }: &Cooldown| -> Option<(MoveId, u16)> {
        Some((id, left.checked_sub(elapsed.try_into().ok()?).filter(|&left| left > 0)?))
    };
    let guess = was.moves.cooldowns.iter().filter_map(cooled);
    let guess = guess.map(|(id, left)| Cooldown { id, left }).collect();
    changed(coder, &mut moves.cooldowns, &guess, cooldowns)?;
    changed(coder, &mut player.record, &was.record, Wire::code)?;
    player.rig.code(coder)
}
