//! Lays a report out for a terminal.

use anstyle::{AnsiColor, Style};
use setpiece_lab::Estimate;
use unicode_width::UnicodeWidthStr;

use crate::lab::document::{LabReport, PlotAxis, ReportBlock, ReportTable, RowTone};
use crate::lab::user_text::plain;

const BOLD: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();
/// Columns at which sentences wrap.
const WIDTH: usize = 100;
/// Columns in a plot. It is odd, so that one is in the middle.
const PLOT: usize = 21;

impl LabReport {
    /// With ANSI styles. Sections of detail are left out, unless `all` is asked for.
    pub fn terminal(&self, all: bool) -> String {
        let (title, setting) = (plain(&self.title), wrap(&self.setting, ""));
        let mut text = format!("{title}\n{setting}\n{BOLD}{}{BOLD:#}", wrap(&self.headline, ""));
        for section in self.sections.iter().filter(|section| all || !section.is_detail) {
            text += &format!("\n{BOLD}{}{BOLD:#}\n", plain(&section.title));
            for block in &section.blocks {
                match block {
                    ReportBlock::Text(line) => text += &wrap(line, "  "),
                    ReportBlock::List(items) => {
                        text.extend(items.iter().map(|item| wrap(item, "  ")))
                    }
                    ReportBlock::Table(it) => text += &table(it),
                    ReportBlock::Curve(_) => {}
                }
            }
        }
        if !all && self.sections.iter().any(|section| section.is_detail) {
            text += "\nAdd --all for the tables that are left out.\n";
        }
        text + &format!("\n{QUIET}{}{}{QUIET:#}", wrap(&self.method, ""), wrap(self.caveat, ""))
    }
}

/// Lines after the first are indented twice.
fn wrap(text: &str, indent: &str) -> String {
    let (mut wrapped, mut line) = (String::new(), indent.to_owned());
    for word in plain(text).split_inclusive(' ') {
        if line.width() + word.trim_end().width() > WIDTH && !line.trim().is_empty() {
            wrapped += &format!("{}\n", line.trim_end());
            line = indent.repeat(2);
        }
        line += word;
    }
    format!("{wrapped}{line}\n")
}

fn table(ReportTable { head, rows, axis }: &ReportTable) -> String {
    let cells = [head].into_iter().chain(rows.iter().map(|row| &row.cells));
    let cells: Vec<Vec<_>> =
        cells.map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    let aligned = crate::table::table(&cells, 1);
    let mut lines = aligned.lines();
    let scale = axis.as_ref().map_or(String::new(), |PlotAxis { labels: [low, high], .. }| {
        format!("  {low}{high:>0$}", PLOT.saturating_sub(low.width()))
    });
    let mut text = format!("  {QUIET}{}{scale}{QUIET:#}\n", lines.next().unwrap_or_default());
    for (line, row) in lines.zip(rows) {
        let plot =
            axis.as_ref().map_or(String::new(), |axis| format!("  {}", plot(axis, row.plot)));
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
