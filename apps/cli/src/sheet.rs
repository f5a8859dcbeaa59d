//! Reads a spreadsheet's file or a Luau module's, and shows what the compiler has to say about it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use setpiece_compiler::sheet::{self, Refusal, Remark, Sheet};
use setpiece_playbook::limits::MAX_SOURCE_BYTES;

use crate::output::{self, counted};

/// As many as a terminal shows of a playbook's diagnostics.
const MAX_SHOWN: usize = 50;

/// How to read a sheet.
#[derive(clap::Args)]
pub struct Flags {
    /// The workbook's tab to read, if several list moves
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
    /// A text file's encoding if it has no byte order mark, such as windows-1252, gbk or shift_jis
    #[arg(long, value_name = "LABEL", default_value = "utf-8")]
    encoding: String,
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for it to be refused by name.
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read `{}`", path.display()))?;
    Ok(bytes)
}

/// The table of moves in the file at `path`.
pub fn read(path: &Path, flags: &Flags) -> Result<Sheet> {
    let name = path.display();
    ensure!(
        !is_luau(path),
        "`{name}` is a module, not a sheet; `setpiece new DIR --from` starts a playbook from one"
    );
    Sheet::read_encoded(&bytes(path)?, flags.tab.as_deref(), &flags.encoding)
        .map_err(|refusal| refused(path, &refusal))
}

fn is_luau(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("luau") || it.eq_ignore_ascii_case("lua"))
}

/// The source files of a playbook of the moves in the sheet or the module at `path`.
pub fn playbook(path: &Path, flags: &Flags) -> Result<Vec<(String, String)>> {
    let start = if is_luau(path) {
        ensure!(
            flags.tab.is_none(),
            "`--tab` is for a workbook, and `{}` is a module",
            path.display()
        );
        sheet::start_from_luau(&bytes(path)?, &flags.encoding)
    } else {
        sheet::start(&read(path, flags)?)
    };
    let start = start.map_err(|refusal| refused(path, &refusal))?;
    show_notes(&start.notes);
    Ok(start.files)
}

pub fn show_notes(notes: &[Remark]) {
    show(notes, |note| output::note(&note.to_string()));
}

/// Shows each problem, and returns the error to end with.
pub fn refused(path: &Path, refusal: &Refusal) -> anyhow::Error {
    show(&refusal.problems, |problem| output::error(&anyhow!("{problem}")));
    let problems = counted(refusal.problems.len(), "problem");
    anyhow!("`{}` has {problems}, so nothing was written", path.display())
}

fn show(remarks: &[Remark], headline: impl Fn(&Remark)) {
    for remark in remarks.iter().take(MAX_SHOWN) {
        headline(remark);
        if let Some(help) = &remark.help {
            output::stderr(&format!("  help: {help}\n"));
        }
    }
    if remarks.len() > MAX_SHOWN {
        output::stderr(&format!("… and {} more\n", remarks.len() - MAX_SHOWN));
    }
}
