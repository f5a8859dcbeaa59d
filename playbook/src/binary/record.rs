//! A move as the writer takes it, which borrows all that the compiler keeps between builds.

use std::borrow::Cow;

use super::writer::PbkWriter;
use crate::settings::KeyTable;
use crate::{Action, Category, Fields, Form, Hertz, Kind, Micros, MoveDraft};

/// A move's form and its kind's own values, as a `.pbk` holds them.
#[derive(Clone, Debug)]
pub struct EncodedValues {
    pub(super) kind: Option<Kind>,
    pub(super) bytes: Box<[u8]>,
}

impl EncodedValues {
    /// Only an external move may have no `action`.
    pub fn new(form: &Form, action: Option<&Action>) -> Self {
        /// Enough for most moves.
        const USUAL_BYTES: usize = 1000;
        let mut out = PbkWriter(Vec::with_capacity(USUAL_BYTES));
        out.entries(&form.entries());
        action.inspect(|action| out.entries(&action.table().entries()));
        Self { kind: action.map(Action::kind), bytes: out.0[..].into() }
    }
}

/// What a [`MoveDraft`] says, with its values already encoded.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are those of `MoveDraft`")]
pub struct MoveRecord<'a> {
    pub name: &'a str,
    pub moveset: &'a str,
    pub is_external: bool,
    pub category: Category,
    pub team_category: Option<&'a str>,
    pub cooldown: Option<Micros>,
    pub duration: Option<Micros>,
    pub frequency: Option<Hertz>,
    pub values: &'a EncodedValues,
    pub fields: Cow<'a, Fields>,
    pub former_names: Cow<'a, [&'a str]>,
}

impl<'a> MoveRecord<'a> {
    pub(crate) fn of<A>(
        each: &'a MoveDraft<A>,
        values: &'a EncodedValues,
        is_external: bool,
    ) -> Self {
        Self {
            name: &each.name,
            moveset: &each.moveset,
            is_external,
            category: each.category,
            team_category: each.team_category.as_deref(),
            cooldown: each.cooldown,
            duration: each.duration,
            frequency: each.frequency,
            values,
            fields: Cow::Borrowed(&each.fields),
            former_names: each.former_names.iter().map(String::as_str).collect(),
        }
    }
}
