//! Time and frequency, held as integers so that equal values are equal bytes.

/// Simulation steps in a second.
pub const TICK_RATE: u32 = 60;

/// The length of a stud, the unit of every distance.
pub const METRES_PER_STUD: f64 = 0.28;

const MILLION: f64 = 1e6;

/// A number of simulation steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticks(pub u32);

impl Ticks {
    /// The nearest whole number of ticks.
    pub fn from_seconds(seconds: f32) -> Self {
        Micros::from_seconds(f64::from(seconds)).ticks()
    }

    /// This many ticks, in seconds.
    pub fn seconds(self) -> f32 {
        self.0 as f32 / TICK_RATE as f32
    }

    /// A share or multiple of this span, to the nearest tick with halves rounding up.
    pub fn times(self, share: f32) -> Self {
        // Shares are exact in millionths. As floats, 0.35 of 10 ticks would fall short of the half.
        let millionths = (f64::from(share) * MILLION + 0.5) as u64;
        Self(
            (u64::from(self.0).saturating_mul(millionths).saturating_add(500_000) / 1_000_000)
                as u32,
        )
    }
}

/// A span of time in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Micros(pub u32);

impl Micros {
    /// One tick, to the nearest microsecond.
    pub const TICK: Self = Self(16_667);

    /// The nearest whole number of microseconds.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * MILLION).round() as u32)
    }

    /// This span in seconds.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / MILLION
    }

    /// The nearest whole number of ticks, halves rounding up.
    pub fn ticks(self) -> Ticks {
        // 3.5 ticks is 58,333⅓ µs and is held as 58,333. The extra half microsecond keeps it a half.
        let rate = u64::from(TICK_RATE);
        Ticks(((u64::from(self.0) * rate + rate / 2 + 500_000) / 1_000_000) as u32)
    }
}

/// A frequency, held in millionths of a hertz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hertz(pub(crate) u32);

impl Hertz {
    /// The nearest frequency that a playbook can hold.
    pub fn new(hertz: f64) -> Self {
        Self((hertz * MILLION).round() as u32)
    }

    /// In cycles a second.
    pub fn get(self) -> f64 {
        f64::from(self.0) / MILLION
    }

    /// In radians a second: ω = 2πf.
    pub fn angular(self) -> f64 {
        std::f64::consts::TAU * self.get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_tick_rounds_up_and_just_under_rounds_down() {
        for whole in 0..36_000 {
            let half = Micros::from_seconds((f64::from(whole) + 0.5) / 60.0);
            assert_eq!(half.ticks(), Ticks(whole + 1));
            assert_eq!(Micros(half.0 - 1).ticks(), Ticks(whole));
        }
    }

    #[test]
    fn a_share_that_lands_on_a_half_rounds_up() {
        assert_eq!(Ticks(10).times(0.35), Ticks(4));
        assert_eq!(Ticks(10).times(0.349), Ticks(3));
        assert_eq!(Ticks(21).times(2.0), Ticks(42));
    }
}
