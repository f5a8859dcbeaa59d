//! A playbook's files while one edit is made to them, a step at a time.

use anyhow::{Result, bail};
use setpiece_compiler::analysis::{
    FileRole, SourceChange, SourceEditError, TomlEditor, is_formula, name_key,
};
use setpiece_compiler::{Code, Sources};

use crate::version::{Version, errors};

pub struct WorkingCopy<'a> {
    /// As it was before the edit.
    pub version: &'a Version,
    pub sources: Sources,
    /// The formulas that have been replaced so far.
    pub formulas: Vec<String>,
    /// The lines that go because a move's new kind has no such key.
    pub dropped: Vec<String>,
    pub row_time: Option<f64>,
}

/// A move's name, with those that it has had. A file may use any of them, in any letter case.
pub struct MoveNames(Vec<String>);

impl MoveNames {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&name_key(name))
    }

    /// The key by which a table has the move, if it does.
    pub fn in_table(&self, editor: &TomlEditor, table: &[&str]) -> Option<String> {
        editor.keys(table).find(|key| self.has(key)).map(str::to_owned)
    }
}

impl<'a> WorkingCopy<'a> {
    pub fn of(version: &'a Version) -> Self {
        Self {
            version,
            sources: version.sources.clone(),
            formulas: Vec::new(),
            dropped: Vec::new(),
            row_time: None,
        }
    }

    pub fn names(&self, name: &str) -> MoveNames {
        let former = self.version.analysis.former_names(name).iter().map(String::as_str);
        MoveNames(former.chain([name]).map(name_key).collect())
    }

    /// The playbook's own file with this role, which is empty if it has none yet.
    pub fn own(&self, role: &FileRole) -> Result<TomlEditor> {
        self.open(&self.sources.own_path(role))
    }

    /// Its parents' files with this role, the nearest first.
    pub fn inherited(&self, role: &FileRole) -> Result<Vec<TomlEditor>> {
        let paths: Vec<_> = self.sources.inherited_paths(role).collect();
        paths.into_iter().rev().map(|path| self.open(path)).collect()
    }

    /// Parsing a file that the compiler refused could exhaust the stack or memory.
    fn open(&self, path: &str) -> Result<TomlEditor> {
        let refusals = [Code::Syntax, Code::DuplicateKey, Code::LimitExceeded];
        let mut errors = errors(&self.version.analysis);
        if let Some(error) = errors.find(|it| it.at.file == path && refusals.contains(&it.code)) {
            let (line, why) = (error.at.line, &error.message);
            bail!("`{path}` needs a text editor first, for line {line}: {why}");
        }
        Ok(TomlEditor::open(&self.sources, path)?)
    }

    /// Makes one change to the playbook's own file with this role.
    pub fn change(
        &mut self,
        role: &FileRole,
        make: impl FnOnce(&TomlEditor) -> Result<SourceChange, SourceEditError>,
    ) -> Result<()> {
        let change = make(&self.own(role)?)?;
        Ok(self.sources.apply(&change)?)
    }

    /// Notes the formulas among the strings of a number or of rows that are about to go.
    pub fn replaces<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) {
        self.formulas.extend(texts.into_iter().filter(|it| is_formula(it)).map(str::to_owned));
    }
}
