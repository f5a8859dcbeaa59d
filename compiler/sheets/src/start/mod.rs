//! Writes the source of a new playbook from a team's own sheet.

mod move_list;

use std::collections::{BTreeMap, HashSet};

use setpiece_analysis::{
    Code, Diagnostic, Severity, Sources, TimingField, compile, parse_chord, round, toml_key,
    toml_string,
};
use setpiece_playbook::{Category, Chord, Named, football};

use self::move_list::ListedMove;
use crate::columns::SheetColumn;
use crate::remark::{Refusal, Remark};
use crate::shared_timing::{commonest, not_shared};
use crate::table::Sheet;
use crate::table::captions::CaptionDetector;

/// Keys for moves that have none, nearest to a hand on WASD first.
const SPARE_KEYS: &str = "MouseLeft MouseRight E Q R F C X Z V G T B H Y N J U M K I L O P";
const MODIFIERS: [&str; 4] = ["", "Shift+", "Ctrl+", "Alt+"];

/// A new playbook.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Start {
    /// Each file's path inside the playbook's folder, and its text. Together they compile.
    pub files: Vec<(String, String)>,
    /// What was passed over or guessed.
    pub notes: Vec<Remark>,
}

/// Makes a playbook of the moves in `sheet`, with the shipped playbook's rules.
pub fn start(sheet: &Sheet) -> Result<Start, Refusal> {
    let shipped = compile(&Sources::builtin()).playbook;
    let shipped = shipped.ok_or_else(|| Remark::new("the shipped playbook does not compile"))?;
    let captions = CaptionDetector::new(sheet);
    let sheet = &sheet.visible()?;
    let mut notes = sheet.notes.clone();
    let mut moves = move_list::read(sheet, &captions, &shipped, &mut notes)?;
    if moves.iter().any(|each| each.input.is_none()) {
        notes.push(Remark::new("moves with no `input` were given spare keys, in `movesets`"));
        give_inputs(&mut moves);
    }

    let mut files = BTreeMap::from([("balance.toml".to_owned(), balance(sheet, &moves)?)]);
    let rules = football::FILES.iter().filter(|(path, _)| *path == "rules.toml");
    files.extend(rules.map(|&(path, text)| (path.to_owned(), text.to_owned())));
    // Where each move's table starts, by file, to take a compiler's error back to its row.
    let mut starts = BTreeMap::new();
    for each in &moves {
        let path = format!("movesets/{}.toml", each.moveset);
        let head = "# A move takes its kind's defaults, and its timing from balance.toml.\n";
        let text = files.entry(path.clone()).or_insert_with(|| head.to_owned());
        starts.insert((path, text.lines().count()), each.row);
        *text += &table(each);
    }

    let compilation = compile(&files.iter().map(|(path, text)| (path, text.as_str())).collect());
    let errors = compilation.diagnostics.iter().filter(|it| it.severity() == Severity::Error);
    let at_cell = |Diagnostic { code, message, at, help, .. }: &Diagnostic| {
        let problem = Remark { help: help.clone(), ..Remark::new(message) };
        let start = starts.range(..(at.file.clone(), at.line)).next_back();
        let column = match code {
            Code::BadInput | Code::InputConflict => SheetColumn::Input,
            Code::EmptyWindow => SheetColumn::Timing(TimingField::Duration),
            _ => SheetColumn::Move,
        };
        match start.filter(|((file, _), _)| *file == at.file) {
            Some((_, &row)) => sheet.at(row, column, problem),
            None => problem,
        }
    };
    Refusal::if_any(&mut errors.map(at_cell).collect())?;
    Ok(Start { files: files.into_iter().collect(), notes })
}

fn give_inputs(moves: &mut [ListedMove]) {
    let keys =
        MODIFIERS.iter().flat_map(|it| SPARE_KEYS.split(' ').map(move |key| [it, key].concat()));
    let spare: Vec<Chord> = keys.filter_map(|text| parse_chord(&text)).collect();
    let stated = |it: &ListedMove| Some((it.moveset.clone(), parse_chord(it.input.as_ref()?)?));
    let mut taken: HashSet<_> = moves.iter().filter_map(stated).collect();
    for each in moves.iter_mut().filter(|each| each.input.is_none()) {
        let free = spare.iter().find(|&&chord| taken.insert((each.moveset.clone(), chord)));
        each.input = free.map(Chord::to_string);
    }
}

fn table(each: &ListedMove) -> String {
    let guess = if each.kind_is_guessed { " # a guess: the sheet gave no kind" } else { "" };
    let input = each.input.as_ref().map(|input| format!("input = {}\n", toml_string(input)));
    let (name, kind, input) = (toml_key(&each.name), each.kind, input.unwrap_or_default());
    format!("\n[moves.{name}]\nkind = \"{kind}\"{guess}\n{input}")
}

/// Each category takes the values that most of its rows have. Other cooldowns are moves' own.
fn balance(sheet: &Sheet, moves: &[ListedMove]) -> Result<String, Refusal> {
    let shipped = football::FILES.iter().find(|(path, _)| *path == "balance.toml");
    let preamble = shipped.and_then(|(_, text)| text.split("\n\n").next());
    let mut text = format!("{}\n", preamble.unwrap_or_default());
    let (mut cooldowns, mut problems) = (String::new(), Vec::new());
    for &category in Category::ALL {
        let members: Vec<_> = moves.iter().filter(|each| each.category == category).collect();
        text += &format!("\n# {}\n[categories.{category}]\n", category.about());
        for &field in TimingField::ALL {
            let suggested = field.suggested(category);
            let stated = members.iter().filter_map(|it| Some((it, it.timing[field.index()]?)));
            let shared = commonest(stated.clone().map(|(_, value)| value), Some(suggested));
            let shared = shared.map_or(suggested, |(value, _)| value);
            if field.is_required() || shared > 0.0 {
                text += &format!("{} = {}\n", field.name(), spell(field, shared));
            }
            for (each, own) in stated.filter(|(_, value)| *value != shared) {
                if field == TimingField::Cooldown {
                    cooldowns += &format!("{} = {}\n", toml_key(&each.name), spell(field, own));
                } else {
                    let problem = not_shared(&each.name, category, field, [own, shared]);
                    problems.push(sheet.at(each.row, SheetColumn::Timing(field), problem));
                }
            }
        }
        let names: String =
            members.iter().map(|it| format!("\n  {},", toml_string(&it.name))).collect();
        text += &format!("moves = [{names}{}]\n", if names.is_empty() { "" } else { "\n" });
    }
    Refusal::if_any(&mut problems)?;
    Ok(text
        + "\n# Single moves whose cooldown is not their category's.\n[cooldowns]\n"
        + &cooldowns)
}

fn spell(field: TimingField, value: f64) -> String {
    match field {
        TimingField::Frequency => format!("\"{value}Hz\""),
        TimingField::Cooldown | TimingField::Duration | TimingField::SharedCooldown
            if value >= 1.0 =>
        {
            format!("\"{value}s\"")
        }
        TimingField::Cooldown | TimingField::Duration | TimingField::SharedCooldown => {
            format!("\"{}ms\"", round(value * 1e3))
        }
    }
}
