//! Reads `fields.toml`: the type of each of a team's fields, before any value is worked out.

use setpiece_playbook::limits::{
    MAX_CHOICES, MAX_FIELD_NUMBER, MAX_FIELDS, MAX_NAME_CHARS, MAX_TEXT_CHARS,
};
use setpiece_playbook::{Better, FieldDefinition, FieldType, Named, check, fold_case};

use crate::diagnostic::{Code, ProblemReport};
use crate::formula::{Formula, Measure, round};
use crate::syntax::{LayeredTable, TomlDocument, TomlEntry};
use crate::text::{Truncated, one_of};

/// The keys of a `[fields.name]` table, and what each is for.
pub const FIELD_KEYS: [(&str, &str); 10] = [
    ("type", "What sort of value it holds."),
    ("list", "Whether it holds a list of such values."),
    ("description", "What it is for. Editors, the report and the exports show this."),
    ("unit", "The unit of its numbers: one that formulas know, or any label of your own."),
    ("min", "The least that its numbers may be."),
    ("max", "The most that its numbers may be."),
    ("choices", "What a choice may be."),
    ("better", "Which way makes a move stronger, for patch notes."),
    ("default", "The value of a move that is given no other."),
    ("required", "True if every move must be given a value, and false if a move may have none."),
];

/// A `[fields.name]` table, with any that variants lay over it.
pub(crate) struct DeclaredField<'a> {
    pub header: TomlEntry<'a>,
    table: LayeredTable<'a>,
    /// Whether a syntax error took out a key, which could be any that is absent.
    lost_key: bool,
    /// Without its default. It is nothing if the declaration has an error.
    pub definition: Option<FieldDefinition>,
    pub default: Option<TomlEntry<'a>>,
}

/// A team's fields, in the order of the source.
#[derive(Default)]
pub(crate) struct DeclaredFields<'a> {
    pub all: Vec<DeclaredField<'a>>,
    /// Whether an error may have hidden a field, so that an unknown name is not reported.
    pub partial: bool,
}

impl<'a> DeclaredFields<'a> {
    pub fn read(documents: &[&'a TomlDocument<'a>], report: &mut ProblemReport) -> Self {
        let mut fields = Self::default();
        for &document in documents {
            fields.partial |= document.partial;
            for entry in document.root().iter() {
                let table = match entry.name {
                    "fields" => entry.table(report),
                    _ => {
                        let name = Truncated(entry.name);
                        let message = format!("fields.toml holds only `fields`, not `{name}`");
                        let help = format!("a field's header is `[fields.{name}]`");
                        report.add(Code::UnknownKey, entry.key, message).help(help);
                        None
                    }
                };
                fields.partial |= table.is_none();
                for header in table.unwrap_or_default().iter() {
                    fields.add(header, document, report);
                }
            }
        }
        fields.all.iter_mut().for_each(|field| field.define(report));
        fields
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|field| field.header.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone + '_ {
        self.all.iter().map(|field| field.header.name)
    }

    fn add(
        &mut self,
        header: TomlEntry<'a>,
        document: &TomlDocument<'a>,
        report: &mut ProblemReport,
    ) {
        let folded = fold_case(header.name);
        let at = match self.all.iter().position(|it| fold_case(it.header.name) == folded) {
            Some(at) if self.all[at].header.name == header.name => at,
            Some(at) => {
                let message = format!("the field `{}` is declared twice", Truncated(header.name));
                report
                    .add(Code::DuplicateKey, header.key, message)
                    .also(self.all[at].header.key, "first declared here")
                    .help(
                        "spell them alike, or rename one; letter case does not make another field",
                    );
                self.partial = true;
                return;
            }
            None if self.all.len() == MAX_FIELDS => {
                if !std::mem::replace(&mut self.partial, true) {
                    let message = format!("there are more fields than the limit of {MAX_FIELDS}");
                    report.add(Code::LimitExceeded, header.key, message).note("the first too many");
                }
                return;
            }
            None => {
                let (table, lost_key, definition, default) = Default::default();
                self.all.push(DeclaredField { header, table, lost_key, definition, default });
                self.all.len() - 1
            }
        };
        let (field, table) = (&mut self.all[at], header.table(report));
        field.lost_key |= document.lost_key_of(header) || table.is_none();
        table.inspect(|&table| field.table.push(table));
    }
}

impl<'a> DeclaredField<'a> {
    /// What its numbers measure, if it holds numbers and has no error.
    pub fn measure(&self) -> Option<Measure<'a>> {
        let definition = self.definition.as_ref().filter(|it| it.field_type.is_numeric())?;
        Some(self.measure_within(definition.field_type, definition.bounds()))
    }

    /// The same, if it holds one number, which a formula can then refer to.
    pub fn single_measure(&self) -> Option<Measure<'a>> {
        self.measure().filter(|_| self.definition.as_ref().is_some_and(|it| !it.is_list))
    }

    fn measure_within(&self, field_type: FieldType, bounds: [f64; 2]) -> Measure<'a> {
        let unit = self.table.get("unit").and_then(TomlEntry::as_text).unwrap_or_default();
        Measure::of_field(unit, bounds, field_type == FieldType::Integer)
    }

    fn define(&mut self, report: &mut ProblemReport) {
        let errors = report.error_count();
        let known = FIELD_KEYS.iter().map(|key| key.0);
        let unknown = self.table.iter().filter(|it| !known.clone().any(|key| key == it.name));
        let misspelt: Vec<_> =
            unknown.filter_map(|it| it.unknown_key("a field", known.clone(), report)).collect();
        let types = one_of(FieldType::NAMES.iter().copied());
        for (keys, help) in [
            (
                &["type"][..],
                &*format!(
                    "add `type` with {types}; a variant's field needs it too if the parent lacks it"
                ),
            ),
            (&["description"], "add a line such as `description = \"What the move costs.\"`"),
            (
                &["default", "required"],
                "add a `default`; or `required = true`; or `required = false` if a move may have none",
            ),
        ] {
            let is_there = |key: &&str| self.table.get(key).is_some() || misspelt.contains(key);
            if !keys.iter().any(is_there) && !self.lost_key {
                let message =
                    format!("the field `{}` has no `{}`", Truncated(self.header.name), keys[0]);
                report.add(Code::MissingKey, self.header.key, message).help(help);
            }
        }
        let Some(field_type) = self.table.get("type").and_then(|it| it.choice::<FieldType>(report))
        else {
            return;
        };
        let definition = self.read_keys(field_type, report);
        if report.error_count() == errors {
            self.report_faults(&definition, report);
        }
        self.definition = (report.error_count() == errors && !self.lost_key).then_some(definition);
    }

    fn read_keys(&mut self, field_type: FieldType, report: &mut ProblemReport) -> FieldDefinition {
        let mut field = FieldDefinition::new(self.header.name, field_type);
        let text = |key, report: &mut ProblemReport| {
            let entry = self.table.get(key)?;
            entry.text_within(MAX_TEXT_CHARS, report).map(str::to_owned)
        };
        field.description = text("description", report).unwrap_or_default();
        field.unit = text("unit", report).unwrap_or_default();
        field.is_list = self.table.get("list").and_then(|it| it.switch(report)).unwrap_or(false);
        field.better = self.table.get("better").and_then(|it| it.choice::<Better>(report));
        let measure = self.measure_within(field_type, [-MAX_FIELD_NUMBER, MAX_FIELD_NUMBER]);
        [field.min, field.max] =
            ["min", "max"].map(|key| bound(self.table.get(key)?, measure, report));

        let choices = self.table.get("choices").and_then(|it| it.list(report));
        let choices: Vec<_> = choices.into_iter().flatten().collect();
        if let Some(extra) = choices.get(MAX_CHOICES) {
            let message = format!("there are more choices than the limit of {MAX_CHOICES}");
            report.add(Code::LimitExceeded, extra.place, message).note("the first too many");
        }
        let choices = choices.iter().filter_map(|it| it.text_within(MAX_NAME_CHARS, report));
        field.choices = choices.map(str::to_owned).collect();

        self.default = self.table.get("default");
        let required = self.table.get("required").filter(|it| it.switch(report) == Some(true));
        match required.zip(self.default) {
            Some((required, default)) if required.key.file == default.key.file => {
                let message = "a field that has a default is never required";
                report
                    .add(Code::Inconsistent, required.key, message)
                    .also(default.key, "")
                    .help("remove one of them");
            }
            // Of the two, a variant's takes the place of its parent's.
            Some((required, default)) if required.key.file > default.key.file => {
                self.default = None
            }
            Some(_) | None => {}
        }
        field.is_required = required.is_some() && self.default.is_none();
        field
    }

    fn report_faults(&self, definition: &FieldDefinition, report: &mut ProblemReport) {
        let name = Truncated(self.header.name);
        if self.header.name.chars().nth(MAX_NAME_CHARS).is_some() {
            let message = format!("this name is over the limit of {MAX_NAME_CHARS} characters");
            report.add(Code::LimitExceeded, self.header.key, message);
        }
        for fault in check::field_faults(definition) {
            let place =
                fault.keys.iter().find_map(|key| self.table.get(key)).unwrap_or(self.header);
            let code = if fault.keys.is_empty() { Code::BadName } else { Code::Inconsistent };
            report.add(code, place.key, format!("in `{name}`, {}", fault.message)).help(fault.help);
        }
    }
}

/// A bound is needed before any value is worked out, so it cannot depend on one.
fn bound(entry: TomlEntry<'_>, measure: Measure<'_>, report: &mut ProblemReport) -> Option<f64> {
    let formula = Formula::read(entry, report)?;
    if let Some((_, part)) = formula.references().next() {
        let message = format!("`{}` cannot refer to another value", entry.name);
        report.add(Code::BadFormula, entry.within(part), message).help("write a number");
        return None;
    }
    formula.evaluate(&[], measure, report).map(round)
}
