//! `export --to csv`, `import` and `new --from`, as a designer runs them.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

/// A folder that holds the playbook `club` and its sheet, `moves.csv`.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.run("new club", 0);
        sandbox.run("export club --to csv -o moves.csv", 0);
        sandbox
    }

    /// Standard output and standard error of a command that exits with `status`.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
        let done = command.current_dir(&self.0).args(line.split(' ')).assert().code(status);
        let output = done.get_output().clone();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn edit_sheet(&self, old: &str, new: &str) {
        fs::write(self.0.path().join("moves.csv"), self.read("moves.csv").replace(old, new))
            .unwrap();
    }
}

#[test]
fn import_shows_the_change_and_makes_it_unless_the_run_is_dry() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("club/balance.toml");
    let unchanged = "No changes: every file is as it was\n";
    assert_eq!(sandbox.run("import moves.csv club", 0), [unchanged, ""]);

    sandbox.edit_sheet("dribble,0.4,", "dribble,0.35,");
    let [shown, _] = sandbox.run("import moves.csv club --dry-run", 0);
    assert!(shown.contains("dribble.cooldown 400 → 350 ms"), "{shown}");
    assert_eq!(sandbox.read("club/balance.toml"), before);

    sandbox.run("import moves.csv club", 0);
    assert_eq!(sandbox.read("club/balance.toml"), before.replace("\"400ms\"", "\"350ms\""));
}

#[test]
fn a_refused_sheet_writes_nothing_not_even_its_good_edits() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("club/balance.toml");
    sandbox.edit_sheet("dribble,0.4,", "dribble,0.35,");
    sandbox
        .edit_sheet("BodyFeint,Dribble,feint,light,7,0.2,", "BodyFeint,Dribble,feint,light,7,11s,");
    for line in ["import moves.csv club", "new other --from moves.csv"] {
        let [shown, errors] = sandbox.run(line, 1);
        assert!(shown.is_empty() && errors.contains("row 2, column F (duration)"), "{errors}");
    }
    assert_eq!(sandbox.read("club/balance.toml"), before);
    assert!(!sandbox.0.path().join("other").exists());
}

#[test]
fn a_playbook_started_from_a_sheet_has_its_timing_and_passes_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.edit_sheet("Poke,", "Nick,");
    sandbox.run("new other --from moves.csv", 0);
    sandbox.run("check other --locked --deny-warnings", 0);
    let [sheet, _] = sandbox.run("export other --to csv", 0);
    assert!(sheet.contains("\nNick,Tackle,tackle,challenge,1.4,0.6,4,"), "{sheet}");
}
