//! A folder to work in, and the command to run there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A temporary folder with a new playbook in `club`, and another for the lab's cache.
pub struct Sandbox(pub TempDir, pub TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        sandbox.succeeds("new club");
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    /// Makes the first `old` in a file `new`.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.text(path).contains(old), "{path} has no {old}");
        self.write(path, self.text(path).replacen(old, new, 1));
    }

    /// With none of the caller's settings for colour or git.
    pub fn command(&self, program: &str, folder: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if ["GIT", "CLICOLOR", "NO_COLOR"]
                .iter()
                .any(|it| name.to_string_lossy().starts_with(it))
            {
                command.env_remove(name);
            }
        }
        command.args(args.split_whitespace()).current_dir(self.path(folder));
        command.env("SETPIECE_CACHE", self.1.path());
        command
    }

    pub fn setpiece(&self, folder: &str, args: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_setpiece"), folder, args)
    }

    pub fn git(&self, args: &str) {
        let args =
            format!("-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false {args}");
        assert_eq!(ran(&mut self.command("git", "", &args)).status, Some(0));
    }

    #[track_caller]
    pub fn exits(&self, status: i32, folder: &str, args: &str) -> Finished {
        let ran = ran(&mut self.setpiece(folder, args));
        assert_eq!(ran.status, Some(status), "{args}\n{}", ran.stderr);
        ran
    }

    #[track_caller]
    pub fn succeeds(&self, args: &str) -> String {
        self.exits(0, "", args).stdout
    }

    #[track_caller]
    pub fn refuses(&self, args: &str, reason: &str) {
        let Finished { stdout, stderr, .. } = self.exits(1, "", args);
        assert!(stdout.is_empty() && stderr.contains(reason), "{args}\n{stdout}{stderr}");
    }
}

pub fn ran(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Finished { status: output.status.code(), stdout, stderr }
}
