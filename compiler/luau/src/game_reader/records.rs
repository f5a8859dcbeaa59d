//! Reads one class's or one move's own values, as timing, as another of Setpiece's keys or as fields.

use setpiece_analysis::{TimingField, Truncated, parse_chord, round};
use setpiece_playbook::limits::MAX_FIELDS;
use setpiece_playbook::{FieldValue, Kind, Named};
use setpiece_sheets::game::{ListedTime, ListedTiming};
use setpiece_sheets::{Remark, SheetColumn};

use super::{GameReader, Owner};
use crate::keys::{KeyMeaning, RADIANS, is_applied, is_group};
use crate::shapes::members;
use crate::values::{Key, Slot, TableId, Value};

/// Tables within tables in one record, whose keys are joined to name a field.
const MAX_RECORD_DEPTH: usize = 4;
/// A bare time this large is more likely to be milliseconds than seconds.
const LONG: f64 = 100.0;

impl GameReader<'_> {
    pub(super) fn record(&mut self, owner: Owner, id: TableId) {
        for (key, slot) in self.module[id].entries() {
            if let (Key::Name(key), Value::Function(_)) = (key, &slot.value) {
                self.functions.insert(key.to_string());
            }
        }
        let mut entries = Vec::new();
        for (key, slot) in self.open_named(id) {
            match slot
                .table()
                .filter(|&it| is_group(key) && self.module[it].named().next().is_some())
            {
                Some(group) => entries.extend(self.open_named(group)),
                None => entries.push((key, slot)),
            }
        }
        let mut entries: Vec<_> =
            entries.into_iter().map(|(key, it)| (key, it, KeyMeaning::of_key(key))).collect();
        entries.sort_by_key(|it| !it.2.is_some_and(|it| it.is_certain));
        let mut taken = Vec::new();
        for (key, slot, meaning) in entries {
            let is_members = matches!(owner, Owner::Class(_))
                && slot.table().is_some()
                && slot.table() == members(self.module, &self.module[id]);
            match meaning.filter(|it| !taken.contains(&it.column)) {
                _ if is_members => {}
                Some(meaning) if self.known(owner, meaning, key, slot) => {
                    self.unapplied.extend(
                        meaning.timing().filter(|_| !is_applied(key)).map(|_| key.to_owned()),
                    );
                    taken.push(meaning.column);
                }
                _ => self.field(owner, key, slot, 0),
            }
        }
    }

    /// Takes a value as one of Setpiece's own, and says whether it is one.
    pub(super) fn known(
        &mut self,
        owner: Owner,
        meaning: KeyMeaning,
        key: &str,
        slot: &Slot,
    ) -> bool {
        if meaning.timing().is_some()
            && (meaning.is_certain || matches!(slot.value, Value::Number(_)))
        {
            let guess = (!meaning.is_certain).then(|| format!("a guess, from `{key}`"));
            self.timing(owner, meaning, slot, guess);
            return true;
        }
        let Owner::Move(at) = owner else { return false };
        let is_class =
            meaning.is_certain || slot.text().is_some_and(|it| self.classes.contains_key(it));
        let each = &mut self.game.moves[at];
        match (meaning.column, slot.text()) {
            (SheetColumn::Category, _) if is_class => self.class(at, slot),
            (SheetColumn::Move, Some(name)) => return name == each.name,
            (SheetColumn::Moveset, Some(name)) if each.moveset.is_none() => {
                each.moveset = Some(name.to_owned())
            }
            (SheetColumn::Kind, Some(name))
                if let Some(kind) = Kind::from_name(&name.to_lowercase()) =>
            {
                each.kind = Some(kind)
            }
            (SheetColumn::Input, Some(key))
                if let input = as_input(key)
                    && parse_chord(input).is_some() =>
            {
                each.input = Some(input.to_owned())
            }
            _ => return false,
        }
        true
    }

    pub(super) fn timing(
        &mut self,
        owner: Owner,
        meaning: KeyMeaning,
        slot: &Slot,
        guess: Option<String>,
    ) {
        let Some(field) = meaning.timing() else { return };
        let Value::Number(number) = slot.value else {
            return self.refuse(
                slot,
                format!("this {} is not a number", field.name()),
                "write one, without quotes",
            );
        };
        let (value, is_bare, range) =
            (round(number * meaning.unit.unwrap_or(1.0)), meaning.unit.is_none(), field.range());
        let is_frequency = field == TimingField::Frequency;
        let help = match is_frequency {
            true => "if it is in radians a second, name its key `angularFrequency`".to_owned(),
            false => {
                format!("name its key `{0}Ms` or `{0}Seconds`, to say which it is in", field.name())
            }
        };
        if is_bare && !is_frequency && value >= LONG && value.is_finite() {
            return self.refuse(
                slot,
                format!("`{value}` is ambiguous: it can be {value}s or {value}ms"),
                &help,
            );
        } else if !range.holds(value) {
            let message = format!(
                "a {} of {} is outside the range of {range}",
                field.name(),
                range.unit.show(value)
            );
            return self.refuse(
                slot,
                message,
                if is_bare && value > range.max && value.is_finite() { &help } else { "change it" },
            );
        }
        let timing: &mut ListedTiming = match owner {
            Owner::Class(at) => &mut self.game.classes[at].timing,
            Owner::Move(at) => &mut self.game.moves[at].timing,
        };
        let replaced = timing[field.index()].take().filter(|first| first.value != value);
        let replaced = replaced
            .map(|first| format!("a guess: another table gives {}", range.unit.show(first.value)));
        self.notes.extend(
            replaced
                .iter()
                .map(|it| Remark::new(format!("this {} is {it}", field.name())).in_line(slot.line)),
        );
        let comment = replaced
            .or(guess)
            .or(self.guess.clone())
            .or(slot.formula.as_deref().map(str::to_owned));
        let radians = (meaning.unit == Some(RADIANS)).then(|| round(number));
        timing[field.index()] = Some(ListedTime { value, radians, is_bare, comment });
    }

    /// A table with names for keys gives a field for each of them.
    pub(super) fn field(&mut self, owner: Owner, key: &str, slot: &Slot, depth: usize) {
        let value = match slot.table() {
            Some(id) if self.module[id].named().next().is_some() && depth < MAX_RECORD_DEPTH => {
                for (inner, slot) in self.open_named(id) {
                    self.field(owner, &format!("{key}_{inner}"), slot, depth + 1);
                }
                return;
            }
            Some(id) => {
                let items = self.open(id).into_iter().map(|(_, item)| self.plain(key, item));
                items.collect::<Vec<_>>().into_iter().collect::<Option<_>>().map(FieldValue::List)
            }
            None => self.plain(key, slot),
        };
        let Some(value) = value.filter(|_| self.game.fields.len() <= MAX_FIELDS) else { return };
        let description = || format!("The module's `{}`.", Truncated(key));
        let at = *self
            .fields
            .entry(key.to_owned())
            .or_insert_with(|| self.game.add_field(key, slot.line, description()));
        let fields = match owner {
            Owner::Class(at) => &mut self.game.classes[at].fields,
            Owner::Move(at) => &mut self.game.moves[at].fields,
        };
        if fields.extract_if(.., |it| it.0 == at).any(|first| first.1 != value) {
            let message = format!(
                "another table gives this `{}` too; that this one wins is a guess",
                Truncated(key)
            );
            self.notes.push(Remark::new(message).in_line(slot.line));
        }
        fields.push((at, value));
    }

    fn plain(&mut self, key: &str, slot: &Slot) -> Option<FieldValue> {
        match &slot.value {
            Value::Number(number) if number.is_finite() => {
                return Some(FieldValue::Number(round(*number)));
            }
            Value::Boolean(switch) => return Some(FieldValue::Boolean(*switch)),
            Value::Text(text) => return Some(FieldValue::Text((**text).into())),
            _ => {}
        }
        let help = "a field holds a number, a switch, text, or a list of one of those";
        self.refuse(
            slot,
            format!("this value of `{}` cannot be kept in a field", Truncated(key)),
            help,
        );
        None
    }
}

/// Roblox spells out the keys of the digits.
fn as_input(key: &str) -> &str {
    let digit =
        "Zero One Two Three Four Five Six Seven Eight Nine".split(' ').position(|it| it == key);
    digit.map_or(key, |at| &"0123456789"[at..=at])
}
