//! Makes the source of a new playbook from a team's own list of moves.

mod files;
pub mod game;
mod guesses;
mod move_list;

use setpiece_analysis::{Code, Diagnostic, Severity, Sources, TimingField, Truncated, compile};
use setpiece_playbook::limits::{MAX_FIELDS, MAX_MOVES, MAX_TEAM_CATEGORIES};
use setpiece_playbook::{Category, Playbook};

use self::files::FileWriter;
use self::game::ListedGame;
use crate::columns::SheetColumn;
use crate::remark::{Refusal, Remark, some_of};
use crate::table::Sheet;
use crate::table::captions::CaptionDetector;

/// A problem, with the row or line that it is in and the column that it is about, if those are known.
type PlacedProblem = (Remark, Option<(u32, SheetColumn)>);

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
    let (shipped, captions) = (shipped()?, CaptionDetector::new(sheet));
    let mut sheet = sheet.visible()?;
    let mut notes = std::mem::take(&mut sheet.notes);
    let game = move_list::read(&mut sheet, &captions, &shipped, &mut notes)?;
    write(&game, &shipped, notes, |problem, row, column| sheet.at(row, column, problem))
}

/// The same for a game that was read from code, whose places are lines.
pub fn start_from_code(game: &ListedGame, notes: Vec<Remark>) -> Result<Start, Refusal> {
    write(game, &shipped()?, notes, |problem, line, _| problem.in_line(line))
}

fn shipped() -> Result<Playbook, Remark> {
    compile(&Sources::builtin())
        .playbook
        .ok_or_else(|| Remark::new("the shipped playbook does not compile"))
}

fn write(
    game: &ListedGame,
    shipped: &Playbook,
    mut notes: Vec<Remark>,
    place: impl Fn(Remark, u32, SheetColumn) -> Remark,
) -> Result<Start, Refusal> {
    let refuse_any = |problems: Vec<PlacedProblem>| {
        let placed = |(problem, at): PlacedProblem| match at {
            Some((at, column)) => place(problem, at, column),
            None => problem,
        };
        Refusal::if_any(&mut problems.into_iter().map(placed).collect())
    };
    if let Some(extra) = game.moves.get(MAX_MOVES) {
        refuse_any(vec![(past_limit("moves", MAX_MOVES), Some((extra.place, SheetColumn::Move)))])?;
    }
    let (categories, moves) = guesses::settle(game, shipped, &mut notes);
    if categories.len() > Category::COUNT + MAX_TEAM_CATEGORIES {
        return Err(past_limit("classes", MAX_TEAM_CATEGORIES).into());
    } else if game.fields.len() > MAX_FIELDS {
        return Err(past_limit("fields", MAX_FIELDS).into());
    } else if !game.fields.is_empty() {
        let names = some_of(game.fields.iter().map(|field| Truncated(&field.name)));
        notes.push(Remark::new(format!("your own values are fields, in `fields.toml`: {names}")));
    }
    let misnamed = moves.iter().filter(|each| !is_file_name(&each.moveset)).map(|each| {
        let message =
            format!("`{}` cannot be the name of a moveset's file", Truncated(&each.moveset));
        let problem = Remark::new(message).help("use letters, digits, spaces, `-` and `_`");
        (problem, Some((each.listed.place, SheetColumn::Moveset)))
    });
    let mut problems: Vec<_> = misnamed.collect();
    let files = FileWriter { game, categories: &categories, moves: &moves }.files(&mut problems);
    refuse_any(problems)?;

    let compilation =
        compile(&files.iter().map(|(path, file)| (path, file.text.as_str())).collect());
    let errors = compilation.diagnostics.iter().filter(|it| it.severity() == Severity::Error);
    let at_source = |Diagnostic { code, message, at, help, .. }: &Diagnostic| {
        let column = match code {
            Code::BadInput | Code::InputConflict => SheetColumn::Input,
            Code::EmptyWindow => SheetColumn::Timing(TimingField::Duration),
            _ => SheetColumn::Move,
        };
        let place = files.get(&at.file).and_then(|file| *file.places.get(at.line - 1)?);
        let help = match code {
            Code::InputConflict => Some("give one another input or moveset, or none".to_owned()),
            _ => help.clone(),
        };
        (Remark { help, ..Remark::new(message) }, place.map(|place| (place, column)))
    };
    refuse_any(errors.map(at_source).collect())?;
    Ok(Start { files: files.into_iter().map(|(path, file)| (path, file.text)).collect(), notes })
}

fn past_limit(what: &str, limit: usize) -> Remark {
    Remark::new(format!("there are more {what} than the limit of {limit}"))
}

/// Whether Windows, macOS and Linux would all take it, and the compiler would not pass it over.
fn is_file_name(name: &str) -> bool {
    const MAX_BYTES: usize = 200;
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let lower = name.to_lowercase();
    let stem = lower.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or(&lower);
    (1..=MAX_BYTES).contains(&name.len())
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        && !name.starts_with(['.', '~'])
        && !lower.ends_with(".bak")
        && !DEVICES.contains(&stem)
}
