//! A compilation's diagnostics as annotations for GitHub Actions.

use std::path::{Path, PathBuf};

use setpiece_compiler::analysis::path_from;
use setpiece_compiler::{Diagnostic, Label};
use setpiece_playbook::Printable;
use setpiece_source::prefix;

/// Every diagnostic as a workflow command, which GitHub shows on the line in a pull request.
pub fn github(diagnostics: &[Diagnostic], folder: &Path) -> String {
    let inside = in_repository(folder).unwrap_or_else(|| folder.to_owned());
    let prefix = prefix(&inside).replace(std::path::MAIN_SEPARATOR, "/");
    let file = |label: &Label| Printable(&path_from(&prefix, &label.file)).to_string();
    let one = |each: &Diagnostic| {
        // GitHub shows ten of each level on their lines, and logs only the message of the rest.
        let Label { line, column, .. } = each.at;
        let mut lines = vec![format!("{}:{line}:{column}: {}", file(&each.at), each.message)];
        for other in &each.related {
            let note = if other.note.is_empty() { "see also" } else { &other.note };
            lines.push(format!("{note}: {}:{}", file(other), other.line));
        }
        lines.extend(each.help.iter().map(|help| format!("help: {help}")));
        format!(
            "::{} file={},line={},col={},title={}::{}\n",
            each.severity(),
            escape(&file(&each.at)).replace(':', "%3A").replace(',', "%2C"),
            each.at.line,
            each.at.column,
            each.code,
            escape(&lines.join("\n")),
        )
    };
    diagnostics.iter().map(one).collect()
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// The root of the repository that holds `folder`, which must be an absolute path.
pub fn git_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
}

/// `folder` from the root of its repository. A checkout made without git has only the workspace.
fn in_repository(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let root = match git_root(&folder) {
        Some(root) => root.to_owned(),
        None => Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?,
    };
    folder.strip_prefix(root).ok().map(Path::to_owned)
}
