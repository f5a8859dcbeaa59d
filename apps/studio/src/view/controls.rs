//! A control for each value: its sort, range, unit, meaning and origin.

use serde::Serialize;
use serde_json::Value as Json;
use setpiece_compiler::analysis::{
    Analysis, Locator, Symbol, TimingField, ValueOrigin, is_formula,
};
use setpiece_compiler::shown;
use setpiece_playbook::settings::{JOINT, KeySpec, Range, Shape, Unit};
use setpiece_playbook::{
    Condition, Face, FieldDefinition, Form, Kind, KnownFieldType, Named, Sound,
};

use crate::edit::{Owner, Slot, key_specs};
use crate::version::Version;

/// The keys of every move that shape its motion, which the page keeps together.
const MOTION_KEYS: [&str; 7] = ["windup", "active", "limbs", "hitbox", "mobility", "lunge", "jump"];

#[derive(Serialize)]
pub struct Control {
    key: String,
    about: String,
    #[serde(flatten)]
    sort: ControlSort,
    /// Null if it is unset or has an error.
    value: Json,
    /// What its line says, if that is a formula or has an error.
    text: Option<String>,
    source: ValueSource,
    /// The line that sets it, or the value that it follows.
    origin: String,
    /// Whether the playbook's own line for it can be taken out.
    can_clear: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ValueSource {
    Own,
    Parent,
    Follows,
    Default,
}

#[derive(Serialize)]
#[serde(tag = "sort", rename_all = "snake_case")]
enum ControlSort {
    /// It is shown in `unit`, one of which is `size` of the value's own.
    Number {
        min: Option<f64>,
        max: Option<f64>,
        unit: String,
        size: f64,
        is_whole: bool,
    },
    Flag,
    Choice {
        choices: Vec<Choice>,
    },
    Set {
        choices: Vec<Choice>,
    },
    Input,
    Text,
    /// The name of a move.
    Move,
    Angles {
        min: f64,
        max: f64,
    },
    Rows {
        columns: Vec<Column>,
    },
    List {
        item: Box<Self>,
    },
}

#[derive(Serialize)]
pub struct Choice {
    name: String,
    about: &'static str,
}

#[derive(Serialize)]
struct Column {
    key: &'static str,
    about: &'static str,
    #[serde(flatten)]
    sort: ControlSort,
}

#[derive(Serialize)]
pub struct ControlGroup {
    title: String,
    controls: Vec<Control>,
}

impl ControlSort {
    fn number(Range { unit, min, max }: Range) -> Self {
        let unit = unit.symbol().to_owned();
        Self::Number { min: Some(min), max: Some(max), unit, size: 1.0, is_whole: false }
    }

    fn of_key(spec: &KeySpec) -> Self {
        match spec.shape {
            Shape::Number(range) => Self::number(range),
            Shape::Flag => Self::Flag,
            Shape::Choice(names) => Self::Choice { choices: choices(names) },
            Shape::Set(names) => Self::Set { choices: choices(names) },
            Shape::Chord => Self::Input,
            Shape::Angles => Self::Angles { min: JOINT.min, max: JOINT.max },
            Shape::Rows(keys) => {
                let column = |it: &KeySpec| Column {
                    key: it.name,
                    about: it.about(),
                    sort: Self::of_key(it),
                };
                Self::Rows { columns: keys.iter().map(column).collect() }
            }
        }
    }

    fn of_field(field: &FieldDefinition) -> Self {
        let (min, max, unit) = (field.min, field.max, field.unit.clone());
        let one = match field.field_type.known() {
            KnownFieldType::Number => Self::Number { min, max, unit, size: 1.0, is_whole: false },
            KnownFieldType::Integer => Self::Number { min, max, unit, size: 1.0, is_whole: true },
            KnownFieldType::Boolean => Self::Flag,
            KnownFieldType::Text => Self::Text,
            KnownFieldType::Choice => Self::Choice { choices: unexplained(&field.choices) },
            KnownFieldType::Move => Self::Move,
        };
        if field.is_list { Self::List { item: Box::new(one) } } else { one }
    }
}

/// Names, each with its meaning if they are one of the lists that explain themselves.
fn choices(names: &[&str]) -> Vec<Choice> {
    fn explained<T: Named>(names: &[&str]) -> Option<Vec<Choice>> {
        let choice = |it: &T| Choice { name: it.name().to_owned(), about: it.about() };
        (T::NAMES == names).then(|| T::ALL.iter().map(choice).collect())
    }
    let lists = [explained::<Kind>, explained::<Condition>, explained::<Face>, explained::<Sound>];
    lists.iter().find_map(|list| list(names)).unwrap_or_else(|| unexplained(names))
}

fn unexplained(names: &[impl AsRef<str>]) -> Vec<Choice> {
    names.iter().map(|name| Choice { name: name.as_ref().to_owned(), about: "" }).collect()
}

/// Makes the controls of one version.
pub struct ControlMaker<'a> {
    version: &'a Version,
    locator: Locator<'a>,
}

impl<'a> ControlMaker<'a> {
    pub fn new(version: &'a Version) -> Self {
        Self { version, locator: version.analysis.locator() }
    }

    pub fn timing(&mut self, owner: &Owner, field: TimingField) -> Option<Control> {
        let mut control =
            self.control(owner, field.name(), field.about(), ControlSort::number(field.range()))?;
        if let Owner::Category(name) = owner {
            let is_one_of_eight = setpiece_playbook::Category::from_name(name).is_some();
            control.can_clear &=
                !is_one_of_eight || !field.is_required() || self.version.sources.is_variant();
        }
        Some(control)
    }

    fn control(
        &mut self,
        owner: &Owner,
        key: &str,
        about: &str,
        mut sort: ControlSort,
    ) -> Option<Control> {
        let analysis = &self.version.analysis;
        let slot = Slot::find(analysis, owner, key).ok()?;
        if let (ControlSort::Number { unit, size, .. }, Some(written)) =
            (&mut sort, slot.unit(analysis))
        {
            (*unit, *size) = (written.spelling.trim().to_owned(), written.size);
        }
        // Boxes that took seconds beside boxes that took milliseconds would invite slips of a thousand.
        if let (ControlSort::Number { unit, size, .. }, Some((Unit::Time, _))) =
            (&mut sort, slot.measure)
            && !key.starts_with("fields.")
            && !unit.starts_with("tick")
        {
            (*unit, *size) = ("ms".to_owned(), 1e-3);
        }
        let traced = analysis.value(&slot.symbol);
        let value = match traced.as_ref().map(|it| it.value.as_ref()) {
            Some(Some(value)) => shown::value_json(value),
            Some(None) | None => unindexed(analysis, &slot.symbol),
        };
        let (source, origin, text) = match traced.as_ref().map(|it| &it.origin) {
            Some(ValueOrigin::Assigned(line)) => {
                let at = self.locator.locate(line.key);
                let is_parents = self.version.sources.is_inherited(&at.file);
                let formula =
                    line.text.clone().filter(|it| slot.measure.is_some() && is_formula(it));
                let written = || {
                    line.text.clone().unwrap_or_else(|| {
                        analysis.text(line.value.file)[line.value.range()].to_owned()
                    })
                };
                let text = formula.or_else(|| value.is_null().then(written));
                let source = if is_parents { ValueSource::Parent } else { ValueSource::Own };
                (source, format!("{}:{}", at.file, at.line), text)
            }
            Some(ValueOrigin::Inherited(from)) => (ValueSource::Follows, from.to_string(), None),
            Some(ValueOrigin::Default) | None => (ValueSource::Default, String::new(), None),
        };
        let can_clear = source == ValueSource::Own && !["kind", "category"].contains(&key);
        let (key, about) = (key.to_owned(), about.to_owned());
        Some(Control { key, about, sort, value, text, source, origin, can_clear })
    }
}

/// What an analysis has no typed value for: `external`, and the defaults of a move with no kind.
fn unindexed(analysis: &Analysis, symbol: &Symbol) -> Json {
    match (symbol, analysis.assignment(symbol)) {
        (Symbol::MoveKey(_, "external"), line) => {
            line.is_some_and(|it| &analysis.text(it.value.file)[it.value.range()] == "true").into()
        }
        (Symbol::MoveKey(name, key), None) if analysis.kind(name).is_none() => {
            shown::table_json(&Form::without_kind()).remove(*key).unwrap_or_default()
        }
        _ => Json::Null,
    }
}

/// Every control of a move, in groups. There are none if there is no such move.
pub fn move_controls(version: &Version, name: &str) -> Vec<ControlGroup> {
    let analysis = &version.analysis;
    let Some(name) = analysis.find_move(name) else { return Vec::new() };
    let (kind, owner) = (analysis.kind(&name), Owner::Move(name.to_string()));
    let mut maker = ControlMaker::new(version);
    let mut keys = |wanted: &dyn Fn(&KeySpec) -> bool| -> Vec<_> {
        let has_choice =
            |it: &KeySpec| it.name != "limbs" || kind.is_none_or(|it| it.fixed_limbs().is_none());
        let specs = key_specs(kind).filter(|it| wanted(it) && has_choice(it));
        specs
            .filter_map(|it| maker.control(&owner, it.name, it.about(), ControlSort::of_key(it)))
            .collect()
    };
    let is_common = |spec: &KeySpec| key_specs(None).any(|it| it.name == spec.name);
    let is_start = |spec: &KeySpec| spec.name == "input";
    let is_motion = |spec: &KeySpec| MOTION_KEYS.contains(&spec.name);
    let (start, own, motion) = (keys(&is_start), keys(&|it| !is_common(it)), keys(&is_motion));
    let pose = keys(&|it| it.name == "pose");
    let mut other =
        keys(&|it| is_common(it) && !is_start(it) && !is_motion(it) && it.name != "pose");

    let about =
        "Whether only your own game plays the move. Setpiece then carries its timing and fields.";
    other.extend(maker.control(&owner, "external", about, ControlSort::Flag));
    let about = kind.map_or("How the move plays.", Kind::about);
    let kinds =
        maker.control(&owner, "kind", about, ControlSort::Choice { choices: choices(Kind::NAMES) });
    let categories = ControlSort::Choice { choices: unexplained(analysis.categories()) };
    let category =
        maker.control(&owner, "category", "Where the move takes its timing from.", categories);
    let timing: Vec<_> =
        TimingField::OWN.into_iter().filter_map(|it| maker.timing(&owner, it)).collect();
    let fields = analysis.fields().iter().filter_map(|field| {
        let key = format!("fields.{}", field.name);
        maker.control(&owner, &key, &field.description, ControlSort::of_field(field))
    });
    let groups = [
        ("Move", kinds.into_iter().chain(start).collect()),
        (&format!("Of its kind, {}", kind.map_or("", Kind::name)), own),
        ("Motion", motion),
        ("Pose", pose),
        ("Timing", category.into_iter().chain(timing).collect()),
        ("Your fields", fields.collect()),
        ("More", other),
    ];
    let group =
        |(title, controls): (&str, Vec<_>)| ControlGroup { title: title.to_owned(), controls };
    groups.into_iter().filter(|it| !it.1.is_empty()).map(group).collect()
}
