//! Lays one move out for a designer: each value, where it came from, and what the move does.

use std::fmt::Write;

use anstyle::Style;
use setpiece_analysis::{Speller, Truncated, name_key, path_from};
use setpiece_playbook::{Printable, fold_case};

use crate::idle_cooldown::IdleCooldown;
use crate::resolved::{Resolved, ResolvedMove, ResolvedValue, find, spelt};

const HEADING: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();
/// A longer value, such as a pose key, goes at the end of its row and leaves its column empty.
const MAX_COLUMN: usize = 28;
/// The widest that the timeline is drawn. A longer move has several ticks to a mark.
const MAX_MARKS: u64 = 72;

/// A playbook has no move of the name asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no move `{}`{}",
    Truncated(name),
    meant.as_ref().map_or(String::new(), |meant| format!("; did you mean `{meant}`?"))
)]
#[non_exhaustive]
pub struct UnknownMove {
    /// The name asked for.
    pub name: String,
    /// The move that it was probably a slip for.
    pub meant: Option<String>,
}

impl Resolved {
    /// A page about the move with this name, in any letter case, with ANSI styles.
    ///
    /// It shows source lines after [`Self::traced`], each path behind `prefix`, and frame data
    /// after [`Self::measured`].
    #[doc(hidden)]
    pub fn explain(&self, name: &str, prefix: &str) -> Result<String, UnknownMove> {
        let resolved_move = self.resolved_move(name)?;
        let traced = resolved_move.values.iter().any(|line| line.origin.is_some());
        let (mut rows, kind) = (Vec::new(), resolved_move.sort());
        for line in resolved_move.values.iter().skip(1) {
            rows.push(ExplainRow::new(
                &line.key,
                line,
                traced.then_some(prefix),
                self.remark(resolved_move, line),
            ));
            for (name, input) in self.inputs(line) {
                let remark = formula(input).unwrap_or_default();
                rows.push(ExplainRow::new(&format!("  {name}"), input, Some(prefix), remark));
            }
        }
        let mut page = format!("{HEADING}{}{HEADING:#} ({kind})\n\n", spelt(&resolved_move.name));
        if !self.parents.is_empty() {
            let own = if prefix.is_empty() { "./" } else { prefix };
            let parents: Vec<_> = self.parents.iter().map(|it| path_from(prefix, it)).collect();
            let chain = format!("{own} extends {}", parents.join(", which extends "));
            let _ = writeln!(page, "  {}. Each line says which one set it.\n", Printable(&chain));
        }
        page += &columns(&rows);
        if let Some(idle) = self.idle_cooldown(resolved_move) {
            let why = why_idle(resolved_move, idle);
            let _ = writeln!(page, "\n{HEADING}Its cooldown cannot bite:{HEADING:#} {why}.");
        }
        if !traced {
            let _ = writeln!(page, "\n{QUIET}A binary playbook keeps no source lines.{QUIET:#}");
        }
        if let Some((drill, frames)) = resolved_move.frames.split_first() {
            let _ = writeln!(page, "\n{HEADING}Frame data{HEADING:#} ({})\n", drill.text);
            page += &timeline(frames);
            let row = |line: &ResolvedValue| ExplainRow::new(&line.key, line, None, String::new());
            page += &columns(&frames.iter().map(row).collect::<Vec<_>>());
        }
        Ok(page)
    }

    /// The playbook's spelling of a move's name, whatever its letter case or its form of accents.
    /// A name that the move has had will do.
    #[doc(hidden)]
    pub fn find(&self, name: &str) -> Result<&str, UnknownMove> {
        self.resolved_move(name).map(|resolved_move| resolved_move.name.as_str())
    }

    fn resolved_move(&self, name: &str) -> Result<&ResolvedMove, UnknownMove> {
        let (key, mut resolved_moves) = (name_key(name), self.moves.values());
        let found = self.moves.get(&fold_case(name));
        found
            .or_else(|| resolved_moves.find(|it| it.names().iter().any(|it| name_key(it) == key)))
            .ok_or_else(|| {
                let names = self.moves.values().map(|resolved_move| resolved_move.name.as_str());
                let meant = Speller::default().closest(name, names).map(str::to_owned);
                UnknownMove { name: name.to_owned(), meant }
            })
    }

    /// What there is to say about how a move came by a value.
    fn remark(&self, resolved_move: &ResolvedMove, line: &ResolvedValue) -> String {
        let taken_from = line.origin.as_ref().and_then(|origin| origin.taken_from.clone());
        let source = match taken_from.or_else(|| resolved_move.inherits(line)) {
            Some(key) => Some(format!("from {key}")),
            None if line.overrides => Some("its own".to_owned()),
            None if line.key == "category" => {
                find(&self.definitions, &format!("categories.{}", line.text))
                    .map(|it| it.text.clone())
            }
            None => None,
        };
        source.into_iter().chain(formula(line)).collect::<Vec<_>>().join(", ")
    }
}

fn why_idle(resolved_move: &ResolvedMove, idle: IdleCooldown<'_>) -> String {
    let IdleCooldown::StandIn(other) = idle else { return idle.reason().to_owned() };
    let (name, category) = (spelt(&other.name), resolved_move.text("category"));
    let first = match other.text("category") == category {
        true => String::new(),
        false => format!("list it in {category} and "),
    };
    format!(
        "{name} stands in for it, until that is used too.\nTo make both wait, {first}set {category}.shared_cooldown to {}",
        resolved_move.text("cooldown")
    )
}

/// How a value was written, if that is not as it is shown.
fn formula(line: &ResolvedValue) -> Option<String> {
    let written = line.origin.as_ref()?.written.as_ref()?;
    (written.replace(' ', "") != line.text.replace(' ', "")).then(|| format!("= {written}"))
}

struct ExplainRow {
    cells: [String; 4],
    is_default: bool,
}

impl ExplainRow {
    /// With a `prefix`, it says where the value is from.
    fn new(key: &str, line: &ResolvedValue, prefix: Option<&str>, remark: String) -> Self {
        let place = prefix.map(|prefix| match &line.origin {
            Some(it) => format!("{}:{}", Printable(&path_from(prefix, &it.at.file)), it.at.line),
            None => "default".to_owned(),
        });
        let (mut value, mut remark) = (line.with_ticks(), remark);
        if value.chars().count() > MAX_COLUMN && place.is_some() && remark.is_empty() {
            std::mem::swap(&mut value, &mut remark);
        }
        Self {
            cells: [key.to_owned(), value, place.unwrap_or_default(), remark],
            is_default: prefix.is_some() && line.origin.is_none(),
        }
    }
}

fn columns(rows: &[ExplainRow]) -> String {
    let width = |column: usize, most: usize| {
        let widths = rows.iter().map(|row| row.cells[column].chars().count());
        widths.filter(|&width| width <= most).max().unwrap_or(0)
    };
    let (key, value, place) = (width(0, usize::MAX), width(1, MAX_COLUMN), width(2, usize::MAX));
    let line = |ExplainRow { cells: [a, b, c, d], is_default }: &ExplainRow| {
        let style = if *is_default { QUIET } else { Style::new() };
        let text = format!("{a:key$}  {b:value$}  {c:place$}  {d}");
        format!("  {style}{}{style:#}\n", text.trim_end())
    };
    rows.iter().map(line).collect()
}

/// The move's ticks from left to right, with its first contact marked underneath.
fn timeline(frames: &[ResolvedValue]) -> String {
    let ticks = |key| find(frames, key).and_then(|line| line.json.as_u64());
    let phases = [("windup", "░"), ("active", "█"), ("recovery", "▒")];
    let total: u64 = phases.iter().filter_map(|phase| ticks(phase.0)).sum();
    if total == 0 {
        return String::new();
    }
    let step = total.div_ceil(MAX_MARKS);
    let (mut bar, mut legend) = (String::new(), String::new());
    for (key, mark) in phases {
        bar += &mark.repeat(ticks(key).unwrap_or(0).div_ceil(step) as usize);
        let _ = write!(legend, "  {mark} {key}");
    }
    let contact = ticks("first_contact").map_or(String::new(), |tick| {
        let windup = ticks("windup").unwrap_or(0);
        let before = windup.div_ceil(step) + tick.saturating_sub(windup) / step;
        format!("  {}^ first contact\n", " ".repeat(before as usize))
    });
    format!("  {bar}  {QUIET}{legend}{QUIET:#}\n{contact}\n")
}
