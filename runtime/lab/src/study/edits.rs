//! What differs between two playbooks, split by whether a match between bots can meet it.

use std::collections::{BTreeMap, BTreeSet};

use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{Move, MoveEntry, Playbook, fold_case};

/// Bots ask for a move by its number, and do not hear.
const UNMET_BY_MOVES: [&str; 2] = ["input", "sound"];
/// The lab's matches have no officials.
const UNMET_RULES: [&str; 2] = ["referee.desk_wait", "referee.review_time"];

/// A move that differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditedMove {
    /// As the new playbook spells it, if that has it.
    pub name: String,
    /// How it differs.
    pub edit: MoveEdit,
}

/// How a move differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveEdit {
    /// Only the new playbook has it.
    Added,
    /// Only the old one has.
    Removed,
    /// These keys differ, whether they are its own or its category's.
    Keys(Vec<&'static str>),
}

/// The differences between two playbooks.
#[derive(Clone, Debug, Default)]
pub struct PlaybookEdits {
    /// The moves that may play differently.
    pub moves: Vec<EditedMove>,
    /// The rules that may, such as `ball.gravity`.
    pub rules: Vec<String>,
    /// The keys that no match between bots depends on, such as `Shoot.sound`.
    pub unmet: Vec<String>,
}

impl PlaybookEdits {
    /// Moves are matched by name.
    pub fn between(old: &Playbook, new: &Playbook) -> Self {
        let mut edits = Self::default();
        let mut left: BTreeMap<_, _> =
            old.moves().iter().map(|each| (fold_case(&each.name), each)).collect();
        for after in new.moves() {
            let name = after.name.clone();
            let Some(before) = left.remove(&fold_case(&name)) else {
                edits.moves.push(EditedMove { name, edit: MoveEdit::Added });
                continue;
            };
            let (unmet, keys): (Vec<_>, Vec<_>) = keys_of_move([old, new], [before, after])
                .partition(|key| UNMET_BY_MOVES.contains(key));
            edits.unmet.extend(unmet.iter().map(|key| format!("{name}.{key}")));
            if !keys.is_empty() {
                edits.moves.push(EditedMove { name, edit: MoveEdit::Keys(keys) });
            }
        }
        let removed = |each: &Move| EditedMove { name: each.name.clone(), edit: MoveEdit::Removed };
        edits.moves.extend(left.into_values().map(removed));
        edits.unmet.extend(of_the_teams_game(old, new));
        for (before, after) in old.rules().sections().into_iter().zip(new.rules().sections()) {
            for key in keys_of_table(before.2, after.2).map(|key| format!("{}.{key}", after.0)) {
                let is_met = !UNMET_RULES.contains(&key.as_str());
                if is_met { &mut edits.rules } else { &mut edits.unmet }.push(key);
            }
        }
        edits
    }
}

/// The fields and the external moves that differ.
fn of_the_teams_game(old: &Playbook, new: &Playbook) -> BTreeSet<String> {
    let mut left: BTreeMap<_, _> =
        old.entries().into_iter().map(|each| (fold_case(each.name), each)).collect();
    let mut keys = BTreeSet::new();
    for after in new.entries() {
        let before = left.remove(&fold_case(after.name));
        let is_same = |it: MoveEntry<'_>| {
            (it.id, it.timing, it.form, it.action) == (None, after.timing, after.form, after.action)
        };
        if after.is_external() && !before.is_some_and(is_same) {
            keys.insert(after.name.to_owned());
        }
        for (name, _) in before.iter().flat_map(|it| it.fields.iter().chain(after.fields.iter())) {
            if before.and_then(|it| it.fields.get(name)) != after.fields.get(name) {
                keys.insert(format!("fields.{name}"));
            }
        }
    }
    keys.extend(left.values().filter(|it| it.is_external()).map(|it| it.name.to_owned()));
    keys
}

fn keys_of_move(
    [old, new]: [&Playbook; 2],
    [a, b]: [&Move; 2],
) -> impl Iterator<Item = &'static str> {
    let given = [
        ("kind", a.kind() != b.kind()),
        ("moveset", old[a.moveset] != new[b.moveset]),
        ("category", old[a.listed_in].name != new[b.listed_in].name),
        ("cooldown", a.timing.cooldown != b.timing.cooldown),
        ("shared_cooldown", old[a.listed_in].shared_cooldown != new[b.listed_in].shared_cooldown),
        ("duration", a.timing.duration != b.timing.duration),
        ("frequency", a.timing.frequency != b.timing.frequency),
    ];
    let form = (a.form != b.form).then(|| keys_of_table(&a.form, &b.form));
    let action = (a.kind() == b.kind() && a.action != b.action)
        .then(|| keys_of_table(a.action.table(), b.action.table()));
    let given = given.into_iter().filter(|it| it.1).map(|it| it.0);
    given.chain(form.into_iter().chain(action).flatten())
}

/// The keys that differ between two tables of one type. A value has no equality of its own, but it
/// prints exactly.
fn keys_of_table(
    old: &dyn KeyTable,
    new: &dyn KeyTable,
) -> impl Iterator<Item = &'static str> + use<> {
    let (keys, entries) = (old.keys(), [old.entries(), new.entries()]);
    keys.iter().map(|key| key.name).filter(move |&name| {
        // An optional key that is unset has no entry.
        let [a, b] = entries.each_ref().map(|all| all.iter().find(|it| it.0.name == name));
        format!("{:?}", a.map(|it| &it.1)) != format!("{:?}", b.map(|it| &it.1))
    })
}
