//! The `as_exported` cell. It is the base of the merge: only a cell that differs from it is an edit.

use std::fmt;

use setpiece_analysis::{TimingField, parse_chord};
use setpiece_playbook::{Chord, MoveEntry, Named, Playbook, is_word};

use crate::amount::Amount;
use crate::export::has_inputs;
use crate::field_cell::fingerprint;

/// What a row held, such as `dribble 0.4s 0.25s 7Hz`; then any shared cooldown; any input, as `@Ctrl+E`;
/// and then a word such as `stamina=10` for each field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExportedRow {
    pub category: String,
    pub values: [f64; TimingField::COUNT],
    pub input: Option<Chord>,
    /// Each field that had a value, with that value's fingerprint.
    fields: Vec<(String, String)>,
}

impl ExportedRow {
    pub fn of(playbook: &Playbook, each: &MoveEntry<'_>) -> Self {
        Self {
            category: playbook[each.category].name.clone(),
            values: std::array::from_fn(|at| TimingField::ALL[at].of_move(playbook, each)),
            input: each.form.input.filter(|_| has_inputs(playbook)),
            fields: each
                .fields
                .iter()
                .map(|(name, it)| (name.to_owned(), fingerprint(it)))
                .collect(),
        }
    }

    pub fn read(text: &str) -> Option<Self> {
        let (fields, words): (Vec<_>, Vec<_>) =
            text.split_whitespace().partition(|it| it.contains('='));
        let input = words.iter().find_map(|word| parse_chord(word.strip_prefix('@')?));
        let mut words = words.into_iter().filter(|word| !word.starts_with('@'));
        let category = words.next().filter(|word| is_word(word))?.to_owned();
        let mut values = [0.0; TimingField::COUNT];
        for (value, &field) in values.iter_mut().zip(TimingField::ALL) {
            let word = words.next().or((!field.is_required()).then_some("0"))?;
            *value = Amount::read(word, field, None).ok()?.value;
        }
        let fields = fields.iter().filter_map(|word| word.split_once('='));
        let fields = fields.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Some(Self { category, values, input, fields })
    }

    /// The fingerprint of a field's value, if it had one.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }
}

impl fmt::Display for ExportedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cooldown, duration, frequency, shared_cooldown] = self.values;
        write!(f, "{} {cooldown}s {duration}s {frequency}Hz", self.category)?;
        if shared_cooldown > 0.0 {
            write!(f, " {shared_cooldown}s")?;
        }
        self.input.iter().try_for_each(|input| write!(f, " @{input}"))?;
        self.fields.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}
