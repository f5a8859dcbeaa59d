//! Finds the repository that a folder is in, and runs git on it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

/// Git sets these for the hooks and aliases that it runs. They hold for the folder that those
/// start in, and make git take any other for the top of the work tree.
const PLACE: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];
/// Where a push's objects wait while its hook runs. They are no other repository's.
const OBJECTS: [&str; 3] =
    ["GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"];

pub struct Repository {
    git_dir: PathBuf,
    /// The top of its work tree, unless it is bare.
    pub top: Option<PathBuf>,
    /// Whether it is the one that the environment's variables are about.
    is_inherited: bool,
}

impl Repository {
    /// The current folder's, or the one that `GIT_DIR` names.
    pub fn current() -> Result<Self> {
        let told = Self::discover(Path::new("."), &[]);
        if PLACE.iter().all(|name| env::var_os(name).is_none()) {
            return told;
        }
        let Ok(found) = Self::around(Path::new(".")) else { return told };
        match told {
            Ok(told) if told.git_dir == found.git_dir => Ok(Self { is_inherited: true, ..found }),
            // Git names its own programs' folder to all that it runs, so a person set the rest.
            Ok(told) if told.top.is_none() || env::var_os("GIT_EXEC_PATH").is_none() => Ok(told),
            Ok(_) | Err(_) => Ok(found),
        }
    }

    /// The one that `folder` is in, whatever the environment says.
    pub fn around(folder: &Path) -> Result<Self> {
        Self::discover(folder, &[&PLACE[..], &OBJECTS].concat())
    }

    /// The one whose own files are in `git_dir`.
    pub fn at(git_dir: PathBuf) -> Self {
        Self { git_dir, top: None, is_inherited: false }
    }

    fn discover(folder: &Path, unset: &[&str]) -> Result<Self> {
        let ask = |flag| {
            let path = line(run(git(folder, unset).args(["rev-parse", flag]))?);
            anyhow::Ok(Path::new(&path).canonicalize()?)
        };
        let (git_dir, top) = (ask("--absolute-git-dir")?, ask("--show-toplevel").ok());
        Ok(Self { git_dir, top, is_inherited: unset.is_empty() })
    }

    /// Whether it is checked out as a submodule of another.
    pub fn is_submodule(&self) -> bool {
        let flags = ["rev-parse", "--show-superproject-working-tree"];
        let mut command = git(self.folder(), &[&PLACE[..], &OBJECTS].concat());
        run(command.args(flags)).is_ok_and(|above| !above.is_empty())
    }

    /// The folder that its commands run in.
    pub fn folder(&self) -> &Path {
        self.top.as_ref().unwrap_or(&self.git_dir)
    }

    pub fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let objects: &[_] = if self.is_inherited { &[] } else { &OBJECTS };
        let mut command = git(self.folder(), &[&PLACE[..], objects].concat());
        // Git for Windows does not understand the `\\?\` that starts a canonical path there.
        command.env("GIT_DIR", dunce::simplified(&self.git_dir));
        command.env("GIT_WORK_TREE", dunce::simplified(self.folder())).args(args);
        command
    }

    /// What a command prints, as one line of text.
    pub fn line(&self, args: &[&str]) -> Result<String> {
        run(&mut self.command(args)).map(line)
    }

    /// The id of the tree of a branch, tag or commit.
    pub fn tree(&self, revision: &str) -> Result<String> {
        self.line(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])
    }
}

fn git(folder: &Path, unset: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(dunce::simplified(folder));
    for name in unset {
        command.env_remove(name);
    }
    command
}

pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        bail!("git says \"{}\"", said.lines().next().unwrap_or("").trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}

fn line(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output).trim_end_matches('\n').to_owned()
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn git_is_given_paths_that_it_understands() {
        let command = Repository::at(r"\\?\C:\club\.git".into()).command(["status"]);
        let paths = command.get_envs().filter_map(|it| it.1);
        let paths: Vec<_> = paths.chain(command.get_current_dir().map(Path::as_os_str)).collect();
        assert_eq!(paths, [r"C:\club\.git"; 3]);
    }
}
