//! Everything that one pass over a playbook's source finds out, kept for tools to ask about.

mod fixes;
mod index;
mod passes;
mod references;
mod rename;
mod symbol;

use std::borrow::Cow;

pub use passes::{Compilation, compile};
pub use rename::{RenameError, rename};
use setpiece_playbook::settings::KeyTable;
pub use symbol::{Assignment, Notation, Reference, Symbol, TracedValue, TypedValue, ValueOrigin};

use self::fixes::FixBuilder;
use self::index::{SourceIndex, setting};
use crate::diagnostic::{Locator, ProblemReport};
use crate::files::{self, SourceFile, Sources};
use crate::span::{FileId, Span};

/// A compilation, with each value's origin, each name's uses and each diagnostic's fixes.
///
/// It borrows nothing. If the source has errors, it still has all that they do not hide.
///
/// ```
/// use setpiece_analysis::{Analysis, Sources, Symbol};
///
/// let mut sources = Sources::builtin();
/// sources.add("movesets/Extra.toml", "[moves.Screamer]\nkind = \"voley\"\n");
/// let analysis = Analysis::of(&sources);
/// let name = analysis.definition(&Symbol::Move("Screamer".into())).unwrap();
/// assert_eq!(&analysis.text(name.file)[name.range()], "Screamer");
///
/// sources.apply(&analysis.compilation().diagnostics[0].fixes[0].change)?;
/// assert!(Analysis::of(&sources).compilation().playbook.is_some());
/// # Ok::<(), setpiece_analysis::SourceEditError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    compilation: Compilation,
    files: Vec<SourceFile<'static>>,
    index: SourceIndex,
    parent_folders: Vec<String>,
}

impl Analysis {
    /// Compiles `sources`, and keeps what the passes learn.
    pub fn of(sources: &Sources) -> Self {
        let (mut report, mut index) = (ProblemReport::default(), SourceIndex::default());
        let files = files::open(sources, &mut report);
        let (playbook, expectations) = passes::run(sources, &files, &mut report, Some(&mut index));
        let mut builder = FixBuilder::new(sources, &files, &index);
        let diagnostics = report.finish(files::locator(&files), |remedy| builder.fixes(remedy));
        Self {
            compilation: Compilation { playbook, expectations, diagnostics },
            files: files.into_iter().map(SourceFile::into_owned).collect(),
            index,
            parent_folders: sources.parent_folders().map(str::to_owned).collect(),
        }
    }

    /// What [`compile`] gives, with fixes on the diagnostics.
    pub fn compilation(&self) -> &Compilation {
        &self.compilation
    }

    /// The file at this path inside the playbook's folder, if it is part of the playbook.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path).map(FileId)
    }

    /// A file's path inside the playbook's folder.
    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.0].path
    }

    /// The path of the last file that has `role`: the playbook's own, or its nearest parent's.
    pub fn path_of(&self, role: &files::FileRole) -> Option<&str> {
        self.files.iter().rfind(|file| file.role == *role).map(|file| &*file.path)
    }

    /// The folders of the playbooks that a variant extends, from its own and the nearest first.
    pub fn parent_folders(&self) -> &[String] {
        &self.parent_folders
    }

    /// A file's decoded text, which spans and edits count bytes of. It has `\n` line ends and no
    /// byte order mark.
    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0].text
    }

    /// Turns spans into lines and columns. Keep one for many spans, as it remembers each file's lines.
    pub fn locator(&self) -> Locator<'_> {
        files::locator(&self.files)
    }

    /// A symbol's value and its origin, unless it has none or an error hides it.
    pub fn value(&self, symbol: &Symbol) -> Option<Cow<'_, TracedValue>> {
        let known = self.index.values.get(symbol).map(Cow::Borrowed);
        known.or_else(|| self.default_of_kind(symbol).map(Cow::Owned))
    }

    /// The line that gives a symbol its value: its own, or the one that it inherits from.
    pub fn assignment(&self, symbol: &Symbol) -> Option<&Assignment> {
        match &self.index.values.get(symbol)?.origin {
            ValueOrigin::Default => None,
            ValueOrigin::Inherited(from) => self.assignment(from),
            ValueOrigin::Assigned(assignment) => Some(assignment),
        }
    }

    /// A symbol's name in the header or key that defines it.
    pub fn definition(&self, symbol: &Symbol) -> Option<Span> {
        self.index.definitions.get(symbol).copied()
    }

    /// Every other use of a symbol, in the order of the source.
    pub fn references<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = &'a Reference> {
        self.index.references.iter().filter(move |reference| reference.symbol == *symbol)
    }

    /// The symbol that is used or defined at a byte of a file. A key of `[cooldowns]` is both a
    /// use of a move and the definition of its cooldown, and gives the move.
    pub fn symbol_at(&self, file: FileId, offset: usize) -> Option<&Symbol> {
        let references = self.index.references.iter().map(|it| (&it.symbol, &it.span));
        let mut names = references.chain(&self.index.definitions);
        names.find(|(_, span)| span.contains(file, offset)).map(|(symbol, _)| symbol)
    }

    fn default_of_kind(&self, symbol: &Symbol) -> Option<TracedValue> {
        let Symbol::MoveKey(name, key) = symbol else { return None };
        let kind = &self.index.values.get(&Symbol::MoveKey(name.clone(), "kind"))?.value;
        let Some(TypedValue::Kind(kind)) = kind else { return None };
        let (form, action) = (kind.form(), kind.action());
        let mut tables = [&form as &dyn KeyTable, action.table()].into_iter();
        let table = tables.find(|table| table.keys().iter().any(|it| it.name == *key))?;
        Some(TracedValue { value: setting(table, key), origin: ValueOrigin::Default })
    }
}
