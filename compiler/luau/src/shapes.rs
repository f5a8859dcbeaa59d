//! Tells a module's tables of classes and of moves from their shapes.
//!
//! A record is a table with a key such as `cooldown` or `class`. A table of records is of classes if
//! something else names its keys as classes, and otherwise of moves.

use std::collections::{BTreeSet, HashMap, HashSet};

use setpiece_sheets::{SheetColumn, words};

use crate::keys::{KeyMeaning, is_group};
use crate::values::{Key, Module, Slot, Table, TableId, Value};

/// Tables that may be of classes and are held up to the others. Any more are taken to be of moves.
const MAX_CANDIDATES: usize = 256;

/// The tables that hold a game's moves. Each list is in the order that they were made.
#[derive(Default)]
pub(crate) struct Shapes {
    /// Class to record, or to one timing value.
    pub classes: Vec<TableId>,
    /// Move to class.
    pub maps: Vec<TableId>,
    /// Class to a list of moves.
    pub lists: Vec<TableId>,
    /// Move to record, with the table of movesets that it is in.
    pub definitions: Vec<(TableId, Option<TableId>)>,
    /// All that is none of these, nor inside one.
    pub others: Vec<TableId>,
}

fn is_most(count: usize, of: usize) -> bool {
    count * 2 > of
}

/// The moves in a class's record, as a list of names or a table of their own records.
pub(crate) fn members(module: &Module, record: &Table) -> Option<TableId> {
    let list = record.named().find(|(key, _)| key.eq_ignore_ascii_case("moves"))?.1.table();
    let is_of_records = |table: &Table| {
        table.data().all(|it| matches!(it.0, Key::Name(_)) && it.1.table().is_some())
    };
    list.filter(|&id| is_list_of_names(&module[id]) || is_of_records(&module[id]))
}

fn is_list_of_names(table: &Table) -> bool {
    table.data().all(|(key, slot)| matches!(key, Key::Index(_)) && slot.table().is_none())
}

pub(crate) fn is_record(module: &Module, table: &Table) -> bool {
    let mut groups = table.named().filter(|it| is_group(it.0)).filter_map(|it| it.1.table());
    has_own_key(table) || groups.any(|id| has_own_key(&module[id]))
}

fn has_own_key(table: &Table) -> bool {
    table.named().any(|(key, slot)| {
        match KeyMeaning::of_key(key).filter(|it| it.is_certain).map(|it| it.column) {
            Some(SheetColumn::Timing(_)) => slot.table().is_none() && slot.text().is_none(),
            Some(SheetColumn::Category) => {
                !matches!(slot.value, Value::Number(_) | Value::Boolean(_))
            }
            _ => false,
        }
    })
}

fn is_named_for_classes(table: &Table) -> bool {
    let starts = ["class", "categor", "tier", "famil", "group"];
    words(table.name()).iter().any(|word| starts.iter().any(|start| word.starts_with(start)))
}

/// The class that a record names.
fn class_in(record: &Table) -> Option<&Slot> {
    let is_class =
        |key: &str| KeyMeaning::of_key(key).is_some_and(|it| it.column == SheetColumn::Category);
    record.named().find(|(key, _)| is_class(key)).map(|entry| entry.1)
}

struct Survey<'a> {
    module: &'a Module,
    tables: Vec<TableId>,
    records: HashSet<TableId>,
}

impl Shapes {
    pub fn of(module: &Module) -> Self {
        let tables = module.reachable();
        let records = tables.iter().copied().filter(|&id| is_record(module, &module[id])).collect();
        let survey = Survey { module, tables, records };
        let mut shapes = Self::default();
        survey.find_classes(&mut shapes);
        survey.find_definitions(&mut shapes);

        let definitions = shapes.definitions.iter().map(|it| it.0);
        let found = shapes.classes.iter().chain(&shapes.maps).chain(&shapes.lists).copied();
        let (mut open, mut used): (Vec<_>, _) =
            (found.chain(definitions).collect(), HashSet::new());
        while let Some(id) = open.pop() {
            open.extend(used.insert(id).then(|| module[id].tables()).into_iter().flatten());
        }
        used.extend(shapes.definitions.iter().filter_map(|it| it.1));
        shapes.others = survey.tables.into_iter().filter(|id| !used.contains(id)).collect();
        shapes
    }
}

impl Survey<'_> {
    /// Whether most of what a table holds is records, or values that may be.
    fn holds_records(&self, id: TableId) -> bool {
        let table = &self.module[id];
        let records = table.tables().filter(|it| self.records.contains(it)).count();
        let unknown = table.data().filter(|it| it.1.doubt().is_some()).count();
        !self.records.contains(&id)
            && records > 0
            && is_most(records + unknown, table.data().count())
    }

    /// Whether a table has several records among other things, and no table of them.
    fn has_records(&self, id: TableId, taken: &HashSet<TableId>) -> bool {
        let tables = self.module[id].tables();
        let is_found = |it: TableId| taken.contains(&it) || self.holds_records(it);
        tables.clone().filter(|it| self.records.contains(it)).count() > 1
            && !tables.clone().any(is_found)
    }

    fn find_classes(&self, shapes: &mut Shapes) {
        let module = self.module;
        let named_classes: Vec<_> =
            self.records.iter().filter_map(|&id| class_in(&module[id])).collect();
        let may_be_classes = |&id: &TableId| {
            let (table, meaning) = (&module[id], KeyMeaning::of_table(module[id].name()));
            let is_unknown =
                is_named_for_classes(table) && table.data().all(|it| it.1.doubt().is_some());
            self.holds_records(id)
                || is_unknown
                || meaning.is_some_and(|it| it.is_certain && it.timing().is_some())
        };
        let mut taken = BTreeSet::new();
        for id in self.tables.iter().copied().filter(may_be_classes).take(MAX_CANDIDATES) {
            let table = &module[id];
            let (keys, inside): (HashSet<_>, HashSet<_>) =
                (table.named().map(|it| it.0).collect(), table.tables().collect());
            let is_class = |slot: &Slot| {
                slot.text().is_some_and(|it| keys.contains(it))
                    || slot.table().is_some_and(|it| inside.contains(&it))
            };
            let others = || {
                self.tables
                    .iter()
                    .copied()
                    .filter(|&other| other != id && !self.records.contains(&other))
            };
            // A table from these keys to these keys is of moves, as a list of combos is.
            let maps: Vec<_> = others()
                .filter(|&other| {
                    let (entries, count) = (module[other].named(), module[other].data().count());
                    let is_later = other > id || entries.clone().all(|it| it.1.table().is_none());
                    is_later
                        && is_most(
                            entries
                                .filter(|(key, slot)| is_class(slot) && !keys.contains(key))
                                .count(),
                            count,
                        )
                })
                .collect();
            let lists: Vec<_> = others()
                .filter(|&other| {
                    let is_list =
                        |slot: &Slot| slot.table().is_some_and(|it| is_list_of_names(&module[it]));
                    let lists = module[other]
                        .named()
                        .filter(|(key, slot)| keys.contains(key) && is_list(slot));
                    let is_of_moves = is_named_for_classes(table)
                        || is_named_for_classes(&module[other])
                        || words(module[other].name()).concat().contains("move");
                    is_of_moves && is_most(lists.count(), module[other].data().count())
                })
                .collect();
            let names_its_class = table.tables().any(|it| class_in(&module[it]).is_some());
            let is_of_classes = !maps.is_empty()
                || !lists.is_empty()
                || table.tables().any(|it| members(module, &module[it]).is_some())
                || (!names_its_class && named_classes.iter().any(|it| is_class(it)))
                || (!names_its_class && is_named_for_classes(table));
            if is_of_classes && taken.insert(id) {
                shapes.classes.push(id);
                shapes.maps.extend(maps.into_iter().filter(|&it| taken.insert(it)));
                shapes.lists.extend(lists.into_iter().filter(|&it| taken.insert(it)));
            }
        }
        let is_map = |&id: &TableId| {
            let (table, mut entries) = (&module[id], module[id].named().peekable());
            is_named_for_classes(table)
                && entries.peek().is_some()
                && entries.all(|it| it.1.text().is_some())
        };
        let unclaimed = self
            .tables
            .iter()
            .copied()
            .filter(|it| !taken.contains(it) && !self.records.contains(it));
        shapes.maps.extend(
            unclaimed.filter(is_map).filter(|_| shapes.classes.is_empty()).collect::<Vec<_>>(),
        );
    }

    fn find_definitions(&self, shapes: &mut Shapes) {
        const NO_MOVESETS: [&str; 8] =
            ["moves", "definitions", "defs", "abilities", "overrides", "timings", "data", "config"];
        let module = self.module;
        let mut taken: HashSet<_> = shapes.classes.iter().chain(&shapes.maps).copied().collect();
        let classes = shapes.classes.iter().flat_map(|&id| module[id].tables());
        taken.extend(classes.flat_map(|id| [Some(id), members(module, &module[id])]).flatten());
        let free = self.tables.iter().copied().filter(|id| !taken.contains(id));
        let tables: BTreeSet<_> =
            free.filter(|&id| self.holds_records(id) || self.has_records(id, &taken)).collect();
        // A move may have records in it, such as one for each level of charge.
        let moves: HashSet<_> = tables
            .iter()
            .flat_map(|&id| module[id].tables())
            .filter(|it| self.records.contains(it))
            .collect();
        let tables: BTreeSet<_> = tables.into_iter().filter(|id| !moves.contains(id)).collect();
        let mut containers = HashMap::new();
        for &id in &self.tables {
            let is_moveset = |(key, slot): (&str, &Slot)| {
                slot.table().is_some_and(|it| tables.contains(&it))
                    && !NO_MOVESETS.contains(&&*key.to_lowercase())
            };
            let (table, count) = (&self.module[id], self.module[id].data().count());
            if is_most(table.named().filter(|&it| is_moveset(it)).count(), count) {
                containers
                    .extend(table.tables().filter(|it| !taken.contains(it)).map(|it| (it, id)));
            }
        }
        // A moveset whose moves state no timing is a moveset all the same.
        let is_of_tables = |id: &TableId| self.module[*id].data().all(|it| it.1.table().is_some());
        let all: BTreeSet<_> =
            containers.keys().copied().filter(is_of_tables).chain(tables.iter().copied()).collect();
        shapes.definitions = all.into_iter().map(|id| (id, containers.get(&id).copied())).collect();
    }
}
