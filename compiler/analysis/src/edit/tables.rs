//! Edits that add or remove a whole table, or one row of a list of tables.

use std::ops::Range;

use toml_edit::{Item, Value};

use super::splice::Splice;
use super::{TomlEditor, dotted, key_values};
use crate::source_change::{SourceChange, SourceEditError};
use crate::text::toml_key;

/// A row in braces. Its values are TOML.
pub fn toml_row(cells: &[(&str, String)]) -> String {
    format!("{{ {} }}", statements(cells).join(", "))
}

/// A list of rows in braces. Several get a line each.
pub fn toml_rows(rows: &[String]) -> String {
    match rows {
        [] | [_] => format!("[{}]", rows.concat()),
        _ => format!("[\n  {},\n]", rows.join(",\n  ")),
    }
}

fn statements(cells: &[(&str, String)]) -> Vec<String> {
    cells.iter().map(|(key, value)| format!("{} = {value}", toml_key(key))).collect()
}

impl TomlEditor {
    /// Whether the file has anything at `path`.
    pub fn has(&self, path: &[&str]) -> bool {
        self.item(path).is_some()
    }

    /// What is at `path` as one TOML value, with each number as it was written.
    pub fn value(&self, path: &[&str]) -> Option<String> {
        let item = self.item(path)?;
        if let Some(rows) = item.as_array_of_tables() {
            let row = |at: usize| self.value(&[path, &[&at.to_string()]].concat());
            return Some(toml_rows(&(0..rows.len()).filter_map(row).collect::<Vec<_>>()));
        }
        match item.as_value().and_then(Value::span) {
            Some(span) => Some(self.document.raw()[span].to_owned()),
            None => Some(toml_row(&self.values(path))),
        }
    }

    /// Each key of a table, with its [value](Self::value).
    pub fn values(&self, table: &[&str]) -> Vec<(&str, String)> {
        let value = |key| Some((key, self.value(&[table, &[key]].concat())?));
        self.keys(table).filter_map(value).collect()
    }

    /// Every string at or under `path`.
    pub fn texts(&self, path: &[&str]) -> Vec<&str> {
        let (mut texts, mut waiting) = (Vec::new(), Vec::from_iter(self.item(path)));
        while let Some(item) = waiting.pop() {
            texts.extend(item.as_str());
            waiting.extend(children(item));
        }
        texts
    }

    /// Puts a row at position `at` of a list, in the notation that the others have.
    pub fn insert_row(
        &self,
        list: &[&str],
        at: usize,
        cells: &[(&str, String)],
    ) -> Result<SourceChange, SourceEditError> {
        let no_list = || self.error(format!("`{}` is not a list of rows", list.join(".")));
        let (item, text) = (self.item(list).ok_or_else(no_list)?, self.document.raw());
        let mut splice = Splice::new(text);
        if item.is_array_of_tables() {
            let row = format!("[[{}]]\n{}", dotted(list), statements(cells).join("\n"));
            let lines = |at: usize| item.get(at).and_then(section).ok_or_else(no_list);
            match at.checked_sub(1) {
                Some(before) => splice.add_line(lines(before)?.end, &format!("\n{row}")),
                None => splice.insert(splice.comments_start(lines(0)?.start), row + "\n\n"),
            }
            return Ok(self.change(splice));
        }
        let rows = item.as_array().filter(|rows| at <= rows.len()).ok_or_else(no_list)?;
        let (whole, row) = (self.span(rows.span())?, toml_row(cells));
        let spans: Vec<_> = rows.iter().filter_map(Value::span).collect();
        let starts_line = |span: &Range<usize>| {
            text[splice.line_start(span.start)..span.start].trim_start().is_empty()
        };
        let before = at.checked_sub(1).and_then(|at| spans.get(at));
        match spans.get(at) {
            _ if !text[whole.clone()].contains('\n') => {
                let mut rows: Vec<_> = spans.iter().map(|it| text[it.clone()].to_owned()).collect();
                rows.insert(at, row);
                splice.replace(whole, toml_rows(&rows));
            }
            Some(next) if !starts_line(next) => splice.insert(next.start, row + ", "),
            Some(next) if before.is_none() => {
                let indent = &text[splice.line_start(next.start)..next.start];
                splice.insert(splice.comments_start(next.start), format!("{indent}{row},\n"));
            }
            Some(_) | None => splice.add_item(before.cloned(), whole.end, &[row]),
        }
        Ok(self.change(splice))
    }

    /// Removes a key, a row or a table with all that is under it. A table with a header takes its
    /// comments along.
    pub fn remove(&self, path: &[&str]) -> SourceChange {
        let (Some((last, above)), Some(item)) = (path.split_last(), self.item(path)) else {
            return SourceChange::default();
        };
        let mut splice = Splice::new(self.document.raw());
        if let Some(rows) = self.item(above).and_then(Item::as_array) {
            let spans = rows.iter().filter_map(Value::span);
            let marked = spans.map(|span| (span.clone(), Some(span) == item.span()));
            splice.remove_items(&marked.collect::<Vec<_>>());
        } else if item.is_value() {
            return self.remove_keys(above, |key| key == *last);
        }
        let mut waiting = vec![item];
        while let Some(table) = waiting.pop().filter(|it| !it.is_value()) {
            match section(table) {
                Some(lines) => splice.remove_section(lines),
                None => key_values(table).for_each(|it| {
                    splice.remove_statement(
                        splice.statement_start(it.key_start, false)..it.value_end,
                    );
                }),
            }
            waiting.extend(children(table).filter(|it| !it.is_value()));
        }
        self.change(splice)
    }
}

/// The values of a table, or the items of a list.
fn children(item: &Item) -> impl Iterator<Item = &Item> {
    let values = item.as_table_like().into_iter().flat_map(|it| it.iter()).map(|it| it.1);
    values.chain((0..).map_while(|at: usize| item.get(at)))
}

/// From a table's header to the end of the last statement under it, if it has a header.
fn section(item: &Item) -> Option<Range<usize>> {
    let table = item.as_table().filter(|it| !it.is_implicit() && !it.is_dotted())?;
    let (header, values) = (table.span()?, table.get_values());
    let ends = values.iter().filter_map(|(_, value)| Some(value.span()?.end));
    Some(header.start..ends.fold(header.end, usize::max))
}
