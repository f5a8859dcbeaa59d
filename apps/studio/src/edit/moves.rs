//! Adds, copies and removes whole moves, with their places in `balance.toml` and `expect.toml`.

use anyhow::{Result, bail, ensure};
use setpiece_compiler::Sources;
use setpiece_compiler::analysis::{FileRole, TimingField, TypedValue, ValueOrigin, toml_string};
use setpiece_playbook::Named;

use super::WorkingCopy;
use super::slot::{Owner, Slot, find_move, key_specs, moveset_of};
use super::values::borrowed;

/// No system can have these in a file's name. A playbook is shared between systems.
const NOT_IN_FILE_NAMES: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

impl WorkingCopy<'_> {
    pub(super) fn add_move(
        &mut self,
        name: &str,
        moveset: &str,
        kind: &str,
        category: &str,
        input: &str,
    ) -> Result<()> {
        let role = FileRole::Moveset(moveset.to_owned());
        let path = self.sources.own_path(&role);
        let is_known = self.sources.files().any(|file| file.0 == path);
        let is_refused = |c: char| c.is_control() || NOT_IN_FILE_NAMES.contains(&c);
        ensure!(
            is_known
                || (Sources::reads(&path)
                    && !moveset.contains(is_refused)
                    && moveset.trim() == moveset),
            "a moveset's name is its file's, so it cannot be blank, start with `.` or `~`, or have any of `{}`",
            String::from_iter(NOT_IN_FILE_NAMES)
        );
        self.define(name, &role, vec![("kind", toml_string(kind))], input)?;
        self.list_in(name, Some(category))
    }

    /// The copy has all that the move has, apart from its input and its former names.
    pub(super) fn copy_move(&mut self, name: &str, new: &str, input: &str) -> Result<()> {
        let analysis = &self.version.analysis;
        let (name, owner) = (find_move(analysis, name)?, Owner::Move(name.to_owned()));
        let stated = |copy: &Self, key: &str| copy.as_written(&Slot::find(analysis, &owner, key)?);
        let specs = key_specs(analysis.kind(&name)).map(|it| it.name).filter(|&it| it != "input");
        let mut values = Vec::new();
        for key in ["kind", "external"].into_iter().chain(specs) {
            values.extend(stated(self, key)?.map(|value| (key, value)));
        }
        let role = moveset_of(analysis, &name)?;
        self.define(new, &role, values, input)?;
        for field in analysis.fields() {
            let Some(value) = stated(self, &format!("fields.{}", field.name))? else { continue };
            self.change(&role, |editor| {
                editor.set(&["moves", new, "fields"], &[(&field.name, value)])
            })?;
        }
        for field in TimingField::OWN {
            let Some((table, value)) = field.own_table().zip(stated(self, field.name())?) else {
                continue;
            };
            self.change(&FileRole::Balance, |editor| editor.set(&[table], &[(new, value)]))?;
        }
        match analysis.move_value(&name, "category") {
            Some(TypedValue::Category(category)) => self.list_in(new, Some(&category)),
            _ => Ok(()),
        }
    }

    /// The TOML of the line that sets a value, whether in the playbook's own file or a parent's.
    pub(super) fn as_written(&self, slot: &Slot) -> Result<Option<String>> {
        let origin = self.version.analysis.value(&slot.symbol).map(|it| it.origin.clone());
        if !matches!(origin, Some(ValueOrigin::Assigned(_))) {
            return Ok(None);
        }
        let names = self.names(&slot.path[1]);
        let files = [self.own(&slot.role)?].into_iter().chain(self.inherited(&slot.role)?);
        Ok(files.into_iter().find_map(|editor| {
            let mut path = slot.path.clone();
            path[1] = names.in_table(&editor, &[&path[0]])?;
            editor.value(&borrowed(&path))
        }))
    }

    fn define(
        &mut self,
        name: &str,
        role: &FileRole,
        mut values: Vec<(&str, String)>,
        input: &str,
    ) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a move's name cannot be blank");
        if let Some(other) = self.version.analysis.find_move(name) {
            bail!("there is a move `{other}` already");
        }
        if !input.trim().is_empty() {
            values.insert(values.len().min(1), ("input", toml_string(input.trim())));
        }
        self.change(role, |editor| editor.set(&["moves", name], &values))
    }

    pub(super) fn remove_move(&mut self, name: &str) -> Result<()> {
        let analysis = &self.version.analysis;
        let (names, role) = (self.names(name), moveset_of(analysis, &find_move(analysis, name)?)?);
        let parents = self.inherited(&role)?;
        if let Some(spelt) = parents.iter().find_map(|it| names.in_table(it, &["moves"])) {
            let item = [toml_string(&spelt)];
            self.change(&FileRole::Variant, |editor| editor.append(&[], "remove", &item))?;
        }
        self.list_in(name, None)?;
        let timing = TimingField::OWN.into_iter().filter_map(TimingField::own_table);
        let tables = [(role, "moves"), (FileRole::Expect, "moves")].into_iter();
        for (role, table) in tables.chain(timing.map(|table| (FileRole::Balance, table))) {
            let Some(spelt) = names.in_table(&self.own(&role)?, &[table]) else { continue };
            self.change(&role, |editor| Ok(editor.remove(&[table, &spelt])))?;
        }
        Ok(())
    }
}
