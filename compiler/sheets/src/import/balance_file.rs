//! Turns an import's edits into changes to `balance.toml`, each in the unit that it was written in.

use std::collections::{HashMap, HashSet};

use setpiece_analysis::{
    SourceChange, SourceEditError, Sources, TimingField, TomlEditor, Written, WrittenUnit,
    name_key, toml_string,
};
use setpiece_playbook::{Category, Named};

use crate::amount::Amount;
use crate::remark::Remark;

const COOLDOWNS: &str = "cooldowns";

/// A place for a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimingSlot<'a> {
    Timing(Category, TimingField),
    /// A move's entry in `[cooldowns]`, which need not be there yet.
    Cooldown(&'a str),
}

#[derive(Clone, Default)]
pub(crate) struct BalanceEdits<'a> {
    pub values: Vec<(TimingSlot<'a>, &'a Amount)>,
    /// Moves that give up their own cooldown.
    pub dropped: Vec<&'a str>,
    /// Moves and their new categories.
    pub moved: Vec<(&'a str, Category)>,
}

pub(crate) struct BalanceFile {
    editor: TomlEditor,
    /// The keys of `[cooldowns]` as they are spelt, by [`name_key`].
    cooldowns: HashMap<String, String>,
}

impl TimingSlot<'_> {
    pub fn field(self) -> TimingField {
        match self {
            Self::Timing(_, field) => field,
            Self::Cooldown(_) => TimingField::Cooldown,
        }
    }

    /// What a formula that refers to it starts with.
    pub fn owner(&self) -> &str {
        match self {
            Self::Timing(category, _) => category.name(),
            Self::Cooldown(name) => name,
        }
    }
}

impl BalanceFile {
    pub fn open(sources: &Sources, path: &str) -> Result<Self, Remark> {
        let editor = TomlEditor::open(sources, path).map_err(refused)?;
        let keys = editor.keys(&[COOLDOWNS]).map(|key| (name_key(key), key.to_owned()));
        let cooldowns = keys.collect();
        Ok(Self { editor, cooldowns })
    }

    pub fn written(&self, slot: TimingSlot<'_>) -> Written {
        let unit = slot.field().range().unit;
        match slot {
            TimingSlot::Timing(category, field) => {
                self.editor.written(&["categories", category.name(), field.name()], unit)
            }
            TimingSlot::Cooldown(name) => {
                self.editor.written(&[COOLDOWNS, self.cooldown_key(name)], unit)
            }
        }
    }

    /// The `sources` that this file is from, after `edits`.
    pub fn edited(&self, sources: &Sources, edits: &BalanceEdits<'_>) -> Result<Sources, Remark> {
        // In two changes, so that nothing is added beside something that is being removed.
        let mut sources = sources.clone();
        sources.apply(&self.removals(edits)).map_err(refused)?;
        let additions = Self::open(&sources, self.editor.path())?.additions(edits);
        sources.apply(&additions.map_err(refused)?).map_err(refused)?;
        Ok(sources)
    }

    /// A move's key in `[cooldowns]`, which may be in another letter case.
    fn cooldown_key<'a>(&'a self, name: &'a str) -> &'a str {
        self.cooldowns.get(&name_key(name)).map_or(name, String::as_str)
    }

    fn removals(&self, edits: &BalanceEdits<'_>) -> SourceChange {
        let moved: HashSet<_> = edits.moved.iter().map(|(name, _)| name_key(name)).collect();
        let dropped: HashSet<_> = edits.dropped.iter().map(|name| name_key(name)).collect();
        let mut change =
            self.editor.remove_keys(&[COOLDOWNS], |it| dropped.contains(&name_key(it)));
        for category in Category::NAMES {
            let list = ["categories", category, "moves"];
            change.merge(self.editor.remove_items(&list, |it| moved.contains(&name_key(it))));
        }
        change
    }

    fn additions(&self, edits: &BalanceEdits<'_>) -> Result<SourceChange, SourceEditError> {
        let (mut change, mut cooldowns) = (SourceChange::default(), Vec::new());
        for &(slot, amount) in &edits.values {
            let value = self.spell(slot, amount);
            match slot {
                TimingSlot::Timing(category, field) => {
                    let table = ["categories", category.name()];
                    change.merge(self.editor.set(&table, &[(field.name(), value)])?);
                }
                TimingSlot::Cooldown(name) => cooldowns.push((self.cooldown_key(name), value)),
            }
        }
        for &category in Category::ALL {
            let arrivals = edits.moved.iter().filter(|(_, to)| *to == category);
            let names: Vec<_> = arrivals.map(|(name, _)| toml_string(name)).collect();
            change.merge(self.editor.append(&["categories", category.name()], "moves", &names)?);
        }
        change.merge(self.editor.set(&[COOLDOWNS], &cooldowns)?);
        Ok(change)
    }

    /// In the unit that the slot is in now, or else the cell's, or else the file's usual one.
    fn spell(&self, slot: TimingSlot<'_>, amount: &Amount) -> String {
        let usual = || self.written(TimingSlot::Timing(Category::Light, slot.field()));
        let units = match (self.written(slot), usual()) {
            (Written::Number(unit), _) => [unit, amount.unit.clone()],
            (_, Written::Number(unit)) => [amount.unit.clone(), unit],
            _ => [amount.unit.clone(), None],
        };
        if units.iter().all(Option::is_none) {
            return amount.value.to_string();
        }
        let fallback = ["ms", "Hz"].map(|unit| WrittenUnit::named(unit, slot.field().range().unit));
        let spelt = units.iter().chain(&fallback).flatten().find_map(|it| it.spell(amount.value));
        spelt.map_or_else(|| amount.value.to_string(), |text| toml_string(&text))
    }
}

fn refused(error: SourceEditError) -> Remark {
    Remark::new(error.to_string())
}
