//! One number of a playbook's source, set to other values as if its line had been edited.

use setpiece_analysis::{
    FileRole, SourceChange, SourceEditError, Sources, Speller, TIMING, TimingField, TomlEditor,
    Truncated, Written, name_key, toml_string,
};
use setpiece_playbook::settings::{KeyTable, Range, Shape, Unit};
use setpiece_playbook::{Named, Playbook, Printable};

use crate::resolved::{Resolved, ResolvedValue, find};

/// A number that a sweep or the tuner can vary: a category's timing, a rule, or a move's own timing or key.
///
/// It is set in the source, so formulas that refer to it follow, and the compiler checks the result.
///
/// ```
/// use setpiece_compiler::{Parameter, Sources, compile};
///
/// let sources = Sources::builtin();
/// let parameter = Parameter::find(&compile(&sources).playbook.unwrap(), "dribble.cooldown")?;
/// let slower = compile(&parameter.set(&sources, "0.8s")).playbook.unwrap();
/// assert_eq!(parameter.read(&slower), Some((0.8, "800 ms".to_owned())));
/// # Ok::<(), setpiece_compiler::ParameterError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parameter {
    file: FileRole,
    /// The tables that lead to it, and then its key.
    path: Vec<String>,
    /// The move that has it, unless it is a category's or a rule.
    of_move: Option<String>,
    /// Its key among the resolved values.
    key: String,
}

/// A name is not that of a number which can be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParameterError(String);

impl Parameter {
    /// The number that `name` means, such as `dribble.cooldown`, `ball.gravity` or `Tackle.hitbox`.
    /// As in a formula, a category's name in lower case means the category and not a move.
    pub fn find(playbook: &Playbook, name: &str) -> Result<Self, ParameterError> {
        let values = Resolved::of(playbook);
        let (owner, field) = name.rsplit_once('.').unwrap_or((name, ""));
        let field = field.to_ascii_lowercase();
        let shared = |owner: &str| {
            let (file, tables) = match TIMING.contains(&&*field) {
                true => (FileRole::Balance, vec!["categories", owner]),
                false => (FileRole::Rules, vec![owner]),
            };
            let path = tables.into_iter().chain([&*field]).map(str::to_owned).collect();
            let parameter = Self { file, path, of_move: None, key: format!("{owner}.{field}") };
            parameter.line(&values).map(|_| parameter.clone())
        };
        let unquoted = owner.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        let each = playbook.find(owner).or_else(|| playbook.find(unquoted?));
        let each = each.map(|id| &playbook[id]);
        let own = each.and_then(|each| {
            let (file, path) = match TimingField::from_name(&field).and_then(TimingField::own_table)
            {
                Some(table) => (FileRole::Balance, vec![table, &each.name]),
                None => (
                    FileRole::Moveset(playbook[each.moveset].to_owned()),
                    vec!["moves", &each.name, &field],
                ),
            };
            let path = path.into_iter().map(str::to_owned).collect();
            let parameter =
                Self { file, path, of_move: Some(each.name.clone()), key: field.clone() };
            parameter.line(&values).map(|_| parameter.clone())
        });
        let found = shared(owner).or(own).or_else(|| shared(&owner.to_ascii_lowercase()));
        let found = found.or_else(|| shared(&playbook[playbook.find_category(owner)?].name));
        let message = match (found, each) {
            (Some(Self { of_move: Some(_), .. }), Some(each)) if field == TIMING[3] => {
                let (name, category) = (Truncated(&each.name), &playbook[each.listed_in].name);
                format!("`{name}` takes its {field} from its category; use `{category}.{field}`")
            }
            (Some(parameter), _) => return Ok(parameter),
            (None, _) => match as_in_formula(name).map(|it| Self::find(playbook, &it)) {
                Some(Ok(parameter)) => return Ok(parameter),
                Some(Err(_)) | None => unknown(&values, name),
            },
        };
        Err(ParameterError(Printable(&message).to_string()))
    }

    /// Its value in `playbook`: in seconds, studs or degrees, and then as a designer reads it.
    pub fn read(&self, playbook: &Playbook) -> Option<(f64, String)> {
        let values = Resolved::of(playbook);
        let line = self.line(&values)?;
        Some((line.json.as_f64()?, line.text.clone()))
    }

    /// `sources` with this number set to `value`, which is anything that its line could say.
    /// Sources that are not those of the playbook it was found in may come back unchanged.
    pub fn set(&self, sources: &Sources, value: &str) -> Sources {
        let mut changed = sources.clone();
        // A change that fails leaves the copy as it was.
        let _ = self.change(sources, value).and_then(|change| changed.apply(&change));
        changed
    }

    /// The edit that [`Self::set`] makes.
    pub fn change(&self, sources: &Sources, value: &str) -> Result<SourceChange, SourceEditError> {
        let editor = TomlEditor::open(sources, &sources.own_path(&self.file))?;
        let mut path = self.path_in(&editor);
        let key = path.pop().unwrap_or_default();
        let is_bare =
            value.parse::<f64>().is_ok_and(|it| it.abs() < 1e15 && it.to_string() == value);
        editor.set(&path, &[(key, if is_bare { value.to_owned() } else { toml_string(value) })])
    }

    /// Its name, spelt as the playbook has it.
    #[doc(hidden)]
    pub fn name(&self) -> String {
        self.of_move.as_ref().map_or(self.key.clone(), |name| format!("{name}.{}", self.key))
    }

    /// What it measures, and the values that it may have.
    #[doc(hidden)]
    pub fn range(&self, playbook: &Playbook) -> Option<Range> {
        let (owner, field) = self.key.split_once('.').unwrap_or(("", &self.key));
        let tables: Vec<&dyn KeyTable> = match (&self.file, &self.of_move) {
            (FileRole::Balance, _) => return Some(TimingField::from_name(field)?.range()),
            (_, Some(name)) => {
                let each = &playbook[playbook.find(name)?];
                vec![&each.form, each.action.table()]
            }
            (_, None) => {
                let sections = playbook.rules().sections().into_iter();
                sections.filter(|it| it.0 == owner).map(|it| it.2).collect()
            }
        };
        let key = tables.iter().flat_map(|table| table.keys()).find(|key| key.name == field)?;
        if let Shape::Number(range) = key.shape { Some(range) } else { None }
    }

    /// How its line has it, in the playbook's own file or else in the nearest parent's.
    #[doc(hidden)]
    pub fn written(&self, sources: &Sources, unit: Unit) -> Result<Written, SourceEditError> {
        let own = sources.own_path(&self.file);
        let paths: Vec<_> = sources.inherited_paths(&self.file).chain([own.as_str()]).collect();
        for path in paths.into_iter().rev() {
            let editor = TomlEditor::open(sources, path)?;
            match editor.written(&self.path_in(&editor), unit) {
                Written::Absent => {}
                found @ (Written::Number(_) | Written::Formula(_)) => return Ok(found),
            }
        }
        Ok(Written::Absent)
    }

    /// A move may be named in another letter case under `[cooldowns]`.
    fn path_in<'a>(&'a self, editor: &'a TomlEditor) -> Vec<&'a str> {
        let mut path = Vec::new();
        for name in &self.path {
            let written = editor.keys(&path).find(|key| name_key(key) == name_key(name));
            path.push(written.unwrap_or(name));
        }
        path
    }

    fn line<'a>(&self, values: &'a Resolved) -> Option<&'a ResolvedValue> {
        let line = match &self.of_move {
            Some(name) => {
                find(&values.moves.get(&setpiece_playbook::fold_case(name))?.values, &self.key)
            }
            None => find(&values.categories, &self.key).or_else(|| find(&values.rules, &self.key)),
        };
        line.filter(|line| line.json.is_number())
    }
}

fn unknown(values: &Resolved, name: &str) -> String {
    let is_number =
        |line: &&ResolvedValue| line.json.is_number() && !line.key.starts_with("fields.");
    let shared = values.categories.iter().chain(&values.rules).filter(is_number);
    let played = values.moves.values().filter(|each| !each.is_external());
    let own = played.flat_map(|resolved_move| {
        resolved_move
            .values
            .iter()
            .filter(is_number)
            .map(|line| format!("{}.{}", resolved_move.name, line.key))
    });
    let known: Vec<_> = shared.map(|line| line.key.clone()).chain(own).collect();
    // Among equals the speller takes the first by name, which would put `Dribble` before `dribble`.
    let mut speller = Speller::default();
    let owners: fn(&str) -> (Option<&str>, bool) =
        |name| (name.split('.').next(), name.starts_with(char::is_lowercase));
    let same_owner = known.iter().filter(|it| owners(it).0 == owners(name).0);
    let same_case = known.iter().filter(|it| owners(it).1 == owners(name).1);
    let meant = (speller.closest(name, same_owner.map(String::as_str)))
        .or_else(|| speller.closest(name, same_case.map(String::as_str)))
        .or_else(|| speller.closest(name, known.iter().map(String::as_str)));
    let help = match meant {
        Some(meant) => format!("did you mean `{}`?", Truncated(meant)),
        None => "name one such as `dribble.cooldown`, `ball.gravity` or `Tackle.hitbox`".to_owned(),
    };
    format!("the playbook has no number `{}`; {help}", Truncated(name))
}

/// `dribble.cooldown` for `categories.dribble.cooldown`, and so for any key as its file spells it.
fn as_in_formula(name: &str) -> Option<String> {
    let (table, rest) = name.split_once('.')?;
    match TimingField::OWN.into_iter().find(|field| field.own_table() == Some(table)) {
        Some(field) => (!rest.contains('.')).then(|| format!("{rest}.{}", field.name())),
        None => (["categories", "moves"].contains(&table) && rest.matches('.').count() == 1)
            .then(|| rest.to_owned()),
    }
}
