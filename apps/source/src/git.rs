//! Reads a playbook's files out of a git revision, leaving the working tree alone.

use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};
use setpiece_compiler::Sources;

const SYMBOLIC_LINK: &str = "120000";

/// The files of `folder` at `revision`, unless the revision has no such folder. It is looked for
/// from the current one, as any other path is, and then from the repository's root, as git does.
pub fn sources(revision: &str, folder: &str) -> Result<Option<Sources>> {
    let resolve = |name: &str| {
        let id = git(&["rev-parse", "--verify", "--end-of-options", name])?;
        anyhow::Ok(String::from_utf8_lossy(&id).trim().to_owned())
    };
    let root = resolve(&format!("{revision}^{{tree}}")).map_err(|error| {
        // Of a revision that it lacks, git says only "Needed a single revision".
        let cause = match git(&["rev-parse", "--is-shallow-repository"]).as_deref() {
            Ok(b"true\n") => anyhow!("this shallow clone has no `{revision}`; fetch more of it"),
            Ok(_) => anyhow!("the repository has no branch, tag or commit `{revision}`"),
            Err(_) => error,
        };
        cause.context(format!(
            "`{revision}:{folder}` is not a folder, a file or a folder in a git revision"
        ))
    })?;
    let find = |folder: &str| resolve(&format!("{root}:{folder}"));
    let Ok(tree) = find(&format!("./{folder}")).or_else(|_| find(folder)) else { return Ok(None) };
    let listing = git(&["ls-tree", "-r", "-l", "-z", "--full-tree", &tree])
        .with_context(|| format!("`{folder}` is not a folder in the git revision `{revision}`"))?;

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
    Ok(Some(sources))
}

fn git(args: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git").args(args).output().context("cannot run git")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("git says \"{}\"", said.lines().next().unwrap_or("").trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}
