//! Reads a playbook's files out of a git revision, leaving the working tree alone.

use std::process::Command;

use anyhow::{Context, Result, bail};
use setpiece_compiler::Sources;

const SYMBOLIC_LINK: &str = "120000";

/// The files of `folder` at `revision`. The folder is looked for from the current one, as any other
/// path is, and then from the repository's root, as git does.
pub fn sources(revision: &str, folder: &str) -> Result<Sources> {
    let resolve = |name: &str| {
        let id = git(&["rev-parse", "--verify", "--end-of-options", name])?;
        anyhow::Ok(String::from_utf8_lossy(&id).trim().to_owned())
    };
    let root = resolve(&format!("{revision}^{{tree}}")).with_context(|| {
        format!("`{revision}:{folder}` is not a folder, a file or a folder in a git revision")
    })?;
    let list = |folder: &str| {
        let tree = resolve(&format!("{root}:{folder}"))?;
        git(&["ls-tree", "-r", "-l", "-z", "--full-tree", &tree])
    };
    let Ok(listing) = list(&format!("./{folder}")).or_else(|_| list(folder)) else {
        bail!("the git revision `{revision}` has no folder `{folder}`");
    };

    let mut sources = Sources::default();
    for line in String::from_utf8_lossy(&listing).split('\0') {
        let Some((about, path)) = line.split_once('\t') else { continue };
        let [mode, "blob", id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        sources.add_with(path, size.parse().unwrap_or(u64::MAX), || match mode {
            SYMBOLIC_LINK => bail!("it is a symbolic link, which is not followed in a revision"),
            _ => git(&["cat-file", "blob", id]),
        });
    }
    Ok(sources)
}

fn git(args: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git").args(args).output().context("cannot run git")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("git says \"{}\"", said.lines().next().unwrap_or("").trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}
