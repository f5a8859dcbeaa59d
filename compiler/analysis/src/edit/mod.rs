//! Makes the [`SourceChange`] that sets, adds or removes TOML values and touches nothing else.
//!
//! `toml_edit` only finds the places. Printing its document again would change line ends and the
//! order of dotted keys.

mod splice;
mod tables;
mod units;

use std::ops::Range;

use setpiece_playbook::settings::Unit;
pub use tables::{toml_row, toml_rows};
use toml_edit::{Document, Item, Value};
pub use units::{Written, WrittenUnit};

use self::splice::Splice;
use crate::files::Sources;
use crate::source_change::{SourceChange, SourceEditError};
use crate::text::toml_key;

/// One parsed file. Each method gives a change to the text as it was opened.
///
/// A table is named by the keys that lead to it, and may be under a header, in braces or in dotted
/// keys. A row is named by its position in its list, from 0. Changes to different values can be [merged](SourceChange::merge), but apply a removal
/// before asking for an addition to the same table or list.
pub struct TomlEditor {
    path: String,
    document: Document<String>,
}

/// A `key = value` in a table.
struct KeyValue<'a> {
    name: &'a str,
    /// Where the last part of its key starts.
    key_start: usize,
    value_end: usize,
}

impl TomlEditor {
    /// Parses the file at `path`, which is taken to be empty if it does not exist.
    pub fn open(sources: &Sources, path: &str) -> Result<Self, SourceEditError> {
        let document = Document::parse(sources.decoded_text(path)?.into_owned())
            .map_err(|error| SourceEditError::new(path, error.message()))?;
        Ok(Self { path: path.to_owned(), document })
    }

    /// The file's path inside the playbook's folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The keys of a table, in the order written.
    pub fn keys<'a>(&'a self, table: &[&str]) -> impl Iterator<Item = &'a str> + use<'a> {
        let table = self.item(table).and_then(Item::as_table_like);
        table.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key)
    }

    /// How the number at `key` is written. `unit` is what it measures.
    pub fn written(&self, key: &[&str], unit: Unit) -> Written {
        match self.item(key).map(Item::as_str) {
            None => Written::Absent,
            Some(None) => Written::Number(None),
            Some(Some(text)) => Written::of_text(text, unit),
        }
    }

    /// Gives keys of a table these values, which are TOML. It adds any key that is missing, and
    /// the table too.
    pub fn set(
        &self,
        table: &[&str],
        values: &[(&str, String)],
    ) -> Result<SourceChange, SourceEditError> {
        let (mut splice, mut added) = (Splice::new(self.document.raw()), Vec::new());
        for (key, value) in values {
            match self.item(&[table, &[key]].concat()) {
                Some(Item::Value(old)) => splice.replace(self.span(old.span())?, value.clone()),
                Some(_) => return Err(self.error(format!("`{key}` is a table"))),
                None => added.push(format!("{} = {value}", toml_key(key))),
            }
        }
        if !added.is_empty() {
            self.add_to_table(&mut splice, table, &added)?;
        }
        Ok(self.change(splice))
    }

    /// Adds `items`, which are TOML, to the end of the list `key`. It adds the list if need be.
    pub fn append(
        &self,
        table: &[&str],
        key: &str,
        items: &[String],
    ) -> Result<SourceChange, SourceEditError> {
        if items.is_empty() {
            return Ok(SourceChange::default());
        }
        let Some(item) = self.item(table).and_then(|table| table.get(key)) else {
            return self.set(table, &[(key, format!("[{}]", items.join(", ")))]);
        };
        let list = item.as_array().ok_or_else(|| self.error(format!("`{key}` is not a list")))?;
        let last = list.get(list.len().saturating_sub(1)).and_then(Value::span);
        let mut splice = Splice::new(self.document.raw());
        splice.add_item(last, self.span(list.span())?.end, items);
        Ok(self.change(splice))
    }

    /// Removes the keys of a table that `is_removed` picks. A comment after one stays.
    pub fn remove_keys(&self, table: &[&str], is_removed: impl Fn(&str) -> bool) -> SourceChange {
        let Some(table) = self.item(table) else { return SourceChange::default() };
        let (mut splice, is_inline) = (Splice::new(self.document.raw()), table.is_inline_table());
        let marked = key_values(table).map(|it| {
            (splice.statement_start(it.key_start, is_inline)..it.value_end, is_removed(it.name))
        });
        let marked: Vec<_> = marked.collect();
        match is_inline {
            true => splice.remove_items(&marked),
            false => {
                marked.into_iter().filter(|it| it.1).for_each(|it| splice.remove_statement(it.0))
            }
        }
        self.change(splice)
    }

    /// Removes the text items of a list that `is_removed` picks.
    pub fn remove_items(&self, list: &[&str], is_removed: impl Fn(&str) -> bool) -> SourceChange {
        let items = self.item(list).and_then(Item::as_array).into_iter().flatten();
        let mark = |item: &Value| Some((item.span()?, item.as_str().is_some_and(&is_removed)));
        let mut splice = Splice::new(self.document.raw());
        splice.remove_items(&items.filter_map(mark).collect::<Vec<_>>());
        self.change(splice)
    }

    /// Adds statements to a table. One that is missing gets dotted keys in the nearest table above it
    /// that has statements or braces, or else a header at the end of the file.
    fn add_to_table(
        &self,
        splice: &mut Splice<'_>,
        table: &[&str],
        added: &[String],
    ) -> Result<(), SourceEditError> {
        let text = self.document.raw();
        let nearest = (table.len().min(1)..=table.len())
            .rev()
            .find_map(|depth| Some((depth, self.item(&table[..depth])?)));
        if let Some((depth, item)) = nearest {
            if !item.is_table_like() {
                return Err(self.error(format!("there is no table `{}`", table.join("."))));
            }
            let has_header = item.as_table().is_some_and(|it| !it.is_implicit() && !it.is_dotted());
            let is_open = item.is_inline_table() || key_values(item).next().is_some();
            if is_open || (has_header && depth == table.len()) {
                let lead =
                    if depth < table.len() { dotted(&table[depth..]) + "." } else { String::new() };
                let added: Vec<_> = added.iter().map(|it| format!("{lead}{it}")).collect();
                return self.add_keys(splice, item, &added);
            }
        }
        let section = format!("[{}]\n{}", dotted(table), added.join("\n"));
        match text.trim_end_matches('\n').len() {
            0 => splice.insert(0, section + "\n"),
            end => splice.insert(end, format!("\n\n{section}")),
        }
        Ok(())
    }

    /// Adds `key = value` statements after a table's last, with the same dotted beginning.
    fn add_keys(
        &self,
        splice: &mut Splice<'_>,
        table: &Item,
        added: &[String],
    ) -> Result<(), SourceEditError> {
        let text = self.document.raw();
        match (key_values(table).last(), table.is_inline_table()) {
            (None, true) => splice.add_item(None, self.span(table.span())?.end, added),
            (None, false) => {
                let header = table.span().filter(|span| text[span.clone()].starts_with('['));
                let header = self.span(header)?;
                added.iter().for_each(|it| splice.add_line(header.start, it));
            }
            (Some(last), true) => {
                let dots = &text[splice.statement_start(last.key_start, true)..last.key_start];
                added.iter().for_each(|it| splice.insert(last.value_end, format!(", {dots}{it}")));
            }
            (Some(last), false) => {
                let dots = &text[splice.line_start(last.key_start)..last.key_start];
                added.iter().for_each(|it| splice.add_line(last.value_end, &format!("{dots}{it}")));
            }
        }
        Ok(())
    }

    fn item(&self, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.document.as_item(), |item, key| {
            item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?))
        })
    }

    /// A table that exists only as the start of longer keys has no span.
    fn span(&self, span: Option<Range<usize>>) -> Result<Range<usize>, SourceEditError> {
        span.ok_or_else(|| self.error("a table has no header or braces of its own".to_owned()))
    }

    fn change(&self, splice: Splice<'_>) -> SourceChange {
        SourceChange::in_file(&self.path, splice.finish())
    }

    fn error(&self, reason: String) -> SourceEditError {
        SourceEditError::new(&self.path, reason)
    }
}

fn dotted(keys: &[&str]) -> String {
    keys.iter().map(|key| toml_key(key)).collect::<Vec<_>>().join(".")
}

/// A table's own statements, without the tables beneath it such as `[[moves.Name.pose]]`.
fn key_values(table: &Item) -> impl Iterator<Item = KeyValue<'_>> {
    table.as_table_like().into_iter().flat_map(|entries| {
        entries.iter().filter_map(move |(name, item)| {
            let key_start = entries.key(name)?.span()?.start;
            Some(KeyValue { name, key_start, value_end: item.as_value()?.span()?.end })
        })
    })
}
