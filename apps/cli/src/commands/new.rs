//! `setpiece new`: starts a playbook or a variant, ready for an editor and for CI.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, bail, ensure};
use setpiece_compiler::analysis::toml_string;
use setpiece_compiler::{SNAPSHOT_FILE, Sources, schemas_for};
use setpiece_playbook::{Printable, football};

use crate::source::{self, Warnings};
use crate::{output, scaffold, sheet};

/// What may be made, and what it is for.
const CONTENTS: [(&str, &str); 8] = [
    ("variant.toml", "its parent; beside it, add only the files and keys that differ"),
    ("balance.toml", "every move's timing, by category: start here"),
    ("movesets/", "the moves, one file for each of a player's tools"),
    ("fields.toml", "the values that only your game knows"),
    ("rules.toml", "the pitch, the ball and the bodies"),
    ("expect.toml", "the ranges that `setpiece lab` holds play to"),
    (SNAPSHOT_FILE, "every move as it is played, for review and CI"),
    ("schemas/", "help for editors that understand TOML"),
];

#[derive(clap::Args)]
#[command(mut_group("Flags", |flags| flags.requires("from")))]
pub struct Args {
    /// The folder to write it in, which need not exist yet
    dir: PathBuf,
    /// Take the moves from a file of your own: CSV, xlsx, or a .luau or .lua module, which is never run
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Make it a variant of the playbook in this folder
    #[arg(long, value_name = "PARENT", conflicts_with = "from")]
    extends: Option<PathBuf>,
    #[command(flatten)]
    reading: sheet::Flags,
}

pub fn run(args: &Args) -> Result<()> {
    let dir = args.dir.to_string_lossy();
    if Sources::from_folder(&args.dir).is_ok_and(|sources| sources.is_playbook()) {
        bail!("`{dir}` already holds a playbook; choose another folder");
    }
    let parent = args.extends.as_deref().map(source::read_folder).transpose()?;
    let texts = match (&args.from, &args.extends) {
        (Some(path), _) => sheet::playbook(path, &args.reading)?,
        (_, Some(parent)) => vec![("variant.toml".to_owned(), variant(&args.dir, parent)?)],
        _ => football::FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
    };
    let texts = texts.iter().map(|(path, text)| (path.clone(), with_schema(path, text)));
    let mut sources: Sources = texts.clone().collect();
    if let Some((parent, path)) = parent.zip(args.extends.as_ref()) {
        ensure!(parent.is_playbook(), "`{}` is not a playbook", path.display());
        sources.add_parent(parent);
    }
    let (playbook, resolved) =
        source::resolved(&sources, &source::prefix(&args.dir), Warnings::Shown)?;
    let snapshot = [(SNAPSHOT_FILE.to_owned(), resolved.snapshot())];
    let schemas = schemas_for(&playbook, sources.is_variant()).into_iter();
    let schemas = schemas.map(|schema| (format!("schemas/{}", schema.file_name), schema.text));
    let files: Vec<_> = texts.chain(snapshot).chain(schemas).collect();
    let made = CONTENTS.iter().filter(|(name, _)| files.iter().any(|it| it.0.starts_with(name)));
    let made: String = made.map(|(name, about)| format!("  {name:15}{about}\n")).collect();
    let files: Vec<_> = files.into_iter().map(|(path, text)| (args.dir.join(path), text)).collect();

    if let Some((path, _)) = files.iter().find(|(path, _)| scaffold::is_taken(path)) {
        bail!("`{}` already exists; choose another folder", path.display());
    }
    output::write_files(files.iter().map(|(path, text)| (path.clone(), text.as_bytes())))?;
    scaffold::editor_settings(&args.dir)?;
    let workflow =
        scaffold::workflow(&args.dir, sources.is_variant())?.map_or(String::new(), |path| {
            let here = Path::new(".").canonicalize().unwrap_or_default();
            let path = path.strip_prefix(here).unwrap_or(&path).to_string_lossy();
            format!("On GitHub:      {} (its first lines say what to set)\n", Printable(&path))
        });

    let argument = as_argument(&dir);
    // A game of the team's own has little in common with the shipped one.
    let lab = match &args.extends {
        Some(parent) => format!("lab {} {argument}", as_argument(&parent.to_string_lossy())),
        None if args.from.is_some() => format!("simulate {argument}"),
        None => format!("lab builtin {argument}"),
    };
    output::stdout(&format!(
        "Made a playbook in {argument}

{made}
After an edit:  setpiece check {argument}
What it did:    setpiece check {argument} --locked
Against bots:   setpiece {lab}
To accept it:   setpiece snapshot {argument}
To watch it:    setpiece demo {argument}
{workflow}"
    ))
}

/// The `variant.toml` of a variant in `dir` that differs in nothing from `parent`.
fn variant(dir: &Path, parent: &Path) -> Result<String> {
    let [from, to] = [dir, parent].map(output::destination);
    let shared =
        from.ancestors().enumerate().find_map(|(ups, it)| Some((ups, to.strip_prefix(it).ok()?)));
    let (ups, down) = shared.context("the parent must be on the same drive as the variant")?;
    let parts =
        std::iter::repeat_n("..".into(), ups).chain(down.iter().map(|it| it.to_string_lossy()));
    Ok(format!(
        "# Whatever this folder does not set comes from its parent.\nextends = {}\n\n\
        # The parent's moves that this variant goes without.\nremove = []\n",
        toml_string(&parts.collect::<Vec<_>>().join("/"))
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
