//! Turns the remedies that the passes recorded into edits.

use std::collections::HashMap;
use std::sync::Arc;

use setpiece_playbook::{Named, Printable};

use super::passes::FixContext;
use crate::diagnostic::{Fix, Remedy, SourcePlace};
use crate::edit::TomlEditor;
use crate::files::{FileRole, SourceFile, Sources, name_key};
use crate::source_change::{SourceChange, TextEdit};
use crate::syntax::{KeyUse, key_uses};
use crate::text::{Truncated, toml_key, toml_string};
use crate::timing::TimingField;

/// Diagnostics that get fixes in one analysis. Each may search a whole file.
const MAX_REMEDIES: usize = 500;

/// Makes fixes, parsing each file that it edits at most once.
pub(super) struct FixBuilder<'a> {
    sources: &'a Sources,
    files: &'a [SourceFile<'a>],
    context: &'a FixContext,
    /// By path. A file with a syntax error has no editor, and so gets only respellings.
    editors: HashMap<String, Option<Arc<TomlEditor>>>,
    keys: HashMap<usize, Vec<KeyUse<'a>>>,
    remedies: usize,
}

impl<'a> FixBuilder<'a> {
    pub fn new(sources: &'a Sources, files: &'a [SourceFile<'a>], context: &'a FixContext) -> Self {
        Self { sources, files, context, editors: HashMap::new(), keys: HashMap::new(), remedies: 0 }
    }

    pub fn fixes(&mut self, remedy: Remedy) -> Vec<Fix> {
        self.remedies += 1;
        if self.remedies > MAX_REMEDIES {
            return Vec::new();
        }
        let respelling = |meant: &str, change, is_certain| {
            fix(format!("Change to `{}`", Truncated(meant)), change, is_certain)
        };
        match remedy {
            Remedy::RespellKey { key, meant, is_certain } => {
                let change = self.respell_key(key, &meant);
                change.map(|change| respelling(&meant, change, is_certain)).into_iter().collect()
            }
            Remedy::RespellText { place, text, meant, is_certain } => {
                let edit = TextEdit { range: place.range(), text };
                let change = SourceChange::in_file(&self.files[place.file].path, vec![edit]);
                vec![respelling(&meant, change, is_certain)]
            }
            Remedy::ListMove { name } => {
                self.context.categories.iter().filter_map(|it| self.list_move(&name, it)).collect()
            }
            Remedy::MoveTiming { name, key, field, value, is_literal, category, is_inherited } => {
                // A formula could refer to the value that it would become.
                let is_certain = is_literal && is_inherited && key == field.name();
                self.move_timing(&name, &key, field, value, category.as_deref(), is_certain)
                    .unwrap_or_default()
            }
        }
    }

    /// Nothing if the table already has the key that was meant.
    fn respell_key(&mut self, key: SourcePlace, meant: &str) -> Option<SourceChange> {
        let file = &self.files[key.file];
        let uses = self.keys.entry(key.file).or_insert_with(|| key_uses(&file.text));
        let misspelt = uses.iter().find(|it| it.span == key.range())?;
        let siblings = uses.iter().filter(|it| it.table == misspelt.table);
        let (same, others): (Vec<_>, Vec<_>) = siblings.partition(|it| it.name == misspelt.name);
        let meant_key = name_key(meant);
        if others.iter().any(|it| name_key(&it.name) == meant_key) {
            return None;
        }
        let edit = |it: &KeyUse<'_>| TextEdit { range: it.span.clone(), text: toml_key(meant) };
        Some(SourceChange::in_file(&file.path, same.into_iter().map(edit).collect()))
    }

    /// It is never certain, because the category is the designer's choice.
    fn list_move(&mut self, name: &str, category: &str) -> Option<Fix> {
        let table = ["categories", category];
        let change = self.balance()?.append(&table, "moves", &[toml_string(name)]).ok()?;
        Some(fix(format!("List `{}` in `{category}`", Truncated(name)), change, false))
    }

    /// The value goes to the move alone or to its category, or else is dropped. Only the first can
    /// be certain.
    fn move_timing(
        &mut self,
        name: &str,
        key: &str,
        field: TimingField,
        value: SourcePlace,
        category: Option<&str>,
        is_certain: bool,
    ) -> Option<Vec<Fix>> {
        let files = self.files;
        // A variant may head the move with another letter case, or with a name that it has had.
        let uses = self.keys.entry(value.file).or_insert_with(|| key_uses(&files[value.file].text));
        let stated = uses.iter().rfind(|it| it.span.end <= value.range().start)?;
        let header = uses.iter().find(|it| it.id == stated.table)?.name.clone();
        let editor = self.editor(&files[value.file].path)?;
        let removal = editor.remove_keys(&["moves", &header], |it| it == key);
        (!removal.files.is_empty()).then_some(())?;
        let written = &files[value.file].text[value.range()];
        let mut fixes = Vec::new();
        let mut offer = |title, table: &[&str], key: &str, is_certain| {
            let balance = self.balance();
            // A move may be named in another letter case under `[cooldowns]`.
            let change = balance.and_then(|it| {
                let key = it.keys(table).find(|it| name_key(it) == name_key(key)).unwrap_or(key);
                it.set(table, &[(key, written.to_owned())]).ok()
            });
            fixes.extend(change.map(|mut change| {
                change.merge(removal.clone());
                fix(title, change, is_certain)
            }));
        };
        if let Some(table) = field.own_table() {
            let title = format!("Give `{}` this {} in balance.toml", Truncated(name), field.name());
            offer(title, &[table], name, is_certain);
        }
        if let Some(category) = category {
            let title = format!("Give every `{category}` move this {}", field.name());
            offer(title, &["categories", category], field.name(), false);
        }
        fixes.push(fix(format!("Remove `{}`", Truncated(key)), removal, false));
        Some(fixes)
    }

    fn balance(&mut self) -> Option<&TomlEditor> {
        self.editor(&self.sources.own_path(&FileRole::Balance))
    }

    fn editor(&mut self, path: &str) -> Option<&TomlEditor> {
        let open = || TomlEditor::open(self.sources, path).ok().map(Arc::new);
        let find = || match self.files.iter().position(|file| file.path == path) {
            None => open(),
            // Parsing a file that the passes refused could exhaust the stack or memory.
            Some(at) if !self.context.sound_files.contains(&at) => None,
            Some(at) => self.files[at].cache.editor.get_or_init(open).clone(),
        };
        self.editors.entry(path.to_owned()).or_insert_with(find).as_deref()
    }
}

fn fix(title: String, change: SourceChange, is_certain: bool) -> Fix {
    Fix { title: Printable(&title).to_string(), change, is_certain }
}
