//! Arrays with a lane for each player, worked on in loops that do not branch.
//!
//! The compiler turns such a loop into vector instructions. Each lane still gets the same IEEE
//! operations in the same order, so the bits do not depend on whether it does.

/// The lanes in a vector register.
pub const WIDTH: usize = 4;

/// The value of each lane. Unlike `array::from_fn`, it is always inlined.
#[inline(always)]
pub fn each<const N: usize>(value: impl Fn(usize) -> f32) -> [f32; N] {
    let mut values = [0.0; N];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// A bit for each of the first `N` lanes of which `holds` is true.
#[inline(always)]
pub fn bits_where<const N: usize>(holds: impl Fn(usize) -> bool) -> u32 {
    const { assert!(N <= 30) };
    // Powers of two would be turned into shifts, which are not vectorised. Three times each is.
    let mut tripled = 0;
    for lane in 0..N {
        tripled += if holds(lane) { 3 << lane } else { 0 };
    }
    tripled / 3
}

/// The positions of a number's set bits.
#[inline]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// `value` if it is below `most`, and otherwise `most`. Unlike `f32::min`, it is one instruction.
#[inline(always)]
pub fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// `value` if it is above `least`, and otherwise `least`.
#[inline(always)]
pub fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// The least of the values and `bound`, none of which may be negative. A NaN is passed over.
#[inline(always)]
pub fn least<const N: usize>(values: &[f32; N], bound: f32) -> f32 {
    const { assert!(N.is_multiple_of(WIDTH)) };
    let mut lows = [bound; WIDTH];
    for register in values.as_chunks::<WIDTH>().0 {
        lows = each(|lane| at_most(register[lane], lows[lane]));
    }
    // Such floats are in the same order as their bits, and only integers are compared across lanes.
    let low = lows.iter().map(|low| low.to_bits().cast_signed()).min().unwrap_or_default();
    f32::from_bits(low.cast_unsigned())
}

/// The first lane with the least value, and that value, if it is below `bound`. See [`least`].
#[inline(always)]
pub fn first_least<const N: usize>(values: &[f32; N], bound: f32) -> Option<(usize, f32)> {
    /// Inlined, its search would be moved behind the test of `bound` and not be vectorised.
    #[inline(never)]
    fn lanes_of_least<const N: usize>(values: &[f32; N], bound: f32) -> (u32, f32) {
        let low = least(values, bound);
        (bits_where::<N>(|lane| values[lane] == low), low)
    }
    let (lanes, low) = lanes_of_least(values, bound);
    (low < bound).then_some((lanes.trailing_zeros() as usize, low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_has_its_own_bit() {
        for bits in [0, 1, 0x15a5_a5a5, (1 << 30) - 1] {
            assert_eq!(bits_where::<30>(|lane| bits >> lane & 1 == 1), bits);
            assert_eq!(set_bits(bits).map(|lane| 1 << lane).sum::<u32>(), bits);
        }
    }

    #[test]
    fn the_first_of_equals_wins_and_only_below_the_bound() {
        let values = [f32::NAN, 9.0, f32::INFINITY, 2.0, 2.0, 7.0, 3.0, f32::NAN];
        assert_eq!(first_least(&values, f32::INFINITY), Some((3, 2.0)));
        assert_eq!(first_least(&values, 2.0), None);
        assert_eq!(least(&values, 1.0), 1.0);
    }
}
