//! Lays a report out for a pull request, in GitHub's Markdown.

use crate::lab::document::{LabReport, ReportBlock, ReportRow, ReportTable, RowTone};
use crate::lab::user_text::{plain, spans};

/// Rows of one table. With the rest, a report then stays inside the 65,536 characters of a comment.
const MAX_ROWS: usize = 250;

impl LabReport {
    /// The report for a pull request.
    pub fn markdown(&self) -> String {
        let [title, headline, setting, method] =
            [&self.title, &self.headline, &self.setting, &self.method].map(|it| inline(it));
        let mut text = format!("## Balance lab: {title}\n\n**{headline}**\n\n{setting}\n");
        for section in &self.sections {
            let blocks = section.blocks.iter().map(|block| match block {
                ReportBlock::Text(line) => format!("\n{}\n", inline(line)),
                ReportBlock::List(items) => items
                    .iter()
                    .fold("\n".to_owned(), |list, it| format!("{list}- {}\n", inline(it))),
                ReportBlock::Table(it) => table(it),
                ReportBlock::Patch(lines) => {
                    let text = plain(&lines.join("\n"));
                    let fence = "`".repeat(longest_ticks(&text).max(2) + 1);
                    format!("\n{fence}diff\n{text}\n{fence}\n")
                }
                ReportBlock::Curve(_) => String::new(),
            });
            let (title, body) = (inline(&section.title), blocks.collect::<String>());
            text += &match section.is_detail {
                true => format!("\n<details><summary>{title}</summary>\n{body}\n</details>\n"),
                false => format!("\n### {title}\n{body}"),
            };
        }
        text + &format!("\n{method}\n\n_{}_\n", self.caveat)
    }
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Only a code span keeps a designer's text from becoming a link, a mention or an emoji.
fn inline(text: &str) -> String {
    let span = |(text, is_theirs): (&str, bool)| {
        let longest = longest_ticks(text);
        let fence = "`".repeat(if is_theirs { longest + 1 } else { 0 });
        let pad = if is_theirs && longest > 0 { " " } else { "" };
        [&fence, pad, text, pad, &fence].concat()
    };
    spans(text).map(span).collect()
}

fn table(ReportTable { head, rows, .. }: &ReportTable) -> String {
    let line = |cells: &[String], last: &str| {
        // In a table, a bar ends its cell even inside a code span.
        let cells: Vec<_> = cells.iter().map(|cell| inline(cell).replace('|', "\\|")).collect();
        format!("| {} | {last} |\n", cells.join(" | "))
    };
    let mut text = format!("\n{}|---|{}---|\n", line(head, ""), "--:|".repeat(head.len() - 1));
    let mut shown: Vec<&ReportRow> = rows.iter().collect();
    if rows.len() > MAX_ROWS {
        shown.sort_by_key(|row| row.tone == RowTone::Quiet);
        shown.truncate(MAX_ROWS);
    }
    for ReportRow { cells, remark, tone, .. } in &shown {
        let bold = match tone {
            RowTone::Clear | RowTone::Failed => "**",
            RowTone::Quiet | RowTone::Doubtful => "",
        };
        text += &line(cells, &format!("{bold}{remark}{bold}"));
    }
    match rows.len() - shown.len() {
        0 => text,
        more => format!("{text}\nThe HTML page and the JSON have {more} more rows.\n"),
    }
}
