//! `setpiece new`: starts a playbook from the shipped one, with schemas for an editor.

use std::path::PathBuf;

use anyhow::{Result, bail};
use setpiece_compiler::Sources;
use setpiece_playbook::{Printable, football};

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in, which need not exist yet
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let sources =
        football::FILES.iter().map(|&(path, text)| (path.to_owned(), with_schema(path, text)));
    let schemas = setpiece_compiler::schemas().into_iter();
    let schemas = schemas.map(|schema| (format!("schemas/{}", schema.file_name), schema.text));
    let files: Vec<_> =
        sources.chain(schemas).map(|(path, text)| (args.dir.join(path), text)).collect();

    let dir = args.dir.to_string_lossy();
    if Sources::from_folder(&args.dir).is_ok_and(|sources| sources.is_playbook()) {
        bail!("`{dir}` already holds a playbook; choose another folder");
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("`{}` already exists; choose another folder", path.display());
    }
    for (path, text) in &files {
        output::write_file(path, text.as_bytes())?;
    }

    let dir = Printable(&dir).to_string();
    let argument = if dir.contains([' ', '\'', '(', '&']) { format!("\"{dir}\"") } else { dir };
    output::stdout(&format!(
        "Made a playbook in {argument}

  balance.toml   every move's timing, by category: start here
  movesets/      the moves, one file for each of a player's tools
  rules.toml     the pitch, the ball and the bodies
  schemas/       help for editors that understand TOML

After an edit:  setpiece check {argument}
To watch it:    setpiece demo {argument}
In CI:          setpiece check {argument} --deny-warnings --format github
"
    ))
}

/// Puts first the line by which taplo and tombi find a file's schema.
fn with_schema(path: &str, text: &str) -> String {
    let (up, schema) = match path.contains('/') {
        true => ("..", "moveset"),
        false => (".", path.trim_end_matches(".toml")),
    };
    format!("#:schema {up}/schemas/{schema}.schema.json\n\n{text}")
}
