//! Says what may be written at any place in a source file, from the trees that the schemas are made of.

use serde_json::Value as Json;
use setpiece_analysis::{FileRole, PathStep};
use setpiece_playbook::{FieldDefinition, Kind, Named};

use super::source::SchemaSubject;

/// Keywords for what a schema cannot say. Those that are published have none of them.
pub(super) const PRIVATE: &str = "x-";
/// What a text names, and what a table's keys do: [`MOVE`], [`CATEGORY`] or [`INPUT`].
pub(super) const TEXT_NAMES: &str = "x-text";
pub(super) const KEYS_NAME: &str = "x-keys";
/// The usual units of a value that may be a formula.
pub(super) const UNITS: &str = "x-units";
/// Whether the description is the team's own text.
pub(super) const IS_OWN: &str = "x-own";
pub(super) const MOVE: &str = "move";
pub(super) const CATEGORY: &str = "category";
pub(super) const INPUT: &str = "input";

/// A sort of name that no schema can list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameSort {
    /// One of the playbook's moves.
    Move,
    /// One of its categories.
    Category,
    /// Keys and buttons, joined by `+`.
    Input,
}

/// The keys of one kind of file.
pub struct KeyGuide(Json);

/// A table, a list or a value in a [`KeyGuide`].
#[derive(Clone, Copy)]
pub struct GuideEntry<'a> {
    root: &'a Json,
    node: &'a Json,
    /// What `node` refers to. For a move, it is its kind's table.
    target: &'a Json,
}

impl KeyGuide {
    /// The guide to a file of a playbook with these `fields`. A stray's is empty.
    pub fn new(role: &FileRole, fields: &[FieldDefinition], is_variant: bool) -> Self {
        Self(SchemaSubject { fields, is_variant }.tree(role))
    }

    /// What is at `path`. Inside a move, that depends on its `kind`.
    pub fn at(&self, path: &[PathStep<'_>], kind: Option<Kind>) -> Option<GuideEntry<'_>> {
        path.iter().try_fold(GuideEntry::new(&self.0, &self.0)?, |entry, step| {
            let mut next = match step {
                PathStep::Item(_) => entry.item()?,
                PathStep::Key(name) => {
                    (entry.keys().find(|(key, _)| key == name).map(|it| it.1))
                        .or_else(|| GuideEntry::new(&self.0, &entry.node["additionalProperties"]))?
                }
            };
            if next.node.get("allOf").is_some() {
                next.target = &self.0["definitions"][kind.map_or("without_kind", Kind::name)];
            }
            Some(next)
        })
    }
}

impl<'a> GuideEntry<'a> {
    fn new(root: &'a Json, node: &'a Json) -> Option<Self> {
        let target = node["$ref"].as_str().and_then(|it| root.pointer(&it[1..])).unwrap_or(node);
        node.is_object().then_some(Self { root, node, target })
    }

    fn get(self, keyword: &str) -> &'a Json {
        self.node.get(keyword).unwrap_or(&self.target[keyword])
    }

    /// What it means. A number's says what its range is.
    pub fn about(self) -> &'a str {
        self.get("description").as_str().unwrap_or_default()
    }

    /// Whether [`Self::about`] is the team's own text.
    pub fn is_own(self) -> bool {
        self.get(IS_OWN) == true
    }

    /// The value that it has if it is left out.
    pub fn default(self) -> Option<&'a Json> {
        self.node.get("default")
    }

    /// A table's keys, apart from any that the user names.
    pub fn keys(self) -> impl Iterator<Item = (&'a str, Self)> {
        let [own, more] = [self.node, self.target].map(|it| it["properties"].as_object());
        let more = more.into_iter().flatten();
        let more = more.filter(move |(name, _)| own.is_none_or(|own| !own.contains_key(*name)));
        let all = own.into_iter().flatten().chain(more);
        all.filter_map(move |(name, node)| Some((name.as_str(), Self::new(self.root, node)?)))
    }

    /// A list's items.
    pub fn item(self) -> Option<Self> {
        Self::new(self.root, self.get("items"))
    }

    /// Whether it is a table.
    pub fn is_table(self) -> bool {
        self.get("type") == "object"
    }

    /// Whether it is true or false.
    pub fn is_switch(self) -> bool {
        self.get("type") == "boolean"
    }

    /// The texts that it may be, if they are few.
    pub fn choices(self) -> impl Iterator<Item = &'a str> {
        self.get("enum").as_array().into_iter().flatten().filter_map(Json::as_str)
    }

    /// Its usual units, if it is a number, which may be a formula too.
    pub fn units(self) -> Option<Vec<&'a str>> {
        Some(self.get(UNITS).as_array()?.iter().filter_map(Json::as_str).collect())
    }

    /// What its text names.
    pub fn text_names(self) -> Option<NameSort> {
        name_sort(self.get(TEXT_NAMES))
    }

    /// What the keys that the user chooses in it name.
    pub fn keys_name(self) -> Option<NameSort> {
        name_sort(self.get(KEYS_NAME))
    }
}

fn name_sort(keyword: &Json) -> Option<NameSort> {
    let sorts = [(MOVE, NameSort::Move), (CATEGORY, NameSort::Category), (INPUT, NameSort::Input)];
    sorts.into_iter().find(|(name, _)| keyword == name).map(|(_, sort)| sort)
}
