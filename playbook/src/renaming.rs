//! Tells which move of one playbook is which of another, across renames.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Draft, FieldType, FieldValue, Fields, LoadError, Playbook, fold_case};

/// For each of the `new` moves, the position of the `old` one that it is. Each is given by its
/// name and then its former names.
///
/// Moves of one name are paired first, since a name that was given up can be used again.
pub fn pair_moves(old: &[Vec<&str>], new: &[Vec<&str>]) -> Vec<Option<usize>> {
    let (mut pairs, mut taken) = (vec![None; new.len()], BTreeSet::new());
    for tried in [1, usize::MAX] {
        let mut by_name = BTreeMap::new();
        for (at, names) in old.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
            by_name.extend(names.iter().take(tried).map(|name| (fold_case(name), at)));
        }
        for (pair, names) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.is_none()) {
            let found = names.iter().take(tried).filter_map(|name| by_name.get(&fold_case(name)));
            *pair = found.copied().find(|&at| taken.insert(at));
        }
    }
    pairs
}

impl Playbook {
    /// This playbook with its moves named as in `other`, or nothing if none has been renamed.
    #[doc(hidden)]
    pub fn renamed_as_in(&self, other: &Self) -> Option<Result<Self, LoadError>> {
        let (own, others) = (self.entries(), other.entries());
        let [old, new] = [&own, &others]
            .map(|all| all.iter().map(|each| each.names().collect()).collect::<Vec<_>>());
        let pairs = pair_moves(&old, &new).into_iter().zip(&others);
        let renamed: BTreeMap<_, _> = pairs
            .filter_map(|(at, after)| Some((own[at?].name, after)))
            .filter(|(name, after)| fold_case(name) != fold_case(after.name))
            .collect();
        if renamed.is_empty() {
            return None;
        }

        fn follow(value: &FieldValue, name_of: &impl Fn(&str) -> Option<String>) -> FieldValue {
            match value {
                FieldValue::Text(name) => {
                    name_of(name).map_or_else(|| value.clone(), |it| FieldValue::Text(it.into()))
                }
                FieldValue::List(items) => {
                    FieldValue::List(items.iter().map(|it| follow(it, name_of)).collect())
                }
                FieldValue::Number(_) | FieldValue::Boolean(_) => value.clone(),
            }
        }
        let name_of = |name: &str| renamed.get(name).map(|after| after.name.to_owned());
        let of_moves = || self.fields().iter().filter(|it| it.field_type == FieldType::Move);
        let rename = |name: &mut String, former: &mut Vec<String>, fields: &mut Fields| {
            if let Some(after) = renamed.get(name.as_str()) {
                (*name, *former) = (after.name.to_owned(), after.former_names.to_vec());
            }
            for field in of_moves() {
                if let Some(value) = fields.get(&field.name).map(|it| follow(it, &name_of)) {
                    fields.set(field.name.as_str(), value);
                }
            }
        };
        let mut draft = Draft::of(self);
        for each in &mut draft.moves {
            rename(&mut each.name, &mut each.former_names, &mut each.fields);
        }
        for each in &mut draft.external_moves {
            rename(&mut each.name, &mut each.former_names, &mut each.fields);
        }
        for field in draft.fields.iter_mut().filter(|it| it.field_type == FieldType::Move) {
            field.default = field.default.as_ref().map(|it| follow(it, &name_of));
        }
        Some(draft.build())
    }
}
