//! Reads each shape of table: of classes, of moves to classes, of whole moves and of single values.

use setpiece_analysis::{Speller, TimingField, Truncated, name_key};
use setpiece_sheets::game::ListedClass;
use setpiece_sheets::{Remark, SheetColumn, words};

use super::{GameReader, Owner};
use crate::keys::KeyMeaning;
use crate::shapes::{is_record, members};
use crate::uses::Uses;
use crate::values::{Key, Slot, TableId, Value};

impl GameReader<'_> {
    pub(super) fn classes(&mut self, id: TableId) {
        let meaning =
            KeyMeaning::of_table(self.module[id].name()).filter(|it| it.timing().is_some());
        for (name, slot) in self.open_named(id) {
            let at = *self.classes.entry(name.to_owned()).or_insert(self.game.classes.len());
            if at == self.game.classes.len() {
                self.game.classes.push(ListedClass {
                    place: slot.line,
                    name: name.to_owned(),
                    ..ListedClass::default()
                });
            }
            match (slot.table(), meaning) {
                (Some(record), _) => {
                    self.class_records.entry(record).or_insert(at);
                    self.record(Owner::Class(at), record);
                    members(self.module, &self.module[record])
                        .inspect(|&list| self.list(list, name));
                }
                (None, Some(meaning)) => self.timing(Owner::Class(at), meaning, slot, None),
                (None, None) => {
                    let message =
                        format!("the class `{}` is not a table of values", Truncated(name));
                    self.refuse(slot, message, "write it as `{ cooldown = 1 }`");
                }
            }
        }
    }

    pub(super) fn map(&mut self, id: TableId) {
        for (name, slot) in self.open_named(id) {
            let at = self.find_move(name, slot.line);
            self.class(at, slot);
        }
    }

    pub(super) fn lists(&mut self, id: TableId) {
        for (class, slot) in self.open_named(id) {
            match slot.table() {
                Some(list) => self.list(list, class),
                None => self.refuse(
                    slot,
                    format!("`{}` is not a list of moves", Truncated(class)),
                    "write it as `{ \"Shoot\" }`",
                ),
            }
        }
    }

    fn list(&mut self, id: TableId, class: &str) {
        for (key, slot) in self.open(id) {
            let Some(name) = (if let Key::Name(name) = key { Some(&**name) } else { slot.text() })
            else {
                self.refuse(slot, "this is not a move's name".to_owned(), "put it in quotes");
                continue;
            };
            let at = self.find_move(name, slot.line);
            self.class(at, &Slot { value: Value::Text(class.into()), ..slot.clone() });
            slot.table().inspect(|&record| self.record(Owner::Move(at), record));
        }
    }

    /// Puts a move in the class that `slot` names, or is the record of.
    pub(super) fn class(&mut self, at: usize, slot: &Slot) {
        let by_record = slot.table().and_then(|id| self.class_records.get(&id));
        let name = by_record
            .map(|&it| self.game.classes[it].name.as_str())
            .or(slot.text())
            .map(str::to_owned);
        let owner = Truncated(&self.game.moves[at].name).to_string();
        let Some(name) = name else {
            return match slot.table() {
                Some(record) => self.record(Owner::Move(at), record),
                None => self.refuse(
                    slot,
                    format!("this is not a class for `{owner}`"),
                    "name one, in quotes",
                ),
            };
        };
        if !self.classes.is_empty() && !self.classes.contains_key(&name) {
            let meant = Speller::default()
                .closest(&name, self.game.classes.iter().map(|it| it.name.as_str()));
            let help = meant.map_or("add it to the table of classes".to_owned(), |it| {
                format!("did you mean `{it}`?")
            });
            return self.refuse(slot, format!("there is no class `{}`", Truncated(&name)), &help);
        }
        if let Some(first) =
            self.game.moves[at].class.replace(name.clone()).filter(|first| *first != name)
        {
            let message = format!(
                "`{owner}` is in two classes, `{}` and `{}`",
                Truncated(&first),
                Truncated(&name)
            );
            self.refuse(slot, message, "remove it from one");
        }
    }

    pub(super) fn definitions(&mut self, id: TableId, movesets: Option<TableId>) {
        self.doubt(movesets.and_then(|it| self.module[it].doubt.clone()));
        self.doubt_that_it_applies(id);
        let moveset =
            movesets.and_then(|it| self.module[it].named().find(|it| it.1.table() == Some(id)));
        for (key, slot) in self.open(id) {
            let stated = slot.table().and_then(|record| {
                let is_name = |key: &str| {
                    KeyMeaning::of_key(key).is_some_and(|it| it.column == SheetColumn::Move)
                };
                self.module[record].named().find(|(key, _)| is_name(key) || *key == "id")?.1.text()
            });
            let name = if let Key::Name(name) = key { Some(&**name) } else { stated };
            if let Some(name) = name.filter(|_| slot.doubt().is_none())
                && (slot.table().is_none()
                    || ["settings", "config"].contains(&&*name.to_lowercase()))
            {
                self.passed_over.push(format!("`{}` (line {})", Truncated(name), slot.line));
                continue;
            }
            let Some((name, record)) = name.zip(slot.table()) else {
                let help = "write a move as `Shoot = { cooldown = 1 }`, or give it a `name`";
                self.refuse(slot, "this is not a move with a name and values".to_owned(), help);
                continue;
            };
            if let Some(owner) = self.default_owner(name, slot.line) {
                self.record(owner, record);
                continue;
            }
            let at = self.find_move(name, slot.line);
            if let Some((moveset, _)) = moveset
                && let Some(first) = self.game.moves[at].moveset.replace(moveset.to_owned())
            {
                let message = format!("`{}` is in `{}` too", Truncated(name), Truncated(&first));
                self.refuse(slot, message, "rename one; a name is unique in a playbook");
            }
            self.class_or_record(at, record, slot);
        }
        self.guess = None;
    }

    /// A table such as `vipOverrides` changes moves that another lists, but perhaps not for everyone.
    fn doubt_that_it_applies(&mut self, id: TableId) {
        const USUAL: &str = "move moves override overrides timing timings cooldown cooldowns cd cds duration \
            durations frequency frequencies exception exceptions custom special per by ms seconds data definitions defs";
        let table = &self.module[id];
        let is_usual = words(table.name()).iter().all(|word| USUAL.split(' ').any(|it| it == word));
        if !is_usual && table.named().any(|it| self.moves.contains_key(&name_key(it.0))) {
            let name = Truncated(table.name());
            self.notes.push(
                Remark::new(format!("that `{name}` always applies is a guess")).in_line(table.line),
            );
            self.guess = Some(format!("a guess: `{name}` always applies"));
        }
    }

    fn class_or_record(&mut self, at: usize, record: TableId, slot: &Slot) {
        match self.class_records.contains_key(&record) {
            true => self.class(at, slot),
            false => self.record(Owner::Move(at), record),
        }
    }

    /// Reads a table of one value for each move or class, and says whether it is one.
    pub(super) fn values(&mut self, id: TableId, uses: &Uses) -> bool {
        let (table, name) = (&self.module[id], self.module[id].name());
        let (count, lookups) = (table.data().count(), &uses.lookups);
        let is_of_moves =
            table.named().filter(|it| self.moves.contains_key(&name_key(it.0))).count() * 2 > count;
        let is_of_classes =
            table.named().filter(|it| self.classes.contains_key(it.0)).count() * 2 > count;
        let meaning = lookups.get(name).copied().or_else(|| KeyMeaning::of_table(name));
        let has_numbers =
            table.data().all(|it| matches!(it.1.value, Value::Number(_)) || it.1.doubt().is_some());
        let is_timing = meaning.is_some_and(|it| {
            it.timing().is_some() && (it.is_certain || lookups.contains_key(name))
        });
        let is_exceptions =
            words(name).iter().any(|it| it.starts_with("override") || it.starts_with("timing"));
        if name.is_empty()
            || is_record(self.module, table)
            || !(is_of_moves || is_of_classes || (has_numbers && (is_timing || is_exceptions)))
        {
            return false;
        }
        let factor = uses.factors.get(name).filter(|_| !is_timing);
        if let Some(&line) = factor {
            let name = Truncated(name);
            let note = Remark::new(format!(
                "your game works timing out from `{name}` here, so that is kept as a field"
            ));
            self.notes.push(
                note.help("keep this code, or write the results in balance.toml").in_line(line),
            );
        } else if is_timing || is_exceptions {
            self.doubt_that_it_applies(id);
        }
        let meaning = meaning.filter(|_| factor.is_none());
        let guess =
            (meaning.is_none() && factor.is_none() && has_numbers && is_exceptions && count > 0)
                .then(|| {
                    let message = format!(
                        "nothing says what `{}` holds, so that it is cooldowns is a guess",
                        Truncated(name)
                    );
                    self.notes.push(Remark::new(message).in_line(table.line));
                    KeyMeaning {
                        column: SheetColumn::Timing(TimingField::Cooldown),
                        unit: None,
                        is_certain: false,
                    }
                });
        for (key, slot) in self.open_named(id) {
            let owner =
                match self.classes.get(key).copied().filter(|_| is_of_classes && !is_of_moves) {
                    Some(at) => Owner::Class(at),
                    None if let Some(owner) = self.default_owner(key, slot.line) => owner,
                    None => Owner::Move(self.find_move(key, slot.line)),
                };
            match (
                slot.table().filter(|&it| self.module[it].named().next().is_some()),
                meaning.or(guess),
            ) {
                (Some(record), _) => self.record(owner, record),
                (None, Some(meaning)) if self.known(owner, meaning, name, slot) => {}
                (None, _) => self.field(owner, name, slot, 0),
            }
        }
        self.guess = None;
        true
    }
}
