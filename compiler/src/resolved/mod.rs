//! A playbook as named lines of text: the one form that is compared, explained and snapshotted.

mod explain;
mod origins;
pub(crate) mod ranges;
mod text;

use std::collections::BTreeMap;

use serde_json::Value as Json;
use setpiece_playbook::settings::Table;
use setpiece_playbook::{Category, FrameData, Move, MoveId, Named, Playbook, counted, fold_case};

pub use explain::UnknownMove;
pub(crate) use origins::Origin;
pub(crate) use ranges::Ranges;
pub(crate) use text::{spelt, unspelt};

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
    pub(crate) moves: BTreeMap<String, Block>,
    /// With keys such as `dribble.cooldown`.
    pub(crate) categories: Vec<Line>,
    /// With keys such as `ball.drag`.
    pub(crate) rules: Vec<Line>,
    /// What `expect.toml` asks, if that is known. A binary does not say.
    pub(crate) ranges: Option<Ranges>,
    /// The version of the simulation that measured the frame data, if there is any.
    pub(crate) simulation: Option<u32>,
}

/// One move.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub name: String,
    /// The first is its name, so that a change of letter case is seen.
    pub values: Vec<Line>,
    pub frames: Vec<Line>,
}

/// One value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub key: String,
    /// With its unit. Two values are equal if their text is.
    pub text: String,
    /// The ticks that it is played as, if it is rounded to them.
    pub ticks: Option<u32>,
    /// Whether it is a cooldown that a move has in place of its category's.
    pub overrides: bool,
    /// As the JSON export has it. A line read from a snapshot has only its text.
    pub json: Json,
    /// Where it was written, if the source is at hand and it is not a default.
    pub origin: Option<Box<Origin>>,
}

/// The keys of a move whose values come from its category.
pub(crate) const TIMING: [&str; 3] = ["cooldown", "duration", "frequency"];

impl Resolved {
    /// The values of a playbook, with no frame data and no source lines.
    pub fn of(playbook: &Playbook) -> Self {
        let categories = Category::ALL.iter().flat_map(|&category| {
            under(category.name(), text::timing(playbook.timing(category)).into())
        });
        let sections = playbook.rules().sections().into_iter();
        let moves = playbook.moves().iter();
        Self {
            moves: moves.map(|each| (fold_case(&each.name), Block::of(playbook, each))).collect(),
            categories: categories.collect(),
            rules: sections.flat_map(|(name, _, table)| under(name, text::table(table))).collect(),
            ranges: None,
            simulation: None,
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
            if let Some(block) = self.moves.get_mut(&fold_case(&each.name)) {
                block.frames = text::frames(&measure(id));
            }
        }
        self.simulation = Some(simulation);
        self
    }

    /// The line that a formula's reference leads to.
    fn follow(&self, input: &origins::Input) -> Option<&Line> {
        match &input.of_move {
            Some(name) => find(&self.moves.get(&fold_case(name))?.values, TIMING[0]),
            None => find(&self.categories, &input.name).or_else(|| find(&self.rules, &input.name)),
        }
    }

    /// What a line's formula depends on, directly or not, nearest first, each by its name.
    pub(crate) fn inputs<'a>(&'a self, line: &'a Line) -> Vec<(&'a str, &'a Line)> {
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

impl Block {
    fn of(playbook: &Playbook, each: &Move) -> Self {
        let mut values = vec![
            Line::word("name", &each.name),
            Line::word("moveset", &playbook[each.moveset]),
            Line::word("kind", each.kind().name()),
            Line::word("category", each.category.name()),
        ];
        let mut timing = text::timing(each.timing);
        timing[0].overrides = each.overridden;
        values.extend(timing);
        let tables: [&dyn Table; 2] = [each.action.table(), &each.form];
        values.extend(tables.into_iter().flat_map(text::table));
        let window = each.form.window(each.timing.duration.ticks());
        for line in &mut values {
            match line.key.as_str() {
                "windup" => line.ticks = Some(window.start),
                "active" => line.ticks = Some(window.end - window.start),
                _ => {}
            }
        }
        Self { name: each.name.clone(), values, frames: Vec::new() }
    }

    /// The text of one of its values, or nothing at all if it has no such key.
    pub fn text(&self, key: &str) -> &str {
        find(&self.values, key).map_or("", |line| &line.text)
    }

    /// The key of the category's value that `line`, which is one of this move's, is a copy of.
    pub fn inherits(&self, line: &Line) -> Option<String> {
        (TIMING.contains(&line.key.as_str()) && !line.overrides)
            .then(|| format!("{}.{}", self.text("category"), line.key))
    }
}

impl Line {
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

pub(crate) fn find<'a>(lines: &'a [Line], key: &str) -> Option<&'a Line> {
    lines.iter().find(|line| line.key == key)
}

fn under(owner: &str, lines: Vec<Line>) -> impl Iterator<Item = Line> {
    lines.into_iter().map(move |line| Line { key: format!("{owner}.{}", line.key), ..line })
}
