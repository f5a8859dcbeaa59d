//! Turns an import's edits into changes to `balance.toml`, each in the unit that it was written in.

use std::collections::{BTreeMap, HashMap, HashSet};

use setpiece_analysis::{
    FileRole, SourceChange, SourceEditError, Sources, TimingField, TomlEditor, Written,
    WrittenUnit, name_key, toml_string,
};
use setpiece_playbook::{Category, Named, Playbook};

use crate::amount::Amount;
use crate::field_cell::current_names;
use crate::remark::Remark;

/// A place for a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimingSlot<'a> {
    /// In the category with this name.
    Shared(&'a str, TimingField),
    /// This move's entry in `[cooldowns]` or the like, which need not be there yet.
    Own(&'a str, TimingField),
}

#[derive(Clone, Default)]
pub(crate) struct BalanceEdits<'a> {
    pub values: Vec<(TimingSlot<'a>, &'a Amount)>,
    /// Moves that give up a value of their own.
    pub dropped: Vec<(&'a str, TimingField)>,
    /// Moves and their new categories.
    pub moved: Vec<(&'a str, &'a str)>,
}

/// A playbook's own `balance.toml`, which a variant need not have yet, and its parents'.
pub(crate) struct BalanceFile<'a> {
    /// The playbook's own is the last.
    layers: Vec<BalanceLayer>,
    playbook: &'a Playbook,
    /// By the [`name_key`] of each name that a move has or has had, the one that it has.
    names: HashMap<String, &'a str>,
}

struct BalanceLayer {
    editor: TomlEditor,
    /// By a move's name and a field, its key as it is spelt in `[cooldowns]` or the like.
    own_keys: HashMap<(String, TimingField), String>,
}

impl<'a> TimingSlot<'a> {
    pub fn field(self) -> TimingField {
        let (Self::Shared(_, field) | Self::Own(_, field)) = self;
        field
    }

    /// What a formula that refers to it starts with.
    pub fn owner(self) -> &'a str {
        let (Self::Shared(name, _) | Self::Own(name, _)) = self;
        name
    }
}

impl BalanceLayer {
    /// The table that holds a slot, and its key there.
    fn place<'a>(&'a self, slot: TimingSlot<'a>) -> (Vec<&'a str>, &'a str) {
        match slot {
            TimingSlot::Shared(category, field) => (vec!["categories", category], field.name()),
            TimingSlot::Own(name, field) => {
                let key = self.own_keys.get(&(name.to_owned(), field));
                (Vec::from_iter(field.own_table()), key.map_or(name, String::as_str))
            }
        }
    }

    fn written(&self, slot: TimingSlot<'_>) -> Written {
        let (mut path, key) = self.place(slot);
        path.push(key);
        self.editor.written(&path, slot.field().range().unit)
    }
}

impl<'a> BalanceFile<'a> {
    /// `playbook` is what `sources` compile to.
    pub fn open(sources: &Sources, playbook: &'a Playbook) -> Result<Self, Remark> {
        let mut file = Self { layers: Vec::new(), playbook, names: current_names(playbook) };
        let own = sources.own_path(&FileRole::Balance);
        for path in sources.inherited_paths(&FileRole::Balance).chain([&*own]) {
            file.layers.push(file.layer(sources, path).map_err(refused)?);
        }
        Ok(file)
    }

    fn layer(&self, sources: &Sources, path: &str) -> Result<BalanceLayer, SourceEditError> {
        let (editor, mut own_keys) = (TomlEditor::open(sources, path)?, HashMap::new());
        for (field, table) in
            TimingField::OWN.into_iter().filter_map(|it| Some((it, it.own_table()?)))
        {
            let keys = editor.keys(&[table]);
            own_keys.extend(
                keys.filter_map(|key| {
                    Some(((self.name_of(key)?.to_owned(), field), key.to_owned()))
                }),
            );
        }
        Ok(BalanceLayer { editor, own_keys })
    }

    fn name_of(&self, written: &str) -> Option<&'a str> {
        self.names.get(&name_key(written)).copied()
    }

    /// How the nearest playbook that has the slot writes it.
    pub fn written(&self, slot: TimingSlot<'_>) -> Written {
        let mut all = self.layers.iter().rev().map(|layer| layer.written(slot));
        all.find(|it| *it != Written::Absent).unwrap_or(Written::Absent)
    }

    /// Whether a parent has the slot, so that a variant cannot empty it.
    pub fn is_inherited(&self, slot: TimingSlot<'_>) -> bool {
        self.layers.iter().rev().skip(1).any(|layer| layer.written(slot) != Written::Absent)
    }

    /// The `sources` that this file is from, after `edits`.
    pub fn edited(&self, sources: &Sources, edits: &BalanceEdits<'_>) -> Result<Sources, Remark> {
        // In steps, so that nothing is added beside something that is being removed, and no table
        // is made twice.
        let (mut sources, path) = (sources.clone(), sources.own_path(&FileRole::Balance));
        for step in [Self::removals, Self::arrivals, Self::values] {
            let change = self.layer(&sources, &path).and_then(|own| step(self, &own, edits));
            change.and_then(|change| sources.apply(&change)).map_err(refused)?;
        }
        Ok(sources)
    }

    fn removals(
        &self,
        own: &BalanceLayer,
        edits: &BalanceEdits<'_>,
    ) -> Result<SourceChange, SourceEditError> {
        let moved: HashSet<_> = edits.moved.iter().map(|&(name, _)| Some(name)).collect();
        let dropped: HashSet<_> =
            edits.dropped.iter().map(|&(name, field)| (Some(name), field)).collect();
        let mut change = SourceChange::default();
        for field in TimingField::OWN {
            let table = Vec::from_iter(field.own_table());
            change.merge(
                own.editor.remove_keys(&table, |it| dropped.contains(&(self.name_of(it), field))),
            );
        }
        for category in self.playbook.categories() {
            let list = ["categories", &category.name, "moves"];
            change.merge(own.editor.remove_items(&list, |it| moved.contains(&self.name_of(it))));
        }
        Ok(change)
    }

    fn arrivals(
        &self,
        own: &BalanceLayer,
        edits: &BalanceEdits<'_>,
    ) -> Result<SourceChange, SourceEditError> {
        let mut change = SourceChange::default();
        for category in self.playbook.categories() {
            let arrivals = edits.moved.iter().filter(|(_, to)| *to == category.name);
            let names: Vec<_> = arrivals.map(|(name, _)| toml_string(name)).collect();
            change.merge(own.editor.append(&["categories", &category.name], "moves", &names)?);
        }
        Ok(change)
    }

    fn values(
        &self,
        own: &BalanceLayer,
        edits: &BalanceEdits<'_>,
    ) -> Result<SourceChange, SourceEditError> {
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for &(slot, amount) in &edits.values {
            let (table, key) = own.place(slot);
            tables.entry(table).or_default().push((key, self.spell(slot, amount)));
        }
        let mut change = SourceChange::default();
        for (table, values) in &tables {
            change.merge(own.editor.set(table, values)?);
        }
        Ok(change)
    }

    /// In the unit that the slot is in now, or else the cell's, or else the file's usual one.
    fn spell(&self, slot: TimingSlot<'_>, amount: &Amount) -> String {
        let usual = || self.written(TimingSlot::Shared(Category::Light.name(), slot.field()));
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

pub(super) fn refused(error: SourceEditError) -> Remark {
    Remark::new(error.to_string())
}
