//! Gives each value the line of source that it came from, and what its formula refers to.

use std::sync::Arc;

use setpiece_analysis::{
    Analysis, FileRole, Label, Locator, Sources, Span, Symbol, TIMING, TimingField,
};
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{Category, Move, Named, Playbook, Printable, fold_case};

use super::text::row_key;
use super::{Resolved, ResolvedValue, ranges};

/// Where a value is written.
#[derive(Clone, Debug)]
pub(crate) struct SourceLine {
    pub at: Label,
    /// The quantity or the formula, if it is a number written as text.
    pub written: Option<String>,
    pub inputs: Vec<FormulaInput>,
}

/// A value that a formula refers to.
#[derive(Clone, Debug)]
pub(crate) struct FormulaInput {
    /// As a formula spells it.
    pub name: String,
    pub symbol: Symbol,
}

impl Resolved {
    /// Adds what only the sources that the playbook was compiled from can tell: the file and line
    /// of each value, and the ranges in `expect.toml`.
    #[must_use]
    pub fn traced(self, sources: &Sources) -> Self {
        self.with_origins(&Analysis::of(sources))
    }

    /// As [`Self::traced`], for sources that have been analysed already.
    #[doc(hidden)]
    #[must_use]
    pub fn with_origins(mut self, analysis: &Analysis) -> Self {
        let compilation = analysis.compilation();
        let path = analysis.path_of(&FileRole::Expect).unwrap_or_default();
        self.ranges = compilation.playbook.as_ref().map(|playbook| {
            OriginFiller { analysis, locator: analysis.locator() }.fill(playbook, &mut self);
            ranges::lines(&compilation.expectations, path)
        });
        self
    }
}

struct OriginFiller<'a> {
    analysis: &'a Analysis,
    locator: Locator<'a>,
}

impl OriginFiller<'_> {
    fn fill(mut self, playbook: &Playbook, resolved: &mut Resolved) {
        for &category in Category::ALL {
            for &field in TimingField::ALL {
                let symbol = Symbol::Timing(category, field);
                self.assign(&mut resolved.categories, &symbol.to_string(), &symbol);
            }
        }
        for (section, _, table) in playbook.rules().sections() {
            for key in table.keys() {
                let symbol = Symbol::Rule(section, key.name);
                self.assign(&mut resolved.rules, &symbol.to_string(), &symbol);
            }
        }
        for each in playbook.moves() {
            if let Some(resolved) = resolved.moves.get_mut(&fold_case(&each.name)) {
                self.fill_move(each, &mut resolved.values);
            }
        }
    }

    fn fill_move(&mut self, each: &Move, values: &mut [ResolvedValue]) {
        let name = Arc::<str>::from(each.name.as_str());
        if let Some(header) = self.analysis.definition(&Symbol::Move(Arc::clone(&name))) {
            self.place(values, "moveset", header);
        }
        let own = each.form.keys().iter().chain(each.action.table().keys()).map(|key| key.name);
        for key in own.chain(TIMING).chain(["kind", "category"]) {
            self.assign(values, key, &Symbol::MoveKey(Arc::clone(&name), key));
        }
    }

    /// Gives the value at `key`, or each of its rows, the origin of `symbol`.
    fn assign(&mut self, values: &mut [ResolvedValue], key: &str, symbol: &Symbol) {
        let Some(assignment) = self.analysis.assignment(symbol) else { return };
        for (at, &row) in assignment.items.iter().enumerate() {
            self.place(values, &row_key(key, at), row);
        }
        let number = self.place(values, key, assignment.key).filter(|it| it.json.is_number());
        let Some(origin) = number.and_then(|it| it.origin.as_mut()) else { return };
        origin.written = assignment.text.as_ref().map(|text| Printable(text.trim()).to_string());
        let input = |symbol: &Symbol| FormulaInput {
            name: Printable(&symbol.to_string()).to_string(),
            symbol: symbol.clone(),
        };
        origin.inputs = assignment.inputs.iter().map(input).collect();
    }

    fn place<'v>(
        &mut self,
        values: &'v mut [ResolvedValue],
        key: &str,
        span: Span,
    ) -> Option<&'v mut ResolvedValue> {
        let value = values.iter_mut().find(|value| value.key == key)?;
        let at = self.locator.locate(span);
        value.origin = Some(Box::new(SourceLine { at, written: None, inputs: Vec::new() }));
        Some(value)
    }
}
