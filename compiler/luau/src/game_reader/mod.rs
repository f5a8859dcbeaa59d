//! Reads the tables that have been found into a list of moves, classes and fields.

mod fallback;
mod records;
mod tables;

use std::collections::{BTreeSet, HashMap, HashSet};

use setpiece_analysis::{Truncated, name_key};
use setpiece_playbook::limits::{MAX_FIELDS, MAX_MOVES};
use setpiece_playbook::{Category, Named};
use setpiece_sheets::game::{ListedGame, ListedMove};
use setpiece_sheets::{Refusal, Remark, some_of, words};

use crate::shapes::Shapes;
use crate::uses::Uses;
use crate::values::{Doubt, Key, Module, Slot, TableId};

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
    functions: BTreeSet<String>,
    /// The keys of timing that `apply` does not know.
    unapplied: BTreeSet<String>,
    /// The entries in tables of moves that are none.
    passed_over: Vec<String>,
    /// The position of the class `light`, if it was made to stand in for the module's default.
    light: Option<usize>,
    /// What to say of the timing that is being read, if it is a guess that the game uses it.
    guess: Option<String>,
}

pub(crate) fn read(module: &Module, uses: &Uses) -> Result<(ListedGame, Vec<Remark>), Refusal> {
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
        unapplied: BTreeSet::new(),
        passed_over: Vec::new(),
        light: None,
        guess: None,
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
    let unread: Vec<_> = shapes
        .others
        .into_iter()
        .filter(|&id| !reader.defaults(id) && !reader.values(id, uses))
        .collect();
    reader.fall_back(&uses.fallbacks);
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
        if self.light.is_some() || self.classes.contains_key(Category::Light.name()) {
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
            ("these are not moves, and are not read", some_of(self.passed_over.iter())),
            (
                "`apply` does not set these keys, so have your game read `cooldown`, `duration` and `frequency`",
                some_of(self.unapplied.iter().map(|it| Truncated(it))),
            ),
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
