//! The files around a new playbook that set up an editor and CI. None replaces a user's own.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{diagnostics, output};

const WORKFLOW: &str = include_str!("workflow.yml");
/// The VS Code extension that starts `setpiece lsp`.
const EXTENSION: &str = "setpiece.setpiece";
/// A workflow that has this finds every playbook, however else it has been edited.
const PLAYBOOK_LIST: &str = "$RUNNER_TEMP/playbooks";

/// Recommends the extension, and gives each file that is added later its schema, as a `#:schema` line
/// does for the first ones.
pub fn editor_settings(folder: &Path) -> Result<()> {
    let mut taplo = String::from("# Schemas for taplo, and for VS Code's Even Better TOML.\n");
    let mut tombi = String::from("# Schemas for tombi.\n");
    let single = ["balance", "rules", "expect", "fields", "variant"].map(|name| (name, name));
    for (files, schema) in single.into_iter().chain([("movesets/*", "moveset")]) {
        let (include, path) =
            (format!("[\"{files}.toml\"]"), format!("schemas/{schema}.schema.json"));
        taplo += &format!("\n[[rule]]\ninclude = {include}\nschema.path = \"{path}\"\n");
        tombi += &format!("\n[[schemas]]\ninclude = {include}\npath = \"{path}\"\n");
    }
    for (name, other_name, text) in
        [(".taplo.toml", "taplo.toml", taplo), ("tombi.toml", ".tombi.toml", tombi)]
    {
        match [name, other_name].map(|name| folder.join(name)).iter().find(|path| is_taken(path)) {
            Some(theirs) => output::note(&format!("`{}` is left as it is", theirs.display())),
            None => output::write_file(&folder.join(name), text.as_bytes())?,
        }
    }
    let path = folder.join(".vscode/extensions.json");
    if is_taken(&path) {
        output::note(&format!(
            "`{}` is left as it is; it can recommend `{EXTENSION}`",
            path.display()
        ));
        return Ok(());
    }
    output::write_file(
        &path,
        format!("{{\n  \"recommendations\": [\"{EXTENSION}\"]\n}}\n").as_bytes(),
    )
}

/// Writes the workflow at the root of `folder`'s repository, unless it is there, and says where.
/// Outside a repository, `folder` is taken to be the root of one to come, which a variant cannot be.
pub fn workflow(folder: &Path, is_variant: bool) -> Result<Option<PathBuf>> {
    let folder = folder.canonicalize()?;
    let Some(root) = diagnostics::git_root(&folder).or((!is_variant).then_some(&folder)) else {
        return Ok(None);
    };
    let text = WORKFLOW
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"));
    for name in ["setpiece.yml", "setpiece-playbooks.yml"] {
        let path = root.join(".github/workflows").join(name);
        if !is_taken(&path) {
            return output::write_file(&path, text.as_bytes()).map(|()| Some(path));
        } else if std::fs::read_to_string(&path).is_ok_and(|theirs| theirs.contains(PLAYBOOK_LIST))
        {
            return Ok(Some(path));
        }
    }
    output::note("no workflow is written: `.github/workflows/setpiece.yml` is taken");
    Ok(None)
}

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
