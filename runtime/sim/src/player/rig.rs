//! The six joints, each on a critically damped spring.

use std::f32::consts::PI;

use setpiece_playbook::{Hertz, Named, Part, TICK_RATE};

use crate::quantization::{WireGrid, within};

/// Each part's two angles, in radians, in the order of [`Part`].
pub(crate) type Angles = [[f32; 2]; Part::COUNT];

pub(crate) const REST: Angles = [[0.0; 2]; Part::COUNT];

/// The same pose with left and right swapped.
pub(crate) fn mirror(angles: Angles) -> Angles {
    std::array::from_fn(|at| {
        let (part, other) = (Part::ALL[at], Part::ALL[at].mirrored());
        let [forward, sideways] = angles[other.index()];
        // A limb's spread is outward on either side, but a tilt is to the right.
        [forward, if part == other { -sideways } else { sideways }]
    })
}

/// One tick of x″ = −ω²x − 2ωx′, from its exact solution x = (x₀ + (v₀ + ωx₀)t)·e^(−ωt).
///
/// Being exact, it is stable at any frequency.
#[derive(Clone, Copy)]
pub(crate) struct Spring([[f32; 2]; 2]);

impl Spring {
    pub fn new(frequency: Hertz) -> Self {
        let (omega, step) = (frequency.angular(), 1.0 / f64::from(TICK_RATE));
        let rows = [[1.0 + omega * step, step], [-omega * omega * step, 1.0 - omega * step]];
        Self(rows.map(|row| row.map(|term| (term * libm::exp(-omega * step)) as f32)))
    }

    fn step(&self, offset: f32, speed: f32) -> [f32; 2] {
        self.0.map(|row| row[0] * offset + row[1] * speed)
    }
}

/// A position among a game's springs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpringId(pub u16);

/// How a player's six parts are bent, and how fast that is changing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rig {
    pub(crate) angles: Angles,
    pub(crate) speeds: Angles,
    /// The last move's spring, which also brings the limbs back.
    pub(crate) spring: SpringId,
    pub(crate) moving: bool,
}

impl Default for Rig {
    fn default() -> Self {
        Self { angles: REST, speeds: REST, spring: SpringId::default(), moving: false }
    }
}

impl Rig {
    /// A part's two angles, in radians, as a pose key gives them in degrees.
    pub fn angles(&self, part: Part) -> [f32; 2] {
        self.angles[part.index()]
    }

    /// Bends a part, for showing a pose that is not the simulation's.
    #[doc(hidden)]
    pub fn bend(&mut self, part: Part, angles: [f32; 2]) {
        self.angles[part.index()] = angles;
        self.moving |= angles != [0.0; 2];
    }

    /// Whether every joint is straight and still.
    #[doc(hidden)]
    pub fn is_at_rest(&self) -> bool {
        !self.moving
    }

    /// The pose of lying down, on whichever side the body is already leaning to.
    pub(crate) fn lying(&self) -> &'static Angles {
        const fn leaning(lean: f32) -> Angles {
            let mut targets = REST;
            targets[Part::Torso as usize][0] = lean;
            targets
        }
        if self.angles(Part::Torso)[0] < 0.0 {
            &const { leaning(-1.5) }
        } else {
            &const { leaning(1.5) }
        }
    }

    /// Pulls the joints toward `targets`, or to rest if there are none.
    #[inline]
    pub(crate) fn step(&mut self, spring: &Spring, targets: Option<&Angles>) {
        match targets {
            Some(targets) => _ = self.pull(spring, targets),
            None => {
                if self.moving && self.pull(spring, &REST) {
                    *self = Self::default();
                }
            }
        }
    }

    /// Says whether the joints have come to rest. Inlined, that costs nothing where it is not asked.
    #[inline(always)]
    fn pull(&mut self, &spring: &Spring, &pulls: &Angles) -> bool {
        const SETTLED_ANGLE: f32 = 0.004;
        const SETTLED_SPEED: f32 = 0.1;
        // Nothing in this loop branches, so it runs several joints at a time.
        let mut unsettled = 0;
        let joints = self.angles.as_flattened_mut().iter_mut().zip(self.speeds.as_flattened_mut());
        for ((angle, speed), &target) in joints.zip(pulls.as_flattened()) {
            let [offset, rate] = spring.step(*angle - target, *speed);
            // A soft spring that takes over from a stiff one would overshoot by whole turns.
            let bent = within(target + offset, PI);
            let rate = WireGrid::JOINT_SPEED.round(if bent.abs() < PI { rate } else { 0.0 });
            let bent = WireGrid::JOINT_ANGLE.snap(bent);
            // A very soft spring's last pull is less than a step of the grid, so it sticks.
            let stuck = (bent == *angle) & (rate == *speed);
            unsettled |=
                u32::from(!(stuck | (bent.abs() < SETTLED_ANGLE) & (rate.abs() < SETTLED_SPEED)));
            (*angle, *speed) = (bent, rate);
        }
        self.moving = true;
        unsettled == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREQUENCIES: [f64; 6] = [0.1, 1.0, 4.0, 8.0, 15.0, 30.0];

    #[test]
    fn the_spring_matches_its_analytic_solution() {
        for hertz in FREQUENCIES.map(Hertz::new) {
            let (spring, omega) = (Spring::new(hertz), hertz.angular());
            for (offset, speed) in [(1.0, 0.0), (-2.0, 3.0), (0.0, -5.0)] {
                let mut now = [offset as f32, speed as f32];
                for tick in 1..=600 {
                    now = spring.step(now[0], now[1]);
                    let time = f64::from(tick) / 60.0;
                    let exact =
                        (offset + (speed + omega * offset) * time) * libm::exp(-omega * time);
                    assert!((f64::from(now[0]) - exact).abs() < 1e-4, "{hertz:?}, tick {tick}");
                }
            }
        }
    }

    #[test]
    fn limbs_come_to_rest_whichever_spring_takes_over() {
        for first in FREQUENCIES {
            for second in FREQUENCIES {
                let mut rig = Rig::default();
                for _ in 0..2 {
                    rig.step(&Spring::new(Hertz::new(first)), Some(&[[PI, -PI]; Part::COUNT]));
                }
                assert!(!rig.is_at_rest());
                let spring = Spring::new(Hertz::new(second));
                for _ in 0..(120.0 / second) as u32 + 10 {
                    rig.step(&spring, None);
                }
                assert_eq!(rig, Rig::default(), "{first} Hz, then {second} Hz");
            }
        }
    }
}
