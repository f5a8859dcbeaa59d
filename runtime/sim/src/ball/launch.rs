//! Works out how to send a ball so that it arrives where a player means it to.
//!
//! Drag and spin leave no closed form in the air, so each solver tries a launch through the real
//! flight and corrects it by the miss.

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_playbook::TICK_RATE;
use setpiece_playbook::limits::MAX_SPIN;

use super::BallPhysics;
use crate::geometry::turn_right;
use crate::{Ball, DT, flat};

const MAX_TRIALS: usize = 8;
const MAX_TRIAL_TICKS: u32 = 10 * TICK_RATE;
/// A miss, in studs, that is not worth another trial.
const NEAR_ENOUGH: f32 = 0.05;

/// A ball about to be played.
#[derive(Clone, Copy)]
pub(crate) struct LaunchSolver<'a> {
    pub physics: &'a BallPhysics,
    pub from: Vec3,
    /// The share of this tick that is left, which the ball travels before any force acts on it.
    pub lead: f32,
    /// The way to play it when the target is straight above or below.
    pub facing: Vec3,
}

/// A velocity and a spin.
pub(crate) type Launch = (Vec3, Vec3);

impl LaunchSolver<'_> {
    /// The direction along the ground to a target, and its distance.
    pub fn bearing(&self, target: Vec3) -> (Vec3, f32) {
        let offset = flat(target - self.from);
        (offset.normalize_or(self.facing), offset.length())
    }

    /// Flies a launch, with no ground, to where `left` falls to zero. Gives the place and the time.
    fn trial(&self, (velocity, spin): Launch, left: impl Fn(&Ball) -> f32) -> (Vec3, f32) {
        let mut ball = Ball { position: self.from, velocity, spin, ..Ball::default() };
        let (mut span, mut ticks) = (self.lead, 0.0);
        for _ in 0..MAX_TRIAL_TICKS {
            let before = left(&ball);
            ball.position += ball.velocity * (span * DT);
            ticks += span;
            let after = left(&ball);
            if after <= 0.0 {
                let back = span * if before > 0.0 { after / (after - before) } else { 1.0 };
                return (ball.position - ball.velocity * (back * DT), (ticks - back) * DT);
            }
            self.physics.through_air(&mut ball);
            span = 1.0;
        }
        (ball.position, ticks * DT)
    }

    /// Where and when a launch comes down to `height`, or tops out if it never gets that high.
    fn descent(&self, launch: Launch, height: f32) -> (Vec3, f32) {
        self.trial(
            launch,
            |ball| if ball.velocity.y > 0.0 { 1.0 } else { ball.position.y - height },
        )
    }

    /// The flatter of the two flights through `target` at a fixed speed and spin, or the steepest
    /// that `max_lift` allows if neither gets there.
    pub fn through(&self, target: Vec3, speed: f32, spin: Vec3, max_lift: f32) -> Launch {
        /// How far under the target a trial is given up.
        const SHORT: f32 = 40.0;
        let (along, distance) = self.bearing(target);
        let (right, distance) = (along.cross(Vec3::Y), distance.max(1.0));
        let height = target.y.max(self.physics.radius);
        let steepest = libm::tanf(max_lift.to_radians());
        let (mut slope, mut wide) =
            (((height - self.from.y) / distance).clamp(-2.0, steepest), 0.0);
        let launch = |slope: f32, wide: f32| {
            ((turn_right(along, wide) + Vec3::Y * slope).normalize() * speed, spin)
        };
        for _ in 0..MAX_TRIALS {
            let (end, _) = self.trial(launch(slope, wide), |ball| {
                (distance - (ball.position - self.from).dot(along))
                    .min(ball.position.y - height.min(self.from.y) + SHORT)
            });
            let aside = (end - self.from).dot(right);
            let raised = (slope + (height - end.y) / distance).clamp(-2.0, steepest);
            if aside.abs().max((raised - slope).abs() * distance) < NEAR_ENOUGH {
                break;
            }
            (slope, wide) = (raised, (wide - aside / distance).clamp(-1.0, 1.0));
        }
        launch(slope, wide)
    }

    /// The spin that makes a ball which sets out `bend` degrees to the right come back to `target`.
    pub fn swerve(&self, target: Vec3, speed: f32, bend: f32) -> Vec3 {
        let rules = &self.physics.rules;
        if rules.magnus == 0.0 {
            return Vec3::ZERO;
        }
        // An arc turns through twice the angle that it starts at, in the time that drag allows.
        let (distance, drag) = (self.bearing(target).1.max(1.0), rules.drag.max(1e-5));
        let seconds = libm::expm1f((drag * distance).min(10.0)) / (drag * speed.max(1.0));
        Vec3::Y
            * (2.0 * bend.to_radians() / (rules.magnus * seconds))
                .clamp(-MAX_SPIN * TAU, MAX_SPIN * TAU)
    }

    /// The flight at a fixed lift that comes down on `target`, or as near as `max_speed` allows.
    pub fn arc(&self, target: Vec3, lift: f32, max_speed: f32, backspin: f32) -> Launch {
        let (along, distance) = self.bearing(target);
        let (sin, cos) = libm::sincosf(lift.to_radians());
        let launch = |speed: f32| {
            ((along * cos + Vec3::Y * sin) * speed, along.cross(Vec3::Y) * (backspin * TAU))
        };
        let height = target.y.max(self.physics.radius);
        // Range goes with the square of speed in a vacuum, and with a lower power under drag, so
        // these corrections close in from one side.
        let mut speed = (distance * self.physics.rules.gravity / (2.0 * sin * cos).max(0.1))
            .sqrt()
            .min(max_speed);
        for _ in 0..MAX_TRIALS {
            let range = (self.descent(launch(speed), height).0 - self.from).dot(along).max(0.01);
            let next = (speed * (distance / range).sqrt().min(2.0)).min(max_speed);
            if (range - distance).abs() < NEAR_ENOUGH || next == speed {
                break;
            }
            speed = next;
        }
        launch(speed)
    }

    /// The flight that rises by `rise` and lands where `spot` will be after that many seconds.
    pub fn loft(&self, rise: f32, spot: impl Fn(f32) -> Vec3) -> Launch {
        let mut velocity = Vec3::Y * (2.0 * self.physics.rules.gravity * rise).sqrt();
        for _ in 0..MAX_TRIALS {
            let (landing, seconds) = self.descent((velocity, Vec3::ZERO), self.physics.radius);
            let miss = flat(spot(seconds) - landing);
            if miss.length() < NEAR_ENOUGH {
                break;
            }
            velocity += (miss / seconds.max(DT)).clamp_length_max(50.0);
        }
        (velocity, Vec3::ZERO)
    }

    /// The speed at which to roll a ball so that it has `arrival` left after `distance`, within
    /// `max_speed`, and the seconds that it takes to get there or to stop.
    pub fn roll(&self, distance: f32, arrival: f32, max_speed: f32) -> (f32, f32) {
        // With dv/dt = -(friction + drag v²), the sum friction + drag v² decays as e^(-2 drag x).
        let friction = f64::from(self.physics.rules.rolling_friction);
        let drag = f64::from(self.physics.rules.drag).max(1e-7);
        let back_by = |speed: f64, distance: f64| {
            let sum = (friction + drag * speed * speed) * libm::exp(2.0 * drag * distance);
            ((sum - friction) / drag).max(0.0).sqrt()
        };
        let start = back_by(arrival.into(), distance.into()).min(max_speed.into());
        let end = back_by(start, -f64::from(distance));
        let phase = |speed: f64| libm::atan(speed * (drag / friction).sqrt());
        (start as f32, ((phase(start) - phase(end)) / (drag * friction).sqrt()) as f32)
    }
}
