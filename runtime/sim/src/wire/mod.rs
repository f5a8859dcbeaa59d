//! The bit-packed form of inputs, events and state. It is shared with the network crates and is not
//! a stable interface.
//!
//! Each type describes its fields once, to a [`Coder`]. That one description writes it, reads it
//! and hashes it, so the three cannot disagree.
#![deny(unused_variables, reason = "a field that is named and not coded would never be sent")]

mod bits;
mod delta;
mod messages;
mod referee;
mod snapshot;
mod state;

use glam::Vec3;

pub use bits::{BitReader, BitWriter};

use crate::quantization::WireGrid;

/// Why bytes are not what they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WireError {
    /// They end too soon.
    #[error("the message ends in the middle of a value")]
    Truncated,
    /// The named value is not one that it can be.
    #[error("the message has an impossible {0}")]
    Invalid(&'static str),
}

/// The result of coding a value.
pub type Coded = Result<(), WireError>;

/// Something that goes through a value's fields: a writer reads them, and a reader sets them.
pub trait Coder: Sized {
    /// Codes the low `count` bits of a number, for a `count` of up to 32.
    fn bits(&mut self, value: &mut u32, count: u32) -> Coded;

    /// Codes one bit.
    fn flag(&mut self, value: &mut bool) -> Coded {
        self.choice(value, &[false, true], "flag")
    }

    /// Codes a number that fits in `count` bits.
    fn number<T: Copy + Into<u32> + TryFrom<u32>>(&mut self, value: &mut T, count: u32) -> Coded {
        let mut bits = (*value).into();
        self.bits(&mut bits, count)?;
        *value = T::try_from(bits).map_err(|_| WireError::Invalid("number"))?;
        Ok(())
    }

    /// Codes a number that fits in `count` bits with its sign.
    fn signed(&mut self, value: &mut i32, count: u32) -> Coded {
        let mut bits = value.cast_unsigned();
        self.bits(&mut bits, count)?;
        *value = (bits << (32 - count)).cast_signed() >> (32 - count);
        Ok(())
    }

    /// Codes one of a list of values, in as few bits as the list needs.
    fn choice<T: Copy + PartialEq>(
        &mut self,
        value: &mut T,
        all: &[T],
        name: &'static str,
    ) -> Coded {
        let mut at = all.iter().position(|each| each == value).unwrap_or(0) as u32;
        self.bits(&mut at, all.len().next_power_of_two().ilog2())?;
        *value = *all.get(at as usize).ok_or(WireError::Invalid(name))?;
        Ok(())
    }

    /// Codes a number that is usually zero, and that is newer than the hashes in input logs.
    fn later_number(&mut self, value: &mut u16, count: u32) -> Coded {
        let mut some = Some(*value).filter(|&value| value > 0);
        self.optional(&mut some, 0, |value, coder| coder.number(value, count))?;
        *value = some.unwrap_or(0);
        Ok(())
    }

    /// Codes whether there is a value, then the value. A reader starts it from `blank`.
    fn optional<T>(
        &mut self,
        value: &mut Option<T>,
        blank: T,
        code: impl FnOnce(&mut T, &mut Self) -> Coded,
    ) -> Coded {
        let mut present = value.is_some();
        self.flag(&mut present)?;
        if !present {
            *value = None;
            return Ok(());
        }
        code(value.get_or_insert(blank), self)
    }
}

/// A value with a wire form.
pub trait Wire {
    /// Takes `coder` through this value's fields.
    fn code(&mut self, coder: &mut impl Coder) -> Coded;
}

/// Codes which variant an enum is. A reader sets `value` to that variant's entry in `blanks`, whose
/// fields are then coded.
fn variant<T: Copy>(
    coder: &mut impl Coder,
    value: &mut T,
    blanks: &[T],
    name: &'static str,
) -> Coded {
    let was = blanks
        .iter()
        .position(|blank| std::mem::discriminant(blank) == std::mem::discriminant(value));
    debug_assert!(was.is_some(), "a variant of {name} is missing from its list of blanks");
    let mut at = was.unwrap_or(0) as u32;
    coder.bits(&mut at, blanks.len().next_power_of_two().ilog2())?;
    if was != Some(at as usize) {
        *value = *blanks.get(at as usize).ok_or(WireError::Invalid(name))?;
    }
    Ok(())
}

impl WireGrid {
    /// Codes a value on this grid. Zero, which is common, takes one bit.
    fn code(self, coder: &mut impl Coder, value: &mut f32) -> Coded {
        let mut steps = Some((*value * self.steps) as i32).filter(|&steps| steps != 0);
        coder.optional(&mut steps, 0, |steps, coder| coder.signed(steps, self.bits))?;
        *value = steps.unwrap_or(0) as f32 / self.steps;
        Ok(())
    }

    fn code3(self, coder: &mut impl Coder, value: &mut Vec3) -> Coded {
        value.as_mut().iter_mut().try_for_each(|axis| self.code(coder, axis))
    }
}
