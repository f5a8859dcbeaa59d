//! Gives each value the line of source that it came from, and what its formula refers to.

use std::sync::Arc;

use setpiece_analysis::{
    Analysis, FileRole, Label, Locator, Sources, Span, Symbol, TIMING, TimingField, TypedValue,
    ValueOrigin,
};
use setpiece_playbook::settings::KeyTable;
use setpiece_playbook::{MoveEntry, Named, Playbook, Printable, fold_case};

use super::text::row_key;
use super::{Resolved, ResolvedValue, fields, ranges};

/// Where a value is written.
#[derive(Clone, Debug)]
pub(crate) struct SourceLine {
    pub at: Label,
    /// The quantity or the formula, if it is a number written as text.
    pub written: Option<String>,
    pub inputs: Vec<FormulaInput>,
    /// The value that the line is for, if this one only takes it from there.
    pub taken_from: Option<String>,
}

impl SourceLine {
    pub fn at(at: Label) -> Box<Self> {
        Box::new(Self { at, written: None, inputs: Vec::new(), taken_from: None })
    }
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
        self.parents = analysis.parent_folders().to_vec();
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
        for category in playbook.categories() {
            for &field in TimingField::ALL {
                let symbol = Symbol::Timing(category.name.as_str().into(), field);
                self.assign(&mut resolved.categories, &symbol.to_string(), &symbol);
            }
        }
        for (section, _, table) in playbook.rules().sections() {
            for key in table.keys() {
                let symbol = Symbol::Rule(section, key.name);
                self.assign(&mut resolved.rules, &symbol.to_string(), &symbol);
            }
        }
        for field in playbook.fields() {
            let name = Arc::<str>::from(field.name.as_str());
            let categories = playbook.categories().iter();
            let symbols =
                categories.map(|it| Symbol::CategoryField(it.name.as_str().into(), name.clone()));
            for symbol in symbols.chain([Symbol::Field(name.clone())]) {
                let value = self.analysis.value(&symbol);
                if let Some(TypedValue::Field(value)) =
                    value.as_ref().and_then(|it| it.value.as_ref())
                {
                    let key = symbol.to_string();
                    let mut line =
                        [ResolvedValue { key: key.clone(), ..fields::line(field, value) }];
                    self.assign(&mut line, &key, &symbol);
                    resolved.shared_fields.extend(line);
                }
            }
        }
        for each in playbook.entries() {
            if let Some(resolved) = resolved.moves.get_mut(&fold_case(each.name)) {
                self.fill_move(&each, &mut resolved.values);
            }
        }
    }

    fn fill_move(&mut self, each: &MoveEntry<'_>, values: &mut [ResolvedValue]) {
        let name = Arc::<str>::from(each.name);
        if let Some(header) = self.analysis.definition(&Symbol::Move(Arc::clone(&name))) {
            self.place(values, "moveset", header);
        }
        let own =
            each.form.keys().iter().chain(each.action.into_iter().flat_map(|it| it.table().keys()));
        for key in own
            .map(|key| key.name)
            .chain(TIMING)
            .chain(["kind", "category", "external", "formerly"])
        {
            self.assign(values, key, &Symbol::MoveKey(Arc::clone(&name), key));
        }
        for (field, _) in each.fields.iter() {
            let symbol = Symbol::MoveField(Arc::clone(&name), field.into());
            self.assign(values, &format!("fields.{field}"), &symbol);
        }
    }

    /// The value at the end of the chain that `symbol` is inherited along, unless it has its own line.
    fn taken_from(&self, symbol: &Symbol) -> Option<String> {
        let ValueOrigin::Inherited(from) = &self.analysis.value(symbol)?.origin.clone() else {
            return None;
        };
        self.taken_from(from).or_else(|| match from {
            Symbol::Field(_) => Some("its default".to_owned()),
            _ => Some(from.to_string()),
        })
    }

    /// Gives the value at `key`, or each of its rows, the origin of `symbol`.
    fn assign(&mut self, values: &mut [ResolvedValue], key: &str, symbol: &Symbol) {
        let Some(assignment) = self.analysis.assignment(symbol) else { return };
        for (at, &row) in assignment.items.iter().enumerate() {
            self.place(values, &row_key(key, at), row);
        }
        let Some(ResolvedValue { origin: Some(origin), json, .. }) =
            self.place(values, key, assignment.key)
        else {
            return;
        };
        origin.taken_from = self.taken_from(symbol);
        if !json.is_number() {
            return;
        }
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
        value.origin = Some(SourceLine::at(at));
        Some(value)
    }
}
