//! `setpiece new`: starts a playbook from the shipped one, ready for an editor and for CI.

use std::path::{PathBuf, is_separator};

use anyhow::{Result, bail};
use setpiece_compiler::{SNAPSHOT_FILE, Sources};
use setpiece_playbook::{Printable, football};

use crate::source::{self, Warnings};
use crate::{output, scaffold, sheet};

#[derive(clap::Args)]
#[command(mut_group("Flags", |flags| flags.requires("from")))]
pub struct Args {
    /// The folder to write it in, which need not exist yet
    dir: PathBuf,
    /// Take the moves and their timing from a CSV or xlsx file of your own
    #[arg(long, value_name = "SHEET")]
    from: Option<PathBuf>,
    #[command(flatten)]
    reading: sheet::Flags,
}

pub fn run(args: &Args) -> Result<()> {
    let texts = match &args.from {
        Some(path) => sheet::playbook(path, &args.reading)?,
        None => football::FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
    };
    let sources = texts.iter().map(|(path, text)| (path.clone(), with_schema(path, text)));
    let (_, resolved) = source::resolved(&sources.clone().collect(), "", Warnings::Shown)?;
    let snapshot = [(SNAPSHOT_FILE.to_owned(), resolved.snapshot())];
    let schemas = setpiece_compiler::schemas().into_iter();
    let schemas = schemas.map(|schema| (format!("schemas/{}", schema.file_name), schema.text));
    let files = sources.chain(snapshot).chain(schemas);
    let files: Vec<_> = files.map(|(path, text)| (args.dir.join(path), text)).collect();

    let dir = args.dir.to_string_lossy();
    if Sources::from_folder(&args.dir).is_ok_and(|sources| sources.is_playbook()) {
        bail!("`{dir}` already holds a playbook; choose another folder");
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| scaffold::is_taken(path)) {
        bail!("`{}` already exists; choose another folder", path.display());
    }
    for (path, text) in &files {
        output::write_file(path, text.as_bytes())?;
    }
    scaffold::editor_settings(&args.dir)?;
    let workflow = scaffold::workflow(&args.dir)?.map_or(String::new(), |path| {
        let here = std::path::Path::new(".").canonicalize().unwrap_or_default();
        let path = path.strip_prefix(here).unwrap_or(&path).to_string_lossy();
        format!("On GitHub:      {} (its first lines say what to set)\n", Printable(&path))
    });

    let expect = match texts.iter().any(|(path, _)| path == "expect.toml") {
        true => "  expect.toml    the ranges that `setpiece lab` holds play to\n",
        false => "",
    };
    let argument = as_argument(&dir);
    output::stdout(&format!(
        "Made a playbook in {argument}

  balance.toml   every move's timing, by category: start here
  movesets/      the moves, one file for each of a player's tools
  rules.toml     the pitch, the ball and the bodies
{expect}  playbook.snap  every move as it is played, for review and CI
  schemas/       help for editors that understand TOML

After an edit:  setpiece check {argument}
What it did:    setpiece check {argument} --locked
Against bots:   setpiece lab builtin {argument}
To accept it:   setpiece snapshot {argument}
To watch it:    setpiece demo {argument}
{workflow}"
    ))
}

/// A folder as it must be typed, for a shell and then this program to take it for that folder.
fn as_argument(dir: &str) -> String {
    let is_mistaken = dir.starts_with('-') || source::is_builtin(dir.as_ref());
    let dir = format!("{}{}", if is_mistaken { "./" } else { "" }, Printable(dir));
    let is_plain = |c: char| c.is_alphanumeric() || "-_.:".contains(c) || is_separator(c);
    if dir.chars().all(is_plain) {
        dir
    } else if cfg!(windows) {
        format!("\"{dir}\"")
    } else {
        format!("'{}'", dir.replace('\'', r"'\''"))
    }
}

/// Puts first the line by which taplo and tombi find a file's schema.
fn with_schema(path: &str, text: &str) -> String {
    let (up, schema) = match path.contains('/') {
        true => ("..", "moveset"),
        false => (".", path.trim_end_matches(".toml")),
    };
    format!("#:schema {up}/schemas/{schema}.schema.json\n\n{text}")
}
