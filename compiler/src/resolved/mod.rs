//! A playbook's values as they are shown: the form that is compared, explained and snapshotted.
//!
//! A binary and a snapshot have this form too. What only source can tell comes from its analysis.

mod fields;
mod origins;
pub(crate) mod ranges;
pub mod shown;
mod text;

use std::collections::BTreeMap;

pub(crate) use origins::SourceLine;
pub(crate) use ranges::ResolvedRanges;
use serde_json::Value as Json;
use setpiece_analysis::{Symbol, TIMING, TimingField};
use setpiece_playbook::{
    Better, FrameData, MoveEntry, MoveId, Named, Playbook, Rules, counted, fold_case,
};
pub(crate) use text::{quoted, shared_cooldown, spelt, unspelt};

use crate::idle_cooldown::CooldownFacts;

/// Every value of a playbook, as a designer reads it. The default is no playbook at all.
///
/// ```
/// use setpiece_compiler::{Resolved, Sources, compile, diff};
///
/// let mut sources = Sources::builtin();
/// let old = Resolved::of(&compile(&sources).playbook.unwrap());
/// sources.add("movesets/Extra.toml", "[moves.Screamer]\nkind = \"volley\"\n");
/// let new = Resolved::of(&compile(&sources).playbook.unwrap());
/// assert!(diff(&old, &new).to_string().starts_with("1 move added"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// By name, without letter case.
    pub(crate) moves: BTreeMap<String, ResolvedMove>,
    /// With keys such as `dribble.cooldown`.
    pub(crate) categories: Vec<ResolvedValue>,
    /// The team's own categories and fields, with keys such as `fields.stamina`.
    pub(crate) definitions: Vec<ResolvedValue>,
    /// The fields' defaults and the categories' values of them, if the source is at hand.
    pub(crate) shared_fields: Vec<ResolvedValue>,
    /// The folders of a variant's parents, the nearest first, if the source is at hand.
    pub(crate) parents: Vec<String>,
    /// With keys such as `ball.drag`.
    pub(crate) rules: Vec<ResolvedValue>,
    /// What `expect.toml` asks, if that is known. A binary does not say.
    pub(crate) ranges: Option<ResolvedRanges>,
    /// The version of the simulation that measured the frame data, if there is any.
    pub(crate) simulation: Option<u32>,
}

/// One move.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResolvedMove {
    pub name: String,
    /// The first is its name, so that a change of letter case is seen.
    pub values: Vec<ResolvedValue>,
    pub frames: Vec<ResolvedValue>,
    /// What decides whether its cooldown can bite. A snapshot does not say.
    pub cooldown: Option<CooldownFacts>,
}

/// One value.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResolvedValue {
    pub key: String,
    /// With its unit. Two values are equal if their text is.
    pub text: String,
    /// The ticks that it is played as, if it is rounded to them.
    pub ticks: Option<u32>,
    /// Whether it is timing that a move has in place of its category's.
    pub overrides: bool,
    /// For one of a team's fields, whether patch notes tell of it, and which way is stronger.
    pub is_for_players: bool,
    pub better: Option<Better>,
    /// As the JSON export has it. A line read from a snapshot has only its text.
    pub json: Json,
    /// Where it was written, if the source is at hand and it is not a default.
    pub origin: Option<Box<SourceLine>>,
}

impl Resolved {
    /// The values of a playbook, with no frame data and no source lines.
    pub fn of(playbook: &Playbook) -> Self {
        let categories = playbook.categories().iter();
        let categories = categories
            .flat_map(|it| under(&it.name, text::timing(it.timing, it.shared_cooldown).into()));
        let moves = playbook.entries().into_iter();
        Self {
            moves: moves.map(|it| (fold_case(it.name), ResolvedMove::of(playbook, &it))).collect(),
            categories: categories.collect(),
            definitions: fields::definitions(playbook),
            rules: rule_lines(playbook.rules()),
            ..Self::default()
        }
    }

    /// Adds the frame data of each of `playbook`'s moves, as version `simulation` measures it.
    #[must_use]
    pub fn measured(
        mut self,
        playbook: &Playbook,
        simulation: u32,
        mut measure: impl FnMut(MoveId) -> FrameData,
    ) -> Self {
        for (id, each) in playbook.iter() {
            if let Some(resolved_move) = self.moves.get_mut(&fold_case(&each.name)) {
                resolved_move.frames = text::frames(&measure(id));
            }
        }
        self.simulation = Some(simulation);
        self
    }

    /// The line that a formula's reference leads to.
    fn follow(&self, input: &origins::FormulaInput) -> Option<&ResolvedValue> {
        match &input.symbol {
            Symbol::MoveKey(name, key) => find(&self.moves.get(&fold_case(name))?.values, key),
            Symbol::MoveField(name, field) => {
                find(&self.moves.get(&fold_case(name))?.values, &format!("fields.{field}"))
            }
            Symbol::Field(_) | Symbol::CategoryField(..) => find(&self.shared_fields, &input.name),
            Symbol::Timing(..) => find(&self.categories, &input.name),
            Symbol::Rule(..) => find(&self.rules, &input.name),
            Symbol::Category(_) | Symbol::Move(_) => None,
        }
    }

    /// What a line's formula depends on, directly or not, nearest first, each by its name.
    pub(crate) fn inputs<'a>(
        &'a self,
        line: &'a ResolvedValue,
    ) -> Vec<(&'a str, &'a ResolvedValue)> {
        /// Enough for any formula that a person can follow, and it keeps a long chain cheap.
        const MAX_INPUTS: usize = 32;
        let mut found = vec![("", line)];
        let mut next = 0;
        while let Some(&(_, line)) = found.get(next) {
            for input in line.origin.iter().flat_map(|origin| &origin.inputs) {
                if found.len() <= MAX_INPUTS && found.iter().all(|it| it.0 != input.name) {
                    found.extend(self.follow(input).map(|line| (input.name.as_str(), line)));
                }
            }
            next += 1;
        }
        found.split_off(1)
    }
}

impl ResolvedMove {
    fn of(playbook: &Playbook, each: &MoveEntry<'_>) -> Self {
        let category = &playbook[each.category];
        let mut values = vec![
            ResolvedValue::word("name", each.name),
            ResolvedValue::word("moveset", each.moveset),
        ];
        values.extend(each.kind().map(|kind| ResolvedValue::word("kind", kind.name())));
        values.extend(
            each.is_external().then(|| ResolvedValue::new("external", "true".into(), true.into())),
        );
        if !each.former_names.is_empty() {
            let names: Vec<_> = each.former_names.iter().map(|name| text::quoted(name)).collect();
            let text = format!("[{}]", names.join(", "));
            values.push(ResolvedValue::new("formerly", text, each.former_names.into()));
        }
        values.push(ResolvedValue::word("category", &category.name));
        let timing =
            text::timing(each.timing, category.shared_cooldown).into_iter().zip(TimingField::ALL);
        values.extend(
            timing.map(|(line, field)| ResolvedValue {
                overrides: field.is_in(each.overrides),
                ..line
            }),
        );
        values.extend(each.action.into_iter().flat_map(|action| text::table(action.table())));
        values.extend(text::table(each.form));
        values.extend(fields::of_move(playbook, each));
        let window = each.form.window(each.timing.duration.ticks());
        for line in &mut values {
            match line.key.as_str() {
                "windup" => line.ticks = Some(window.start),
                "active" => line.ticks = Some(window.end - window.start),
                _ => {}
            }
        }
        let cooldown = each.id.map(|id| CooldownFacts::of(playbook, &playbook[id]));
        Self { name: each.name.to_owned(), values, frames: Vec::new(), cooldown }
    }

    /// Its name, and then those that it has had. A snapshot has these only as text.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            serde_json::from_str(self.text("formerly")).unwrap_or_default();
        names.insert(0, self.name.clone());
        names
    }

    pub fn is_external(&self) -> bool {
        find(&self.values, "external").is_some()
    }

    /// Its kind, with a word for an external move.
    pub fn sort(&self) -> String {
        let words = [if self.is_external() { "external" } else { "" }, self.text("kind")];
        words.join(" ").trim().to_owned()
    }

    /// The text of one of its values, or nothing at all if it has no such key.
    pub fn text(&self, key: &str) -> &str {
        find(&self.values, key).map_or("", |line| &line.text)
    }

    /// The key of the category's value that `line`, which is one of this move's, is a copy of.
    pub fn inherits(&self, line: &ResolvedValue) -> Option<String> {
        (TIMING.contains(&line.key.as_str()) && !line.overrides)
            .then(|| format!("{}.{}", self.text("category"), line.key))
    }
}

impl ResolvedValue {
    pub fn new(key: &str, text: String, json: Json) -> Self {
        Self { key: key.to_owned(), text, json, ..Self::default() }
    }

    pub fn word(key: &str, name: &str) -> Self {
        Self::new(key, spelt(name), name.into())
    }

    /// Its text, with its ticks if it is a time.
    pub fn with_ticks(&self) -> String {
        match self.ticks.filter(|_| self.text.ends_with(" ms")) {
            Some(ticks) => format!("{} ({})", self.text, counted(ticks as usize, "tick")),
            None => self.text.clone(),
        }
    }
}

pub(crate) fn find<'a>(lines: &'a [ResolvedValue], key: &str) -> Option<&'a ResolvedValue> {
    lines.iter().find(|line| line.key == key)
}

/// With keys such as `ball.drag`.
pub(crate) fn rule_lines(rules: &Rules) -> Vec<ResolvedValue> {
    rules
        .sections()
        .into_iter()
        .flat_map(|(name, _, table)| under(name, text::table(table)))
        .collect()
}

fn under(owner: &str, lines: Vec<ResolvedValue>) -> impl Iterator<Item = ResolvedValue> {
    lines
        .into_iter()
        .map(move |line| ResolvedValue { key: format!("{owner}.{}", line.key), ..line })
}
