//! Lays a report out for a terminal.

use anstyle::{AnsiColor, Style};
use setpiece_lab::{Estimate, ScenarioResult, Study, StudyResult};
use unicode_width::UnicodeWidthStr;

use crate::lab::document::{LabReport, PlotAxis, ReportBlock, ReportSection, ReportTable, RowTone};
use crate::lab::user_text::plain;
use crate::lab::wording;

const BOLD: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();
/// Sentences wrap at this many columns, or sooner in a narrow terminal.
const MAX_WIDTH: usize = 100;
/// Columns in a plot. It is odd, so that one is in the middle.
const PLOT: usize = 21;

/// How a report on a change starts, which is printed as soon as the `scenarios` have been played.
pub fn opening(study: &Study, scenarios: &[ScenarioResult], width: usize) -> String {
    let (title, sections) = wording::opening(study, scenarios);
    let sections: String = sections.iter().flatten().map(|it| section(it, width)).collect();
    format!("{}\n{sections}", plain(&title))
}

/// A few lines on a change whose matches are still being played.
pub fn so_far(result: &StudyResult, width: usize) -> String {
    section(&wording::so_far(result), width) + "\n"
}

fn section(section: &ReportSection, width: usize) -> String {
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n", plain(&section.title));
    for block in &section.blocks {
        match block {
            ReportBlock::Text(line) => text += &wrap(line, "  ", width),
            ReportBlock::List(items) => {
                text.extend(items.iter().map(|item| wrap(item, "  ", width)))
            }
            ReportBlock::Table(it) => text += &table(it, width),
            ReportBlock::Patch(lines) => text.extend(lines.iter().map(|line| {
                let line = plain(line);
                let style = match line.split(' ').next() {
                    Some("-") => AnsiColor::Red.on_default(),
                    Some("+") => AnsiColor::Green.on_default(),
                    _ => QUIET,
                };
                format!("  {style}{line}{style:#}\n")
            })),
            ReportBlock::Curve(_) => {}
        }
    }
    text
}

impl LabReport {
    /// With ANSI styles. It follows the [`opening`], if there is one. Sections of detail are left
    /// out, unless `all` is asked for.
    pub fn terminal(&self, all: bool, width: usize) -> String {
        let wrap = |text| wrap(text, "", width);
        let is_opened = self.sections.iter().any(|it| it.is_in_opening);
        let title = if is_opened { String::new() } else { plain(&self.title) };
        let (setting, headline) = (wrap(&self.setting), wrap(&self.headline));
        let mut text = format!("{title}\n{setting}\n{BOLD}{headline}{BOLD:#}");
        let shown = self.sections.iter().filter(|it| !it.is_in_opening && (all || !it.is_detail));
        text.extend(shown.map(|it| section(it, width)));
        if !all && self.sections.iter().any(|section| section.is_detail) {
            text += "\nAdd --all for the tables that are left out.\n";
        }
        text + &format!("\n{QUIET}{}{}{QUIET:#}", wrap(&self.method), wrap(self.caveat))
    }
}

/// Lines after the first are indented twice.
fn wrap(text: &str, indent: &str, width: usize) -> String {
    let (mut wrapped, mut line) = (String::new(), indent.to_owned());
    for word in plain(text).split_inclusive(' ') {
        if line.width() + word.trim_end().width() > width.min(MAX_WIDTH) && !line.trim().is_empty()
        {
            wrapped += &format!("{}\n", line.trim_end());
            line = indent.repeat(2);
        }
        line += word;
    }
    format!("{wrapped}{line}\n")
}

/// It goes without its plots where they would not fit.
fn table(ReportTable { head, rows, axis }: &ReportTable, width: usize) -> String {
    let cells = [head].into_iter().chain(rows.iter().map(|row| &row.cells));
    let cells: Vec<Vec<_>> =
        cells.map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    let aligned = crate::table::table(&cells, 1);
    let remarks = rows.iter().map(|row| row.remark.width()).max().unwrap_or(0);
    let needed = aligned.lines().next().map_or(0, str::width) + PLOT + remarks + 3 * "  ".len();
    let (mut lines, axis) = (aligned.lines(), axis.as_ref().filter(|_| needed <= width));
    let scale = axis.map_or(String::new(), |PlotAxis { labels: [low, high], .. }| {
        format!("  {low}{high:>0$}", PLOT.saturating_sub(low.width()))
    });
    let mut text = format!("  {QUIET}{}{scale}{QUIET:#}\n", lines.next().unwrap_or_default());
    for (line, row) in lines.zip(rows) {
        let plot = axis.map_or(String::new(), |axis| format!("  {}", plot(axis, row.plot)));
        let style = match row.tone {
            RowTone::Quiet => Style::new(),
            RowTone::Doubtful => AnsiColor::Yellow.on_default(),
            RowTone::Clear => AnsiColor::Cyan.on_default().bold(),
            RowTone::Failed => AnsiColor::Red.on_default().bold(),
        };
        text +=
            &format!("  {style}{}{style:#}\n", format!("{line}{plot}  {}", row.remark).trim_end());
    }
    text
}

/// `───●──┼─`: an interval, and the mark of no change.
fn plot(axis: &PlotAxis, interval: Option<Estimate>) -> String {
    let column = |value| (axis.place(value) * (PLOT - 1) as f64).round() as usize;
    let (mut cells, mark) = ([' '; PLOT], column(axis.mark));
    cells[mark] = '│';
    if let Some(Estimate { value, low, high }) = interval {
        cells[column(low)..=column(high).max(column(low))].fill('─');
        cells[mark] = if (low..=high).contains(&axis.mark) { '┼' } else { '│' };
        cells[column(value)] = '●';
    }
    cells.iter().collect()
}
