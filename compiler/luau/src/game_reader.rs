//! Reads the tables that have been found into a list of moves, classes and fields.

use std::collections::{HashMap, HashSet};

use setpiece_analysis::{Speller, TimingField, Truncated, name_key, parse_chord, round};
use setpiece_playbook::limits::{MAX_FIELDS, MAX_MOVES};
use setpiece_playbook::{Category, FieldValue, Kind, Named};
use setpiece_sheets::game::{ListedClass, ListedGame, ListedMove, ListedTime, ListedTiming};
use setpiece_sheets::{Refusal, Remark, SheetColumn, some_of, words};

use crate::keys::{KeyMeaning, Lookups, RADIANS};
use crate::shapes::{Shapes, members};
use crate::values::{Doubt, Key, Module, Slot, TableId, Value};

/// Tables within tables in one record, whose keys are joined to name a field.
const MAX_RECORD_DEPTH: usize = 4;
/// A bare time this large is more likely to be milliseconds than seconds.
const LONG: f64 = 100.0;

/// A class or a move, by its position.
#[derive(Clone, Copy)]
enum Owner {
    Class(usize),
    Move(usize),
}

struct GameReader<'a> {
    module: &'a Module,
    game: ListedGame,
    /// The position of each move by its [`name_key`], and of each class and field by its key.
    moves: HashMap<String, usize>,
    classes: HashMap<String, usize>,
    fields: HashMap<String, usize>,
    /// The position of the class that each record is of.
    class_records: HashMap<TableId, usize>,
    notes: Vec<Remark>,
    problems: Vec<Remark>,
    doubts: HashSet<Doubt>,
    /// The keys of records that hold functions.
    functions: Vec<String>,
}

pub(crate) fn read(
    module: &Module,
    lookups: &Lookups,
) -> Result<(ListedGame, Vec<Remark>), Refusal> {
    let (shapes, game) =
        (Shapes::of(module), ListedGame { source: "module", ..ListedGame::default() });
    let (moves, classes, fields, class_records, notes, problems, doubts, functions) =
        Default::default();
    let mut reader = GameReader {
        module,
        game,
        moves,
        classes,
        fields,
        class_records,
        notes,
        problems,
        doubts,
        functions,
    };
    shapes.classes.iter().for_each(|&id| reader.classes(id));
    shapes.maps.iter().for_each(|&id| reader.map(id));
    shapes.lists.iter().for_each(|&id| reader.lists(id));
    // Of two tables that give a move one value, the smaller is taken to hold the exceptions.
    let mut definitions = shapes.definitions;
    definitions.sort_by_cached_key(|it| {
        (it.1.is_none(), it.1.is_none().then(|| usize::MAX - module[it.0].data().count()))
    });
    definitions.into_iter().for_each(|(id, movesets)| reader.definitions(id, movesets));
    let unread: Vec<_> =
        shapes.others.into_iter().filter(|&id| !reader.values(id, lookups)).collect();
    reader.finish(&unread)
}

impl<'a> GameReader<'a> {
    fn doubt(&mut self, doubt: Option<Doubt>) {
        self.problems
            .extend(doubt.filter(|it| self.doubts.insert(it.clone())).map(|it| it.refusal()));
    }

    fn refuse(&mut self, slot: &Slot, message: String, help: &str) {
        match slot.doubt() {
            Some(doubt) => self.doubt(Some(doubt)),
            None => self.problems.push(Remark::new(message).help(help).in_line(slot.line)),
        }
    }

    /// A table's data, if there is room for more moves. It refuses a table that is in doubt.
    fn open(&mut self, id: TableId) -> Vec<(&'a Key, &'a Slot)> {
        let table = &self.module[id];
        self.doubt(table.doubt.clone());
        let has_room = self.game.moves.len() <= MAX_MOVES && self.game.fields.len() <= MAX_FIELDS;
        table.data().filter(|_| has_room && self.problems.len() < MAX_MOVES).collect()
    }

    /// The same for a table whose keys are all names.
    fn open_named(&mut self, id: TableId) -> Vec<(&'a str, &'a Slot)> {
        let named = self.open(id).into_iter().filter_map(|(key, slot)| match key {
            Key::Name(name) => Some((&**name, slot)),
            Key::Index(_) => {
                self.refuse(
                    slot,
                    "this value has no name".to_owned(),
                    "give it one, as in `name = value`",
                );
                None
            }
        });
        named.collect()
    }

    fn find_move(&mut self, name: &str, place: u32) -> usize {
        let at = *self.moves.entry(name_key(name)).or_insert(self.game.moves.len());
        match self.game.moves.get(at).filter(|first| first.name != name) {
            Some(first) => self.problems.push(
                Remark::new(format!(
                    "line {} has `{}`, in another letter case",
                    first.place,
                    Truncated(&first.name)
                ))
                .help("spell them alike, or rename one; letter case does not make another move")
                .in_line(place),
            ),
            None if at == self.game.moves.len() => {
                self.game.moves.push(ListedMove {
                    place,
                    name: name.to_owned(),
                    ..ListedMove::default()
                });
            }
            None => {}
        }
        at
    }

    fn classes(&mut self, id: TableId) {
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

    fn map(&mut self, id: TableId) {
        for (name, slot) in self.open_named(id) {
            let at = self.find_move(name, slot.line);
            self.class(at, slot);
        }
    }

    fn lists(&mut self, id: TableId) {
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
        for (_, slot) in self.open(id) {
            let Some(name) = slot.text() else {
                self.refuse(slot, "this is not a move's name".to_owned(), "put it in quotes");
                continue;
            };
            let at = self.find_move(name, slot.line);
            self.class(at, &Slot { value: Value::Text(class.into()), ..slot.clone() });
        }
    }

    /// Puts a move in the class that `slot` names, or is the record of.
    fn class(&mut self, at: usize, slot: &Slot) {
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

    fn definitions(&mut self, id: TableId, movesets: Option<TableId>) {
        self.doubt(movesets.and_then(|it| self.module[it].doubt.clone()));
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
            let Some((name, record)) = name.zip(slot.table()) else {
                let help = "write a move as `Shoot = { cooldown = 1 }`, or give it a `name`";
                self.refuse(slot, "this is not a move with a name and values".to_owned(), help);
                continue;
            };
            let at = self.find_move(name, slot.line);
            if let Some((moveset, _)) = moveset
                && let Some(first) = self.game.moves[at].moveset.replace(moveset.to_owned())
            {
                let message = format!("`{}` is in `{}` too", Truncated(name), Truncated(&first));
                self.refuse(slot, message, "rename one; a name is unique in a playbook");
            }
            self.class_or_record(at, record, slot);
        }
    }

    fn class_or_record(&mut self, at: usize, record: TableId, slot: &Slot) {
        match self.class_records.contains_key(&record) {
            true => self.class(at, slot),
            false => self.record(Owner::Move(at), record),
        }
    }

    fn record(&mut self, owner: Owner, id: TableId) {
        for (key, slot) in self.module[id].entries() {
            if let (Key::Name(key), Value::Function(_)) = (key, &slot.value) {
                self.functions.extend(
                    (!self.functions.iter().any(|it| **it == **key)).then(|| key.to_string()),
                );
            }
        }
        let mut entries: Vec<_> = self
            .open_named(id)
            .into_iter()
            .map(|(key, it)| (key, it, KeyMeaning::of_key(key)))
            .collect();
        entries.sort_by_key(|it| !it.2.is_some_and(|it| it.is_certain));
        let mut taken = Vec::new();
        for (key, slot, meaning) in entries {
            let is_members = matches!(owner, Owner::Class(_))
                && slot.table().is_some()
                && slot.table() == members(self.module, &self.module[id]);
            match meaning.filter(|it| !taken.contains(&it.column)) {
                _ if is_members => {}
                Some(meaning) if self.known(owner, meaning, key, slot) => {
                    taken.push(meaning.column)
                }
                _ => self.field(owner, key, slot, 0),
            }
        }
    }

    /// Takes a value as one of Setpiece's own, and says whether it is one.
    fn known(&mut self, owner: Owner, meaning: KeyMeaning, key: &str, slot: &Slot) -> bool {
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
            (SheetColumn::Input, Some(input)) if parse_chord(input).is_some() => {
                each.input = Some(input.to_owned())
            }
            _ => return false,
        }
        true
    }

    fn timing(&mut self, owner: Owner, meaning: KeyMeaning, slot: &Slot, guess: Option<String>) {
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
        let comment = replaced.or(guess).or(slot.formula.as_deref().map(str::to_owned));
        let radians = (meaning.unit == Some(RADIANS)).then(|| round(number));
        timing[field.index()] = Some(ListedTime { value, radians, is_bare, comment });
    }

    /// A table with names for keys gives a field for each of them.
    fn field(&mut self, owner: Owner, key: &str, slot: &Slot, depth: usize) {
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

    /// Reads a table of one value for each move or class, and says whether it is one.
    fn values(&mut self, id: TableId, lookups: &Lookups) -> bool {
        let (table, name) = (&self.module[id], self.module[id].name());
        let count = table.data().count();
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
            || !(is_of_moves || is_of_classes || (has_numbers && (is_timing || is_exceptions)))
        {
            return false;
        }
        let guess = (meaning.is_none() && has_numbers && is_exceptions && count > 0).then(|| {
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
            let owner = match self.classes.get(key).filter(|_| is_of_classes && !is_of_moves) {
                Some(&at) => Owner::Class(at),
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
        true
    }

    fn finish(mut self, unread: &[TableId]) -> Result<(ListedGame, Vec<Remark>), Refusal> {
        let module = self.module;
        let is_about_moves = |name: &str| {
            let starts =
                ["cooldown", "duration", "frequenc", "timing", "override", "class", "categor"];
            words(name)
                .iter()
                .any(|word| word == "moves" || starts.iter().any(|it| word.starts_with(it)))
        };
        for table in unread.iter().map(|&id| &module[id]) {
            let is_hidden = table.data().next().is_none()
                || is_about_moves(table.name())
                || self.game.moves.is_empty();
            self.doubt(table.doubt.clone().filter(|_| is_hidden));
            let hidden =
                table.named().filter(|it| is_about_moves(it.0) || is_about_moves(table.name()));
            hidden.for_each(|(_, slot)| self.doubt(slot.doubt()));
        }
        for (_, slot) in module.variables.iter().filter(|it| is_about_moves(&it.0)) {
            self.doubt(slot.doubt());
        }
        Refusal::if_any(&mut self.problems)?;
        if self.game.moves.is_empty() {
            return Err(Remark::new("the module has no table of moves").help(
                "it needs one such as `{ Shoot = { cooldown = 1 } }`, or a table of classes and one such as `{ Shoot = \"shot\" }`",
            ).into());
        }
        // Such modules give a move that has no class the lightest timing.
        if self.classes.contains_key(Category::Light.name()) {
            let unclassed = self.game.moves.iter_mut().filter(|each| each.class.is_none());
            unclassed.for_each(|each| each.class = Some(Category::Light.name().to_owned()));
        }

        let has_values = |id: &&TableId| module[**id].data().any(|it| it.1.table().is_none());
        let tables = unread.iter().filter(has_values).map(|&id| match module[id].name() {
            "" => format!("line {}", module[id].line),
            name => format!("`{}` (line {})", Truncated(name), module[id].line),
        });
        let lists = [
            ("these tables are not of moves or classes, and are not read", some_of(tables)),
            (
                "functions stay in your game, and `apply` leaves them alone",
                some_of(self.functions.iter().map(|it| Truncated(it))),
            ),
            (
                "other modules are not read",
                some_of(module.requires.iter().map(|line| format!("line {line}"))),
            ),
        ];
        let lists = lists.into_iter().filter(|it| !it.1.is_empty());
        self.notes.extend(lists.map(|(lead, list)| Remark::new(format!("{lead}: {list}"))));
        Ok((self.game, self.notes))
    }
}
