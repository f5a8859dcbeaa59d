//! A compact copy of the parser's tree.
//!
//! Every file stays in memory until all names are known, and the parser spends a kilobyte on the
//! smallest table. Each of its trees is moved into this form and freed before the next is made.

use std::ops::Range;

use smol_str::SmolStr;
use toml::Spanned;
use toml::de::{DeInteger, DeTable, DeValue};

/// Levels that are kept. The readers look at five: moves, a move, its pose, a row and two angles.
pub(super) const MAX_DEPTH: usize = 8;

/// A table's children. It borrows nothing, so it can be kept from one analysis to the next.
pub(super) type TomlTree = Box<[TomlChild]>;

#[derive(Debug)]
pub(crate) enum TomlValue {
    Text(SmolStr),
    Number(f64),
    Switch(bool),
    Date,
    List(Box<[TomlChild]>),
    /// In the order written.
    Table(Box<[TomlChild]>),
}

/// A table's key and value, or a list's item, which has no name.
#[derive(Debug)]
pub(crate) struct TomlChild {
    pub(super) name: SmolStr,
    pub(super) key: ByteRange,
    pub(super) span: ByteRange,
    pub(super) node: TomlValue,
}

/// Offsets in a file, which its limit on size keeps within 32 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct ByteRange(u32, u32);

const _: () = assert!(setpiece_playbook::limits::MAX_SOURCE_BYTES < u32::MAX as usize / 2);

impl ByteRange {
    pub const EMPTY: Self = Self(0, 0);

    pub fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// Where there is a number that is none, such as `0x` or `1_000ms`, which the parser lets by.
pub(super) fn malformed(table: &DeTable<'_>) -> Option<Range<usize>> {
    fn within(value: &Spanned<DeValue<'_>>) -> Option<Range<usize>> {
        match value.get_ref() {
            DeValue::Integer(number) => whole(number).is_none().then(|| value.span()),
            DeValue::Float(number) => number.as_str().parse::<f64>().is_err().then(|| value.span()),
            DeValue::Array(items) => items.iter().find_map(within),
            DeValue::Table(inner) => malformed(inner),
            DeValue::String(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => None,
        }
    }
    table.values().find_map(within)
}

fn whole(number: &DeInteger<'_>) -> Option<i64> {
    i64::from_str_radix(number.as_str(), number.radix()).ok()
}

/// The tree of `text`, if it is valid.
pub(super) fn parse(text: &str) -> Option<TomlTree> {
    DeTable::parse(text).ok().filter(|it| malformed(it.get_ref()).is_none()).map(compact)
}

/// `root` must have no [`malformed`] number.
pub(super) fn compact(root: Spanned<DeTable<'_>>) -> TomlTree {
    table(root.into_inner(), 0)
}

fn table(table: DeTable<'_>, depth: usize) -> TomlTree {
    let mut children = Vec::with_capacity(table.len());
    for (key, value) in table {
        children.push(TomlChild {
            key: ByteRange::new(key.span()),
            name: key.into_inner().into(),
            ..child(value, depth)
        });
    }
    children.sort_unstable_by_key(|child| child.key.0);
    children.into()
}

fn child(value: Spanned<DeValue<'_>>, depth: usize) -> TomlChild {
    let span = ByteRange::new(value.span());
    let node = match value.into_inner() {
        DeValue::String(text) => TomlValue::Text(text.into()),
        DeValue::Float(number) => TomlValue::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Integer(number) => {
            TomlValue::Number(whole(&number).map_or(f64::NAN, |it| it as f64))
        }
        DeValue::Boolean(switch) => TomlValue::Switch(switch),
        DeValue::Datetime(_) => TomlValue::Date,
        DeValue::Array(_) | DeValue::Table(_) if depth == MAX_DEPTH => {
            TomlValue::List(Box::default())
        }
        DeValue::Array(items) => {
            TomlValue::List(items.into_iter().map(|item| child(item, depth + 1)).collect())
        }
        DeValue::Table(inner) => TomlValue::Table(table(inner, depth + 1)),
    };
    TomlChild { name: SmolStr::default(), key: ByteRange::EMPTY, span, node }
}
