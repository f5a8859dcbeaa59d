//! Everything that one pass over a playbook's source finds out, kept for tools to ask about.

mod encode;
mod fix_all;
mod fixes;
mod index;
mod names;
mod passes;
mod references;
mod rename;
mod symbol;

use std::borrow::Cow;
use std::mem::take;
use std::sync::OnceLock;

pub use fix_all::fix_all;
pub use passes::{Compilation, compile};
pub use rename::{RenameError, rename, rename_symbol};
use setpiece_playbook::Playbook;
use setpiece_playbook::settings::KeyTable;
pub use symbol::{Assignment, Notation, Reference, Symbol, TracedValue, TypedValue, ValueOrigin};

use self::fixes::FixBuilder;
use self::index::{SourceIndex, setting};
use self::passes::Inquiry;
use crate::diagnostic::{Locator, ProblemReport};
use crate::files::{self, BrokenChain, SourceFile, Sources};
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
/// let mut analysis = Analysis::of(&sources);
/// let name = analysis.definition(&Symbol::Move("Screamer".into())).unwrap();
/// assert_eq!(&analysis.text(name.file)[name.range()], "Screamer");
///
/// sources.apply(&analysis.compilation().diagnostics[0].fixes[0].change)?;
/// analysis.update(&sources);
/// assert!(analysis.compilation().playbook.is_some());
/// # Ok::<(), setpiece_analysis::SourceEditError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    compilation: Compilation,
    files: Vec<SourceFile<'static>>,
    broken_chain: Option<BrokenChain>,
    parent_folders: Vec<String>,
    /// While the source has errors, the last playbook that it gave, for the loader to reuse.
    last_playbook: Option<Playbook>,
    /// Made at the first question about a symbol, as most edits are followed by none.
    index: OnceLock<SourceIndex>,
}

impl Analysis {
    /// Compiles `sources`, and keeps what the passes learn.
    pub fn of(sources: &Sources) -> Self {
        let (playbook, expectations, diagnostics) = Default::default();
        let mut analysis = Self {
            compilation: Compilation { playbook, expectations, diagnostics },
            files: Vec::new(),
            broken_chain: None,
            parent_folders: Vec::new(),
            last_playbook: None,
            index: OnceLock::new(),
        };
        analysis.update(sources);
        analysis
    }

    /// Becomes what [`Self::of`] gives for `sources`, without parsing the files that are as they
    /// were or reading their moves again.
    ///
    /// It finds the changes itself, and any are allowed. It keeps nothing of a text that has gone.
    /// A [`FileId`] or a [`Span`] from before the call means nothing after it.
    pub fn update(&mut self, sources: &Sources) {
        let mut report = ProblemReport::default();
        let files = files::open(sources, take(&mut self.files), &mut report);
        self.files = files.into_iter().map(SourceFile::into_owned).collect();
        self.broken_chain.clone_from(&sources.broken_chain);
        self.parent_folders = sources.parent_folders().map(str::to_owned).collect();
        self.index.take();
        self.last_playbook = self.compilation.playbook.take().or(self.last_playbook.take());

        let output = passes::run(&self.files, self.broken_chain.as_ref(), &mut report, None)
            .unwrap_or_default();
        let (playbook, expectations) =
            passes::load(output.binary, &mut self.last_playbook, &mut report);
        let mut builder = FixBuilder::new(sources, &self.files, &output.fix_context);
        let diagnostics = report.finish(files::locator(&self.files), |it| builder.fixes(it));
        self.compilation = Compilation { playbook, expectations, diagnostics };
    }

    fn index(&self) -> &SourceIndex {
        self.index.get_or_init(|| {
            let mut index = SourceIndex::default();
            self.inquire(Inquiry::Index(&mut index));
            index
        })
    }

    /// Runs the passes again, which the caches make cheap.
    fn inquire(&self, inquiry: Inquiry<'_>) {
        let report = &mut ProblemReport::default();
        passes::run(&self.files, self.broken_chain.as_ref(), report, Some(inquiry));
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

    /// What a file is to the playbook.
    pub fn role(&self, file: FileId) -> &files::FileRole {
        &self.files[file.0].role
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
        let known = self.index().values.get(symbol).map(Cow::Borrowed);
        known.or_else(|| self.default_of_kind(symbol).map(Cow::Owned))
    }

    /// The line that gives a symbol its value: its own, or the one that it inherits from.
    pub fn assignment(&self, symbol: &Symbol) -> Option<&Assignment> {
        match &self.index().values.get(symbol)?.origin {
            ValueOrigin::Default => None,
            ValueOrigin::Inherited(from) => self.assignment(from),
            ValueOrigin::Assigned(assignment) => Some(assignment),
        }
    }

    /// A symbol's name in the header or key that defines it.
    pub fn definition(&self, symbol: &Symbol) -> Option<Span> {
        self.index().definitions.get(symbol).copied()
    }

    /// Every other use of a symbol, in the order of the source.
    pub fn references<'a>(&'a self, symbol: &'a Symbol) -> impl Iterator<Item = &'a Reference> {
        self.index().references.iter().filter(move |reference| reference.symbol == *symbol)
    }

    /// The symbol that is used or defined at a byte of a file, and its name there. A key of
    /// `[cooldowns]` is both a use of a move and the definition of its cooldown, and gives the move.
    pub fn name_at(&self, file: FileId, offset: usize) -> Option<(&Symbol, Span)> {
        let references = self.index().references.iter().map(|it| (&it.symbol, it.span));
        let definitions = self.index().definitions.iter().map(|(symbol, span)| (symbol, *span));
        let names = references.chain(definitions).filter(|(_, span)| span.contains(file, offset));
        names.min_by_key(|(_, span)| span.range().len())
    }

    fn default_of_kind(&self, symbol: &Symbol) -> Option<TracedValue> {
        let Symbol::MoveKey(name, key) = symbol else { return None };
        let kind = &self.index().values.get(&Symbol::MoveKey(name.clone(), "kind"))?.value;
        let Some(TypedValue::Kind(kind)) = kind else { return None };
        let (form, action) = (kind.form(), kind.action());
        let mut tables = [&form as &dyn KeyTable, action.table()].into_iter();
        let table = tables.find(|table| table.keys().iter().any(|it| it.name == *key))?;
        Some(TracedValue { value: setting(table, key), origin: ValueOrigin::Default })
    }
}
