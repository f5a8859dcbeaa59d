//! Units, and the dimensions that keep a formula from adding a time to a length.

use std::f64::consts::PI;

use setpiece_playbook::settings::Unit;
use setpiece_playbook::{METRES_PER_STUD, TICK_RATE};

/// The powers of time, length and angle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dimension([i16; 3]);

const PLAIN: Dimension = Dimension([0, 0, 0]);
pub(super) const TIME: Dimension = Dimension([1, 0, 0]);
const FREQUENCY: Dimension = Dimension([-1, 0, 0]);
const LENGTH: Dimension = Dimension([0, 1, 0]);
const SPEED: Dimension = Dimension([-1, 1, 0]);
const ACCELERATION: Dimension = Dimension([-2, 1, 0]);
const ANGLE: Dimension = Dimension([0, 0, 1]);
const TURN_RATE: Dimension = Dimension([-1, 0, 1]);

impl Dimension {
    pub fn of(unit: Unit) -> Self {
        match unit {
            Unit::Plain => PLAIN,
            Unit::Time => TIME,
            Unit::Frequency => FREQUENCY,
            Unit::Length => LENGTH,
            Unit::Speed => SPEED,
            Unit::Acceleration => ACCELERATION,
            Unit::Angle => ANGLE,
            Unit::TurnRate => TURN_RATE,
        }
    }

    /// What it measures, to follow "is" or "needs".
    pub fn noun(self) -> &'static str {
        match self {
            PLAIN => "a plain number",
            TIME => "a time",
            FREQUENCY => "a frequency",
            LENGTH => "a length",
            SPEED => "a speed",
            ACCELERATION => "an acceleration",
            ANGLE => "an angle",
            TURN_RATE => "a rate of turn",
            Dimension([2, 0, 0]) => "a time multiplied by a time",
            _ => "a mix of units",
        }
    }

    /// How to write one.
    pub fn example(self) -> &'static str {
        match self {
            TIME => r#"a time looks like "350ms", "0.35s" or "21 ticks""#,
            FREQUENCY => r#"a frequency looks like "6Hz" or "38 rad/s""#,
            LENGTH => r#"a length looks like "4 studs" or "1.1 m""#,
            SPEED => r#"a speed looks like "100 studs/s", "30 m/s" or "90 km/h""#,
            ACCELERATION => r#"an acceleration looks like "35 studs/s^2" or "9.8 m/s^2""#,
            ANGLE => r#"an angle looks like "15deg""#,
            TURN_RATE => r#"a rate of turn looks like "720 deg/s""#,
            _ => r#"a share or a multiple looks like 0.3 or "30%""#,
        }
    }
}

/// A number in seconds, studs and degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    pub(super) value: f64,
    pub(super) dimension: Dimension,
    /// Whether no unit went into it, so that it may take its key's.
    pub(super) bare: bool,
}

impl Quantity {
    pub fn new(value: f64, unit: Unit) -> Self {
        Self { value, dimension: Dimension::of(unit), bare: false }
    }

    pub(super) fn bare(value: f64) -> Self {
        Self { value, dimension: PLAIN, bare: true }
    }

    /// The same in `wanted`, if one of the two is a frequency and the other a rate of turn. A
    /// spring or a spin of 1 Hz is 2π rad/s.
    pub(super) fn as_dimension(self, wanted: Dimension) -> Self {
        match (self.dimension, wanted) {
            (TURN_RATE, FREQUENCY) => Self { value: self.value / 360.0, dimension: wanted, ..self },
            (FREQUENCY, TURN_RATE) => Self { value: self.value * 360.0, dimension: wanted, ..self },
            _ => self,
        }
    }

    pub(super) fn times(self, other: Self) -> Self {
        self.combined(other, self.value * other.value, 1)
    }

    pub(super) fn over(self, other: Self) -> Self {
        self.combined(other, self.value / other.value, -1)
    }

    fn combined(self, other: Self, value: f64, power: i16) -> Self {
        let powers = std::array::from_fn(|at| self.dimension.0[at] + power * other.dimension.0[at]);
        Self { value, dimension: Dimension(powers), bare: self.bare && other.bare }
    }
}

const METRE: f64 = 1.0 / METRES_PER_STUD;

/// Each unit's spellings in lower case, with its size.
const UNITS: &[(&[&str], f64, Dimension)] = &[
    (&["%", "percent"], 0.01, PLAIN),
    (&["s", "sec", "secs", "second", "seconds"], 1.0, TIME),
    (&["ms", "msec", "millisecond", "milliseconds"], 1e-3, TIME),
    (&["us", "µs", "μs"], 1e-6, TIME),
    (&["min", "mins", "minute", "minutes"], 60.0, TIME),
    (&["h"], 3600.0, TIME),
    (&["tick", "ticks"], 1.0 / TICK_RATE as f64, TIME),
    (&["hz", "hertz"], 1.0, FREQUENCY),
    (&["rpm"], 1.0 / 60.0, FREQUENCY),
    (&["stud", "studs"], 1.0, LENGTH),
    (&["m", "metre", "metres", "meter", "meters"], METRE, LENGTH),
    (&["cm"], METRE / 100.0, LENGTH),
    (&["km"], METRE * 1000.0, LENGTH),
    (&["yd", "yard", "yards"], METRE * 0.9144, LENGTH),
    (&["kph"], METRE / 3.6, SPEED),
    (&["mph"], METRE * 0.44704, SPEED),
    (&["deg", "°", "degree", "degrees"], 1.0, ANGLE),
    (&["rad", "radian", "radians"], 180.0 / PI, ANGLE),
];

/// The spellings that are offered for a key's numbers, the usual one first.
pub fn usual_units(unit: Unit) -> &'static [&'static str] {
    match unit {
        Unit::Plain => &["%"],
        Unit::Time => &["ms", "s", "ticks", "min"],
        Unit::Frequency => &["Hz", "rad/s", "rpm"],
        Unit::Length => &["studs", "m", "cm", "yd"],
        Unit::Speed => &["studs/s", "m/s", "km/h", "mph"],
        Unit::Acceleration => &["studs/s^2", "m/s^2"],
        Unit::Angle => &["deg", "rad"],
        Unit::TurnRate => &["deg/s", "rad/s", "rpm"],
    }
}

/// One of the unit spelt `name`, in any letter case.
pub(super) fn named(name: &str) -> Option<Quantity> {
    let spells = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let &(_, value, dimension) = UNITS.iter().find(|unit| spells(unit.0))?;
    Some(Quantity { value, dimension, bare: false })
}

/// The spelling that an unknown unit is one slip away from.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let mut spellings = UNITS.iter().flat_map(|unit| unit.0).filter(|known| known.len() > 2);
    spellings.find(|known| strsim::osa_distance(known, &name) <= 1).copied()
}
