//! One description of every key a designer can set: its name, meaning, unit, range and default.
//!
//! The source reader, the schemas, the binary format and the exports all walk these tables, so
//! they cannot disagree. This module is shared with the compiler and is not a stable interface.

use std::fmt;

use crate::limits::{MAX_BALL_SPEED, MAX_BODY_SPEED, MAX_ROWS, MAX_SPIN};
use crate::{Chord, Named, Set};

/// What a number measures, and so what a bare number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Plain,
    Time,
    Frequency,
    Length,
    Speed,
    Acceleration,
    Angle,
    TurnRate,
}

impl Unit {
    /// How a bare number of this unit would be spelt out.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Time => "s",
            Self::Frequency => "Hz",
            Self::Length => "studs",
            Self::Speed => "studs/s",
            Self::Acceleration => "studs/s^2",
            Self::Angle => "deg",
            Self::TurnRate => "deg/s",
        }
    }

    /// `value` with this unit's symbol.
    pub fn show(self, value: f64) -> String {
        let number = if value.abs() < 1e12 { value.to_string() } else { format!("{value:e}") };
        if self == Self::Plain { number } else { format!("{number} {}", self.symbol()) }
    }
}

/// The values a number may take, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
}

impl Range {
    pub const fn new(unit: Unit, min: f64, max: f64) -> Self {
        Self { unit, min, max }
    }

    pub fn holds(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// As [`Self::holds`], for a value that has been narrowed for storage.
    pub(crate) fn holds_stored(self, value: f32) -> bool {
        (self.min as f32..=self.max as f32).contains(&value)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.unit.show(self.max))
    }
}

/// The type of a key's value.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Number(Range),
    Flag,
    Choice(&'static [&'static str]),
    Set(&'static [&'static str]),
    Chord,
    /// A joint's two angles, each within [`JOINT`].
    Angles,
    /// Up to [`MAX_ROWS`] tables with these keys.
    Rows(&'static [KeySpec]),
}

pub const JOINT: Range = Range::new(Unit::Angle, -180.0, 180.0);

pub(crate) const fn number(unit: Unit, min: f64, max: f64) -> Shape {
    Shape::Number(Range::new(unit, min, max))
}

pub(crate) const SHARE: Shape = number(Unit::Plain, 0.0, 1.0);
pub(crate) const BEARING: Shape = Shape::Number(JOINT);
pub(crate) const BALL_SPEED: Shape = number(Unit::Speed, 0.0, MAX_BALL_SPEED as f64);
pub(crate) const BODY_SPEED: Shape = number(Unit::Speed, 0.0, MAX_BODY_SPEED as f64);
pub(crate) const SPIN: Shape = number(Unit::Frequency, 0.0, MAX_SPIN as f64);
pub(crate) const SPREAD: Shape = number(Unit::Angle, 0.0, 45.0);

// A row count is stored in one byte.
const _: () = assert!(MAX_ROWS <= u8::MAX as usize);

/// A key of a table: its name, its description and the type of its value.
#[derive(Debug)]
pub struct KeySpec {
    pub name: &'static str,
    pub(crate) doc: &'static str,
    pub shape: Shape,
}

impl KeySpec {
    /// What the key does, for a designer.
    pub fn about(&self) -> &'static str {
        self.doc.trim_start()
    }
}

/// The value of a key, in the variant that its [`Shape`] names.
#[derive(Clone, Debug)]
pub enum Value {
    Number(f32),
    Flag(bool),
    Choice(u8),
    Set(u16),
    Chord(Chord),
    Angles([f32; 2]),
    Rows(Vec<Entries>),
}

/// Keys with their values.
pub type Entries = Vec<(&'static KeySpec, Value)>;

/// A struct whose fields are a designer's keys.
pub trait KeyTable {
    fn keys(&self) -> &'static [KeySpec];

    /// Every key that has a value, in the order of [`Self::keys`].
    fn entries(&self) -> Entries;

    /// Sets one of this table's keys to a value of that key's shape.
    fn set(&mut self, key: &KeySpec, value: Value);
}

/// A field type's conversion to and from [`Value`].
pub(crate) trait Field: Sized {
    fn to_value(&self) -> Option<Value>;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($ty:ty => $variant:ident),*) => {$(
        impl Field for $ty {
            fn to_value(&self) -> Option<Value> {
                Some(Value::$variant(*self))
            }
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    )*};
}

plain_fields!(f32 => Number, bool => Flag, Chord => Chord, [f32; 2] => Angles);

impl<T: Field> Field for Option<T> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref()?.to_value()
    }
    fn from_value(value: Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }
}

impl<T: Named> Field for T {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Choice(self.index() as u8))
    }
    fn from_value(value: Value) -> Option<Self> {
        let Value::Choice(index) = value else { return None };
        T::ALL.get(usize::from(index)).copied()
    }
}

impl<T: Named> Field for Set<T> {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Set(self.bits))
    }
    fn from_value(value: Value) -> Option<Self> {
        let Value::Set(bits) = value else { return None };
        Some(Self::from_bits(bits))
    }
}

impl<T: KeyTable + Default> Field for Vec<T> {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Rows(self.iter().map(KeyTable::entries).collect()))
    }
    fn from_value(value: Value) -> Option<Self> {
        let Value::Rows(rows) = value else { return None };
        let fill = |entries: Entries| {
            let mut row = T::default();
            entries.into_iter().for_each(|(key, value)| row.set(key, value));
            row
        };
        Some(rows.into_iter().map(fill).collect())
    }
}

/// Declares structs that are [`KeyTable`]s. Each field is `name: type = default, shape;`, and its doc
/// comment is what a designer reads in the schema.
macro_rules! tables {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident {$(
            $(#[doc = $doc:literal])+
            $field:ident: $ty:ty = $default:expr, $shape:expr;
        )+}
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $doc])+
            pub $field: $ty,
        )+}

        impl $name {
            pub(crate) const KEYS: &'static [$crate::settings::KeySpec] = &[$(
                $crate::settings::KeySpec { name: stringify!($field), doc: concat!($($doc),+), shape: $shape },
            )+];
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        impl $crate::settings::KeyTable for $name {
            fn keys(&self) -> &'static [$crate::settings::KeySpec] {
                Self::KEYS
            }

            fn entries(&self) -> $crate::settings::Entries {
                let values = [$($crate::settings::Field::to_value(&self.$field)),+];
                let mut entries = Vec::with_capacity(values.len());
                entries.extend(Self::KEYS.iter().zip(values).filter_map(|(key, value)| Some((key, value?))));
                entries
            }

            fn set(&mut self, key: &$crate::settings::KeySpec, value: $crate::settings::Value) {
                match key.name {
                    $(stringify!($field) => {
                        if let Some(value) = $crate::settings::Field::from_value(value) {
                            self.$field = value;
                        }
                    })+
                    _ => {}
                }
            }
        }
    )+};
}

/// Declares enums that are [`Named`]. Each variant is `Variant = "spelling",`.
macro_rules! names {
    // A list that later releases add to. It gets a twin that Setpiece's own crates can match in full.
    (
        $(#[$meta:meta])*
        pub enum $name:ident, known as $known:ident {$(
            $(#[doc = $doc:literal])+
            $variant:ident = $text:literal,
        )+}
    ) => {
        names! {
            $(#[$meta])*
            #[non_exhaustive]
            pub enum $name {$($(#[doc = $doc])+ $variant = $text,)+}
        }

        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $known { $($variant,)+ }

        impl $name {
            /// The same value, for a `match` that must stop compiling when the list grows.
            #[doc(hidden)]
            #[inline]
            pub fn known(self) -> $known {
                match self { $(Self::$variant => $known::$variant,)+ }
            }
        }
    };
    ($(
        $(#[$meta:meta])*
        pub enum $name:ident {$(
            $(#[doc = $doc:literal])+
            $variant:ident = $text:literal,
        )+}
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {$(
            $(#[doc = $doc])+
            $variant,
        )+}

        impl $crate::Named for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$($text),+];

            fn index(self) -> usize {
                self as usize
            }

            fn about(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim_start()),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Named::name(*self))
            }
        }
    )+};
}
