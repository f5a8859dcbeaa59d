//! The files around a new playbook that set up an editor and CI. None replaces a user's own.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{diagnostics, output};

const WORKFLOW: &str = include_str!("workflow.yml");

/// Gives each file that is added later its schema, as a `#:schema` line does for the first ones.
pub fn editor_settings(folder: &Path) -> Result<()> {
    let mut taplo = String::from("# Schemas for taplo, and for VS Code's Even Better TOML.\n");
    let mut tombi = String::from("# Schemas for tombi.\n");
    let single = ["balance", "rules", "expect"].map(|name| (name, name));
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
    Ok(())
}

/// Writes the workflow at the root of `folder`'s repository, and says where. Outside a repository,
/// `folder` is taken to be the root of one to come.
pub fn workflow(folder: &Path) -> Result<Option<PathBuf>> {
    let folder = folder.canonicalize()?;
    let root = diagnostics::git_root(&folder).unwrap_or(&folder);
    let parts: Vec<_> = folder.strip_prefix(root)?.iter().map(|it| it.to_string_lossy()).collect();
    let playbook = parts.iter().fold(".".to_owned(), |path, part| format!("{path}/{part}"));
    if playbook.contains("${{") {
        output::note("no workflow is written: GitHub would run the `${{` in the folder's name");
        return Ok(None);
    }
    // JSON's quoting is also YAML's. The folder goes in last, so that nothing in it is replaced.
    let text = WORKFLOW
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"))
        .replace("@PLAYBOOK@", &serde_json::Value::from(playbook).to_string());

    // A second playbook in one repository gets a workflow of its own.
    let slug = parts.join("-").replace(|c: char| !c.is_alphanumeric(), "-");
    let names = ["setpiece.yml".to_owned(), format!("setpiece-{slug}.yml")];
    let names = &names[..if slug.is_empty() { 1 } else { 2 }];
    for path in names.iter().map(|name| root.join(".github/workflows").join(name)) {
        if !is_taken(&path) {
            return output::write_file(&path, text.as_bytes()).map(|()| Some(path));
        } else if std::fs::read(&path).is_ok_and(|theirs| theirs == text.as_bytes()) {
            return Ok(Some(path));
        }
    }
    output::note(&format!("no workflow is written: `.github/workflows/{}` is taken", names[0]));
    Ok(None)
}

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
