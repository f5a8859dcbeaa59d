//! Sets and clears single values, and puts a move in a category.

use anyhow::{Context, Result};
use serde_json::Value as Json;
use setpiece_compiler::analysis::{
    FileRole, SourceChange, Symbol, Truncated, ValueOrigin, WrittenUnit, is_formula, toml_string,
};
use setpiece_playbook::settings::Shape;
use setpiece_playbook::{Kind, Named};

use super::slot::{Owner, Slot, find_category, key_specs, to_toml, written_unit};
use super::{Values, WorkingCopy};

pub fn borrowed(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

impl WorkingCopy<'_> {
    /// Gives the edit's summary.
    pub(super) fn set(&mut self, owner: &Owner, values: &Values) -> Result<String> {
        let each = values.iter().map(|(key, value)| self.set_one(owner, key, value));
        Ok(each.collect::<Result<Vec<_>>>()?.join(", "))
    }

    fn set_one(&mut self, owner: &Owner, key: &str, value: &Json) -> Result<String> {
        let analysis = &self.version.analysis;
        let slot = Slot::find(analysis, owner, key)?;
        match (owner, key, value.as_str()) {
            (Owner::Move(name), "category", category) => {
                let category = category.context("a move needs a category")?;
                self.list_in(name, Some(category))?;
                return Ok(format!("Move `{name}` to `{category}`"));
            }
            (Owner::Move(name), "kind", Some(kind)) => {
                self.drop_other_kinds_keys(name, &slot, kind)?
            }
            (Owner::Move(_) | Owner::Category(_), _, _) => {}
        }
        let path = self.own_path(&slot)?;
        let path = borrowed(&path);
        // A designer who types a formula over another has seen the first.
        let is_numeric =
            slot.measure.is_some() || matches!(slot.spec.map(|it| it.shape), Some(Shape::Rows(_)));
        if is_numeric && !value.as_str().is_some_and(is_formula) {
            let (editor, traced) = (self.own(&slot.role)?, analysis.value(&slot.symbol));
            match traced.as_ref().map(|it| &it.origin) {
                _ if editor.has(&path) => self.replaces(editor.texts(&path)),
                Some(ValueOrigin::Assigned(parents)) => self.replaces(parents.text.as_deref()),
                Some(ValueOrigin::Default | ValueOrigin::Inherited(_)) | None => {}
            }
        }
        if value.is_null() {
            self.change(&slot.role, |editor| Ok(editor.remove(&path)))?;
            return Ok(format!("Clear `{}`", slot.symbol));
        }
        let toml = to_toml(value, slot.unit(analysis).as_ref())?;
        let (key, table) = path.split_last().context("a value needs a key")?;
        self.change(&slot.role, |editor| editor.set(table, &[(key, toml.clone())]))?;
        Ok(format!("`{} = {toml}`", slot.symbol))
    }

    pub(super) fn set_item(
        &mut self,
        name: &str,
        key: &str,
        item: usize,
        value: &Json,
    ) -> Result<String> {
        let analysis = &self.version.analysis;
        let slot = Slot::find(analysis, &Owner::Move(name.to_owned()), key)?;
        let (path, index) = (self.own_path(&slot)?, item.to_string());
        let (list, place) = (borrowed(&path), [&borrowed(&path)[..], &[&index]].concat());
        let (key, table) = list.split_last().context("a value needs a key")?;
        // A list replaces the one that the move follows whole, so the first edit copies that.
        if !self.own(&slot.role)?.has(&list) {
            let followed = analysis.assignment(&slot.symbol).map(|it| it.value);
            let text = followed.map_or("[]", |span| &analysis.text(span.file)[span.range()]);
            self.change(&slot.role, |editor| editor.set(table, &[(key, text.to_owned())]))?;
        }
        let editor = self.own(&slot.role)?;
        let texts = editor.texts(&place);
        let unit = texts.first().zip(slot.measure).and_then(|(text, (unit, size))| {
            written_unit(text, unit).map(|it| WrittenUnit { size: it.size / size, ..it })
        });
        if slot.measure.is_some() && !value.as_str().is_some_and(is_formula) {
            self.replaces(texts);
        }
        let change = match (value, editor.has(&place)) {
            (Json::Null, _) => editor.remove(&place),
            (_, true) => editor.set(&list, &[(&index, to_toml(value, unit.as_ref())?)])?,
            (_, false) => editor.append(table, key, &[to_toml(value, None)?])?,
        };
        self.sources.apply(&change)?;
        Ok(format!("`{}` item {}", slot.symbol, item + 1))
    }

    /// A slot's path, with its move spelt as the playbook's own file has it.
    pub(super) fn own_path(&self, slot: &Slot) -> Result<Vec<String>> {
        let mut path = slot.path.clone();
        if let Symbol::MoveKey(name, _) | Symbol::MoveField(name, _) = &slot.symbol
            && let Some(spelt) = self.names(name).in_table(&self.own(&slot.role)?, &[&path[0]])
        {
            path[1] = spelt;
        }
        Ok(path)
    }

    fn drop_other_kinds_keys(&mut self, name: &str, slot: &Slot, new: &str) -> Result<()> {
        let new = Kind::from_name(new).with_context(|| format!("there is no kind `{new}`"))?;
        let is_kept = |key: &str| {
            key_specs(Some(new)).any(|it| it.name == key)
                && (key != "limbs" || new.fixed_limbs().is_none())
        };
        let path = self.own_path(slot)?;
        for old in
            key_specs(self.version.analysis.kind(&name.into())).filter(|it| !is_kept(it.name))
        {
            let path = ["moves", &path[1], old.name];
            let value = self.own(&slot.role)?.value(&path);
            self.dropped.extend(value.map(|it| format!("{} = {}", old.name, Truncated(&it))));
            self.change(&slot.role, |editor| Ok(editor.remove(&path)))?;
        }
        Ok(())
    }

    /// Takes a move out of the playbook's own lists, and puts it in that of `category`.
    pub(super) fn list_in(&mut self, name: &str, category: Option<&str>) -> Result<()> {
        let category = category.map(|it| find_category(&self.version.analysis, it)).transpose()?;
        let (names, editor) = (self.names(name), self.own(&FileRole::Balance)?);
        let (mut removals, mut is_listed) = (SourceChange::default(), false);
        for each in editor.keys(&["categories"]) {
            let list = ["categories", each, "moves"];
            match category.as_deref() == Some(each) {
                true => is_listed = editor.texts(&list).into_iter().any(|it| names.has(it)),
                false => removals.merge(editor.remove_items(&list, |it| names.has(it))),
            }
        }
        self.sources.apply(&removals)?;
        let Some(category) = category.filter(|_| !is_listed) else { return Ok(()) };
        let item = [toml_string(name)];
        self.change(&FileRole::Balance, |editor| {
            editor.append(&["categories", &category], "moves", &item)
        })
    }
}
