//! Reads a team's own list of moves, and fills in what it leaves out from the shipped playbook.

use std::collections::HashMap;

use setpiece_analysis::{Speller, TimingField, Truncated, name_key};
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{Category, Kind, Move, Named, Playbook};

use crate::amount::narrow;
use crate::columns::SheetColumn;
use crate::escaping::unescape_name;
use crate::file::grid::GridRow;
use crate::remark::{Refusal, Remark, some_of};
use crate::table::Sheet;
use crate::table::captions::CaptionDetector;

const DEFAULT_MOVESET: &str = "Moves";

/// One move of a new playbook.
pub(crate) struct ListedMove {
    pub row: u32,
    pub name: String,
    pub moveset: String,
    pub kind: Kind,
    pub kind_is_guessed: bool,
    pub category: Category,
    category_is_guessed: bool,
    pub input: Option<String>,
    /// By field, in seconds or hertz.
    pub timing: [Option<f64>; TimingField::COUNT],
}

pub(crate) fn read(
    sheet: &Sheet,
    captions: &CaptionDetector,
    shipped: &Playbook,
    notes: &mut Vec<Remark>,
) -> Result<Vec<ListedMove>, Refusal> {
    let (mut moves, mut problems, mut speller) = (Vec::new(), Vec::new(), Speller::default());
    let mut rows = HashMap::new();
    for row in &sheet.rows {
        let each = match read_row(sheet, captions, row, shipped, &mut speller) {
            Ok(Some(each)) => each,
            Ok(None) => {
                notes.push(Remark::new("this is no move, so it is passed over").in_row(row.number));
                continue;
            }
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        if let Some(first) = rows.insert(name_key(&each.name), row.number) {
            let problem = Remark::new(format!("row {first} is `{}` too", Truncated(&each.name)))
                .help("rename one; a name is unique in a playbook, whatever its letter case");
            problems.push(sheet.at(row.number, SheetColumn::Move, problem));
        }
        if moves.len() == MAX_MOVES {
            let message = format!("there are more moves than the limit of {MAX_MOVES}");
            return Err(Remark::new(message).in_row(row.number).into());
        }
        moves.push(each);
    }
    Refusal::if_any(&mut problems)?;
    if moves.is_empty() {
        return Err(Remark::new("the sheet lists no moves under its header").into());
    }
    unify_movesets(&mut moves);
    let mut guessed = |what: &str, guess: fn(&ListedMove) -> Option<&'static str>| {
        let all =
            moves.iter().filter_map(|it| Some(format!("{} ({})", Truncated(&it.name), guess(it)?)));
        let all = some_of(all);
        if !all.is_empty() {
            notes.push(Remark::new(format!("the sheet gives no {what}, so it is a guess: {all}")));
        }
    };
    guessed("kind", |it| it.kind_is_guessed.then(|| it.kind.name()));
    guessed("category", |it| it.category_is_guessed.then(|| it.category.name()));
    Ok(moves)
}

/// Gives a moveset that was typed in several ways the one that most of its rows have.
fn unify_movesets(moves: &mut [ListedMove]) {
    let key =
        |name: &str| name_key(name.chars().map(narrow).collect::<String>().trim_end_matches('.'));
    let (mut counts, mut commonest) = (HashMap::new(), HashMap::<_, (usize, String)>::new());
    for ListedMove { moveset, .. } in &*moves {
        let count = *counts.entry(moveset).and_modify(|count| *count += 1).or_insert(1);
        let best = commonest.entry(key(moveset)).or_default();
        if count > best.0 {
            *best = (count, moveset.clone());
        }
    }
    for each in moves {
        each.moveset = commonest[&key(&each.moveset)].1.clone();
    }
}

fn read_row(
    sheet: &Sheet,
    captions: &CaptionDetector,
    row: &GridRow,
    shipped: &Playbook,
    speller: &mut Speller,
) -> Result<Option<ListedMove>, Remark> {
    let Some(name) = sheet.move_cell(row)?.map(unescape_name) else { return Ok(None) };
    let namesake = shipped.find(&name.replace([' ', '_', '-'], "")).map(|id| &shipped[id]);
    if namesake.is_none() && !captions.lists_move(sheet, row, &name)? {
        return Ok(None);
    }
    let moveset =
        sheet.text(row, SheetColumn::Moveset)?.map_or(DEFAULT_MOVESET.to_owned(), unescape_name);
    if !is_file_name(&moveset) {
        let message = format!("`{}` cannot be the name of a moveset's file", Truncated(&moveset));
        let problem = Remark::new(message).help("use letters, digits, spaces, `-` and `_`");
        return Err(sheet.at(row.number, SheetColumn::Moveset, problem));
    }
    let stated_kind = sheet.choice::<Kind>(row, SheetColumn::Kind, speller)?;
    let stated_category = sheet.choice::<Category>(row, SheetColumn::Category, speller)?;
    let lower = name.to_lowercase();
    let kind = stated_kind
        .or(namesake.map(Move::kind))
        .or_else(|| Kind::ALL.iter().copied().rfind(|kind| lower.contains(kind.name())))
        .or_else(|| usual(shipped, |it| (Some(it.category) == stated_category).then(|| it.kind())))
        .unwrap_or(Kind::Knock);
    let category = stated_category
        .or(namesake.filter(|it| it.kind() == kind).map(|it| it.category))
        .or_else(|| usual(shipped, |it| (it.kind() == kind).then_some(it.category)))
        .unwrap_or(Category::Light);
    let (mut timing, exported) = ([None; TimingField::COUNT], sheet.exported(row)?);
    for (value, &field) in timing.iter_mut().zip(TimingField::ALL) {
        let before = exported.map(|it| it.values[field.index()]);
        let checked = sheet.amount(row, field)?.map(|it| sheet.checked(row, field, it, before));
        *value = checked.transpose()?.map(|amount| amount.value);
    }
    Ok(Some(ListedMove {
        row: row.number,
        name,
        moveset,
        kind,
        kind_is_guessed: stated_kind.is_none(),
        category,
        category_is_guessed: stated_category.is_none(),
        input: sheet.text(row, SheetColumn::Input)?.map(str::to_owned),
        timing,
    }))
}

/// What `pick` gives most often for the shipped moves.
fn usual<T: Named>(shipped: &Playbook, pick: impl Fn(&Move) -> Option<T>) -> Option<T> {
    let picked: Vec<_> = shipped.moves().iter().filter_map(pick).collect();
    let count = |one: &T| picked.iter().filter(|other| other.index() == one.index()).count();
    picked.iter().copied().max_by_key(count)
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
