//! Edits one row of a move's pose, touches or path, leaving the other rows as they are written.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value as Json;
use setpiece_compiler::analysis::{FileRole, is_formula, round, toml_row, toml_rows};
use setpiece_compiler::shown;
use setpiece_playbook::limits::MAX_ROWS;
use setpiece_playbook::settings::{KeySpec, Shape};

use super::slot::{Owner, Slot, number_range, to_toml, written_unit};
use super::values::borrowed;
use super::{Values, WorkingCopy};

/// A list of rows that is in the playbook's own file.
struct RowList {
    role: FileRole,
    path: Vec<String>,
    columns: &'static [KeySpec],
    rows: Vec<Json>,
    /// Such as `Shoot.pose`.
    name: String,
}

impl WorkingCopy<'_> {
    fn row_path(&mut self, list: &RowList, row: usize) -> Result<Vec<String>> {
        let found = list
            .rows
            .get(row)
            .with_context(|| format!("`{}` no longer has a row {}", list.name, row + 1))?;
        self.row_time = found["at"].as_f64();
        Ok([&list.path[..], &[row.to_string()]].concat())
    }

    /// A list replaces a parent's or a kind's whole, so the first edit copies that into the file.
    fn own_rows(&mut self, name: &str, key: &str) -> Result<RowList> {
        let analysis = &self.version.analysis;
        let slot = Slot::find(analysis, &Owner::Move(name.to_owned()), key)?;
        let Some(Shape::Rows(columns)) = slot.spec.map(|it| it.shape) else {
            bail!("`{key}` has no rows");
        };
        let rows =
            match analysis.value(&slot.symbol).map(|it| it.value.as_ref().map(shown::value_json)) {
                Some(Some(Json::Array(rows))) => rows,
                None => Vec::new(),
                Some(_) => bail!("`{}` has an error; mend that first", slot.symbol),
            };
        let path = self.own_path(&slot)?;
        if !self.own(&slot.role)?.has(&borrowed(&path)) {
            let list = match self.as_written(&slot)? {
                Some(parents) => parents,
                None => toml_rows(&rows.iter().map(row_to_toml).collect::<Result<Vec<_>>>()?),
            };
            self.change(&slot.role, |editor| editor.set(&borrowed(&path[..2]), &[(key, list)]))?;
        }
        Ok(RowList { name: slot.symbol.to_string(), role: slot.role, path, columns, rows })
    }

    pub(super) fn set_row(
        &mut self,
        name: &str,
        key: &str,
        row: usize,
        values: &Values,
    ) -> Result<String> {
        let list = self.own_rows(name, key)?;
        let path = self.row_path(&list, row)?;
        let (table, mut changes) = (borrowed(&path), Vec::new());
        for (column, value) in values {
            let spec = list.columns.iter().find(|it| it.name == column);
            let spec = spec.with_context(|| format!("a row of `{key}` has no `{column}`"))?;
            let (cell, editor) = ([&table[..], &[column]].concat(), self.own(&list.role)?);
            if value.is_null() {
                self.replaces(editor.texts(&cell));
                self.change(&list.role, |editor| Ok(editor.remove(&cell)))?;
                changes.push(format!("clear `{column}`"));
                continue;
            }
            // Of a joint's two angles, one that stays keeps the way it is written.
            let (was, mut parts) = (&list.rows[row][column], Vec::new());
            for (at, part) in
                value.as_array().map_or(std::slice::from_ref(value), |it| it).iter().enumerate()
            {
                let index = at.to_string();
                let place =
                    if value.is_array() { [&cell[..], &[&index]].concat() } else { cell.clone() };
                let stays = part.is_number() && was[at].as_f64() == part.as_f64();
                let texts = editor.texts(&place);
                let unit = texts
                    .first()
                    .zip(number_range(spec))
                    .and_then(|(text, it)| written_unit(text, it.unit));
                if !stays && !part.as_str().is_some_and(is_formula) {
                    self.replaces(texts);
                }
                let kept = editor.value(&place).filter(|_| stays);
                parts.push(kept.map_or_else(|| to_toml(part, unit.as_ref()), Ok)?);
            }
            let toml =
                if value.is_array() { format!("[{}]", parts.join(", ")) } else { parts.concat() };
            changes.push(format!("`{column} = {toml}`"));
            self.change(&list.role, |editor| editor.set(&table, &[(column, toml)]))?;
        }
        Ok(format!("`{}` row {}: {}", list.name, row + 1, changes.join(", ")))
    }

    pub(super) fn add_row(
        &mut self,
        name: &str,
        key: &str,
        at: f64,
        like: Option<usize>,
    ) -> Result<String> {
        let list = self.own_rows(name, key)?;
        ensure!(
            list.rows.len() < MAX_ROWS,
            "`{}` has {MAX_ROWS} rows, which is the limit",
            list.name
        );
        let (editor, at) = (self.own(&list.role)?, round(at));
        let mut cells = match like {
            Some(row) => editor.values(&borrowed(&self.row_path(&list, row)?)),
            None => Vec::new(),
        };
        cells.retain(|cell| cell.0 != "at");
        cells.insert(0, ("at", at.to_string()));
        let place = list.rows.partition_point(|row| row["at"].as_f64() < Some(at));
        self.sources.apply(&editor.insert_row(&borrowed(&list.path), place, &cells)?)?;
        Ok(format!("Add row {} to `{}`", place + 1, list.name))
    }

    pub(super) fn remove_row(&mut self, name: &str, key: &str, row: usize) -> Result<String> {
        let list = self.own_rows(name, key)?;
        let path = self.row_path(&list, row)?;
        self.replaces(self.own(&list.role)?.texts(&borrowed(&path)));
        self.change(&list.role, |editor| Ok(editor.remove(&borrowed(&path))))?;
        // Rows under headers of their own leave no list behind, and the kind's would come back.
        if !self.own(&list.role)?.has(&borrowed(&list.path)) {
            let empty = [(key, toml_rows(&[]))];
            self.change(&list.role, |editor| editor.set(&borrowed(&list.path[..2]), &empty))?;
        }
        Ok(format!("Remove row {} of `{}`", row + 1, list.name))
    }
}

fn row_to_toml(row: &Json) -> Result<String> {
    let cells = row.as_object().into_iter().flatten();
    let cells = cells.map(|(key, value)| Ok((key.as_str(), to_toml(value, None)?)));
    Ok(toml_row(&cells.collect::<Result<Vec<_>>>()?))
}
