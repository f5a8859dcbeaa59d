//! Gathers all the moves before any value is read, so that anything may refer to them.
//!
//! Playbooks are added from the farthest parent down. A variant's table for a move that it inherits
//! is laid over the parent's.

use foldhash::HashMap;
use setpiece_playbook::limits::{MAX_FORMER_NAMES, MAX_MOVES, MAX_NAME_CHARS};
use setpiece_playbook::settings::{KeySpec, KeyTable, Range, Shape};
use setpiece_playbook::{Form, Kind, Named};

use super::move_names::MoveNames;
use super::name_key::NameKey;
use crate::cache::{FileCache, MoveSlot};
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::files::name_key;
use crate::syntax::{LayeredTable, TomlDocument, TomlEntry, TomlValue, duplicate_move};
use crate::text::Truncated;

/// A `[moves.Name]` table, with any that variants lay over it.
pub(crate) struct DeclaredMove<'a> {
    /// The header that gives it its name.
    pub entry: TomlEntry<'a>,
    pub moveset: &'a str,
    /// The same for each move of the moveset, and for no other.
    pub moveset_id: usize,
    pub table: LayeredTable<'a>,
    /// Whether an earlier move has its name. Its keys are still checked.
    pub duplicate: bool,
    /// Whether a syntax error took out a key, which could be any that is absent.
    pub lost_key: bool,
    pub former_names: Vec<&'a str>,
    /// The layers of its first table and of its last.
    pub layers: [usize; 2],
    /// Where its values are kept, if it has only one table and that is in a sound file.
    pub slot: Option<&'a MoveSlot>,
}

impl DeclaredMove<'_> {
    /// Whether its table is known to have no formula, `fields` or `formerly`.
    pub fn is_plain(&self) -> bool {
        is_plain(self.slot)
    }

    pub fn kind(&self) -> Option<Kind> {
        Kind::from_name(self.table.get("kind")?.as_text()?)
    }

    pub fn is_external(&self) -> bool {
        self.table.get("external").is_some_and(|it| matches!(it.value, TomlValue::Switch(true)))
    }

    /// Its keys that hold a number, with their ranges.
    pub fn number_keys(&self) -> impl Iterator<Item = (&'static KeySpec, Range)> + use<> {
        let own = self.kind().map_or(&[][..], |kind| kind.action().table().keys());
        own.iter().chain(Form::default().keys()).filter_map(|key| match key.shape {
            Shape::Number(range) => Some((key, range)),
            _ => None,
        })
    }
}

/// Every move of the playbook, in the order of the files.
#[derive(Default)]
pub(crate) struct DeclaredMoves<'a> {
    pub moves: Vec<DeclaredMove<'a>>,
    pub(super) names: MoveNames<'a>,
    /// Each move that a variant took out, with its item of `remove`.
    pub removed: Vec<(&'a str, SourcePlace)>,
    /// Each moveset as it was first spelt, with its id.
    movesets: HashMap<NameKey<'a>, (&'a str, usize)>,
    /// The layer of each file.
    pub(super) layers: Vec<usize>,
    /// Whether an error may have hidden a move, so that an unknown name is not reported.
    pub partial: bool,
}

impl<'a> DeclaredMoves<'a> {
    /// It makes room for `expected` moves.
    pub fn new(layers: Vec<usize>, expected: usize) -> Self {
        let mut declared = Self { layers, moves: Vec::with_capacity(expected), ..Self::default() };
        declared.names.reserve(expected);
        declared
    }

    /// Takes out the moves that `items` name. Call it before the variant's own moves are added.
    pub fn remove(&mut self, items: &[TomlEntry<'a>], report: &mut ProblemReport) {
        let mut removals = vec![None; self.moves.len()];
        for &item in items {
            let Some(name) = item.text(report) else { continue };
            if let Ok(at) = self.named_by_item(name, item, report) {
                removals[at] = Some(item.place);
                self.removed.push((self.moves[at].entry.name, item.place));
            }
        }
        self.names.remove(&removals);
        let mut removals = removals.iter();
        self.moves.retain(|_| removals.next().is_some_and(Option::is_none));
    }

    /// Adds a moveset's moves, unless they take the playbook past its limit.
    pub fn add(
        &mut self,
        moveset: &'a str,
        document: &'a TomlDocument<'a>,
        cache: &'a FileCache,
        report: &mut ProblemReport,
    ) -> bool {
        let new = (moveset, self.movesets.len());
        let moveset = *self.movesets.entry(NameKey::new(moveset)).or_insert(new);
        let (mut is_empty, mut partial) = (true, document.partial);
        for entry in document.root().iter() {
            let moves = match entry.name {
                "moves" => entry.table(report),
                _ => {
                    not_a_move(entry, report);
                    None
                }
            };
            // A stray table may be a move, but a stray value cannot.
            partial |= moves.is_none() && (entry.name == "moves" || entry.as_table().is_some());
            let Some(moves) = moves else { continue };
            let slots = if document.is_sound { cache.move_slots(moves.count()) } else { &[] };
            for (at, entry) in moves.iter().enumerate() {
                is_empty = false;
                if !self.add_move(entry, moveset, document, slots.get(at), report) {
                    return false;
                }
            }
        }
        let is_blank = document.root().iter().all(|entry| entry.name == "moves");
        if is_empty && !partial && is_blank && document.layer == 0 {
            let message =
                format!("the moveset `{}` has no moves, and is left out", Truncated(moveset.0));
            report
                .add(Code::EmptyMoveset, document.place(), message)
                .help("add a `[moves.Name]` with its `kind`, or delete the file");
        }
        self.partial |= partial;
        true
    }

    fn add_move(
        &mut self,
        entry: TomlEntry<'a>,
        (moveset, moveset_id): (&'a str, usize),
        document: &TomlDocument<'a>,
        slot: Option<&'a MoveSlot>,
        report: &mut ProblemReport,
    ) -> bool {
        if entry.name.len() > MAX_NAME_CHARS && entry.name.chars().nth(MAX_NAME_CHARS).is_some() {
            let message = format!("this name is over the limit of {MAX_NAME_CHARS} characters");
            report.add(Code::LimitExceeded, entry.key, message);
        }
        let (table, layer) = (entry.table(report), document.layer);
        let formerly = table.filter(|_| !is_plain(slot)).and_then(|it| it.get("formerly"));
        let formerly = formerly.map(|it| former_names(it, report));
        let at = match self.inherited(entry, formerly.as_deref().unwrap_or_default(), layer, report)
        {
            Some(at) => {
                self.moves[at].slot = None;
                at
            }
            None if self.moves.len() == MAX_MOVES => {
                let message = format!("there are more moves than the limit of {MAX_MOVES}");
                report.add(Code::LimitExceeded, entry.key, message).note("the first too many");
                return false;
            }
            None => {
                let duplicate = !self.claim(entry.name, entry, self.moves.len(), report);
                // Made once there is room for it, so that it is written in its place.
                self.moves.extend(std::iter::once_with(|| DeclaredMove {
                    entry,
                    moveset,
                    moveset_id,
                    table: LayeredTable::default(),
                    duplicate,
                    lost_key: false,
                    former_names: Vec::new(),
                    layers: [layer; 2],
                    slot,
                }));
                self.moves.len() - 1
            }
        };
        let declared = &mut self.moves[at];
        if declared.moveset_id != moveset_id {
            in_other_moveset(entry, declared, report);
        }
        declared.layers[1] = layer;
        declared.lost_key |= document.lost_key_of(entry) || table.is_none();
        table.inspect(|&table| declared.table.push(table));
        if let Some(items) = formerly.filter(|_| !declared.duplicate) {
            self.moves[at].former_names.clear();
            items.into_iter().for_each(|(name, item)| self.add_former_name(name, item, at, report));
        }
        true
    }

    /// The parent's move that a variant's table is for. It has the table's name, or takes that name
    /// because `formerly` has its own.
    fn inherited(
        &mut self,
        entry: TomlEntry<'a>,
        formerly: &[(&str, TomlEntry<'a>)],
        layer: usize,
        report: &mut ProblemReport,
    ) -> Option<usize> {
        if layer == 0 {
            return None;
        }
        let is_inherited = |at: &usize| self.moves[*at].layers[1] < layer;
        let named = self.names.find(entry.name);
        // The parent may since have renamed the move too.
        let owner = |name| {
            self.names.find_current(name).or(self.names.find(name).filter(|_| named.is_none()))
        };
        let mut renamed = formerly.iter().filter_map(|(name, _)| owner(name));
        let renamed = renamed.find(|at| is_inherited(at) && named.is_none_or(|it| it == *at));
        if let Some(at) = renamed.filter(|&at| self.names.find_current(entry.name) != Some(at)) {
            self.names.rename(self.moves[at].entry.name, entry.name, at, entry.key);
            self.moves[at].entry = entry;
            return Some(at);
        }
        named.filter(is_inherited)?;
        self.named_by_key(entry, report).ok().or(named)
    }

    /// Gives the next move its name, or one that is declared a former name, if that is free.
    /// `entry` is the header, or the item of `formerly`.
    fn claim(
        &mut self,
        name: &'a str,
        entry: TomlEntry<'a>,
        at: usize,
        report: &mut ProblemReport,
    ) -> bool {
        let is_former = at < self.moves.len();
        let place = if is_former { entry.place } else { entry.key };
        let Err(first) = self.names.claim(name, at, place, is_former) else { return true };
        if !is_former && !first.is_former {
            duplicate_move(name, place, first.place, report);
            return false;
        }
        let note = |is_former| if is_former { "a former name here" } else { "a move's name here" };
        report
            .add(
                Code::DuplicateMove,
                place,
                format!("the name `{}` is used twice", Truncated(name)),
            )
            .note(note(is_former))
            .also(first.place, note(first.is_former))
            .help("take it out of `formerly`; players' keys for the old name then stop following");
        false
    }

    fn add_former_name(
        &mut self,
        name: &'a str,
        item: TomlEntry<'a>,
        at: usize,
        report: &mut ProblemReport,
    ) {
        let is_new = self.moves[at].former_names.iter().all(|it| name_key(it) != name_key(name));
        if is_new && self.claim(name, item, at, report) {
            self.moves[at].former_names.push(name);
        }
    }
}

fn is_plain(slot: Option<&MoveSlot>) -> bool {
    slot.and_then(MoveSlot::get).is_some_and(|values| values.is_plain)
}

fn former_names<'a>(
    entry: TomlEntry<'a>,
    report: &mut ProblemReport,
) -> Vec<(&'a str, TomlEntry<'a>)> {
    let items: Vec<_> = entry.list(report).into_iter().flatten().collect();
    if let Some(extra) = items.get(MAX_FORMER_NAMES) {
        let message = format!("`formerly` has more names than the limit of {MAX_FORMER_NAMES}");
        report.add(Code::LimitExceeded, extra.place, message).help("remove the oldest");
        return Vec::new();
    }
    let named = |item: TomlEntry<'a>| Some((item.text_within(MAX_NAME_CHARS, report)?, item));
    items.into_iter().filter_map(named).collect()
}

fn in_other_moveset(
    entry: TomlEntry<'_>,
    inherited: &DeclaredMove<'_>,
    report: &mut ProblemReport,
) {
    let (name, moveset) = (Truncated(entry.name), Truncated(inherited.moveset));
    report
        .add(
            Code::DuplicateMove,
            entry.key,
            format!("the parent has `{name}` in the moveset `{moveset}`"),
        )
        .help(format!(
            "to change it, put this in movesets/{moveset}.toml; to move it, list it in the \
             `remove` of variant.toml and give it all of its keys here"
        ));
}

fn not_a_move(entry: TomlEntry<'_>, report: &mut ProblemReport) {
    let name = Truncated(entry.name);
    let meant = report.closest(entry.name, ["moves"]);
    let help = match entry.name {
        "categories" | "cooldowns" | "durations" | "frequencies" => {
            "this belongs in balance.toml, beside `movesets`".to_owned()
        }
        "fields" => "declare a field in fields.toml, and set it under a move's header".to_owned(),
        _ if entry.as_table().is_some() => format!("a move's header is `[moves.{name}]`"),
        _ => "put it under a move's header, such as `[moves.Shoot]`".to_owned(),
    };
    let message = format!("a moveset holds only `moves`, not `{name}`");
    report
        .add(Code::UnknownKey, entry.key, message)
        .suggest(meant)
        .remedy(meant.map(|meant| entry.respell_key(meant)))
        .help(help);
}
