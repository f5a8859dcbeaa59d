//! `export --to csv`, `import` and `new --from`, as a designer runs them.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

/// A folder that holds the playbook `club` and its sheet, `moves.csv`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.run("new club", 0);
        desk.run("export club --to csv -o moves.csv", 0);
        desk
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
    let desk = Desk::new();
    let before = desk.read("club/balance.toml");
    let unchanged = "No changes: club/balance.toml is as it was\n";
    assert_eq!(desk.run("import moves.csv club", 0), [unchanged, ""]);

    desk.edit_sheet("dribble,0.4,", "dribble,0.35,");
    let [shown, _] = desk.run("import moves.csv club --dry-run", 0);
    assert!(shown.contains("dribble.cooldown 400 → 350 ms"), "{shown}");
    assert_eq!(desk.read("club/balance.toml"), before);

    desk.run("import moves.csv club", 0);
    assert_eq!(desk.read("club/balance.toml"), before.replace("\"400ms\"", "\"350ms\""));
}

#[test]
fn a_refused_sheet_writes_nothing_not_even_its_good_edits() {
    let desk = Desk::new();
    let before = desk.read("club/balance.toml");
    desk.edit_sheet("dribble,0.4,", "dribble,0.35,");
    desk.edit_sheet(
        "BodyFeint,Dribble,feint,light,0.25,0.2,",
        "BodyFeint,Dribble,feint,light,0.25,1,",
    );
    for line in ["import moves.csv club", "new other --from moves.csv"] {
        let [shown, errors] = desk.run(line, 1);
        assert!(shown.is_empty() && errors.contains("row 2, column F (duration)"), "{errors}");
    }
    assert_eq!(desk.read("club/balance.toml"), before);
    assert!(!desk.0.path().join("other").exists());
}

#[test]
fn a_playbook_started_from_a_sheet_has_its_timing_and_passes_the_gate() {
    let desk = Desk::new();
    desk.edit_sheet("Poke,", "Nick,");
    desk.run("new other --from moves.csv", 0);
    desk.run("check other --locked --deny-warnings", 0);
    let [sheet, _] = desk.run("export other --to csv", 0);
    assert!(sheet.contains("\nNick,Tackle,tackle,challenge,1.4,0.6,4,"), "{sheet}");
}
