//! `explain`, `diff`, `snapshot`, `check --locked` and what `new` sets up, run as a designer does.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const BALANCE: &str = "club/balance.toml";
const SNAPSHOT: &str = "club/playbook.snap";
const WORKFLOW: &str = ".github/workflows/setpiece.yml";
const QUICKER: &str =
    "dribble.cooldown 400 → 350 ms (24 → 21 ticks): 7 moves; DragBack keeps its override";

impl Sandbox {
    fn quicken_dribbles(&self) {
        self.edit(BALANCE, "cooldown = \"400ms\"", "cooldown = \"350ms\"");
    }

    /// The number of the first line of a file that holds `text`.
    fn line_of(&self, path: &str, text: &str) -> usize {
        self.text(path).lines().position(|line| line.contains(text)).unwrap() + 1
    }
}

#[test]
fn a_one_line_edit_changes_only_the_lines_of_the_moves_that_it_reaches() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("check club --locked");
    let before = sandbox.text(SNAPSHOT);
    sandbox.quicken_dribbles();
    sandbox.succeeds("check club");
    sandbox.refuses("check club --locked", QUICKER);
    sandbox.succeeds("snapshot club");
    sandbox.succeeds("check club --locked");

    let (after, mut heading, mut changed) = (sandbox.text(SNAPSHOT), "", Vec::new());
    assert_eq!(before.lines().count(), after.lines().count());
    for (old, new) in before.lines().zip(after.lines()) {
        heading = if new.starts_with(' ') { heading } else { new };
        if old != new {
            assert!(new.starts_with("  cooldown = "), "{new}");
            changed.push(heading.trim_start_matches("move "));
        }
    }
    let reached = ["ChopLeft", "ChopRight", "Dribble", "FlickUp", "KnockOn", "Rainbow", "Sombrero"];
    assert_eq!(changed, reached);
}

#[test]
fn a_failed_lock_points_at_the_edited_line_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.git("init");
    sandbox.quicken_dribbles();
    let line = sandbox.line_of(BALANCE, "cooldown = \"350ms\"");
    let github = sandbox.exits(1, "club", "check --locked --format github").stdout;
    let start = format!(
        "::error file={BALANCE},line={line},col=1,title=stale-snapshot::{BALANCE}:{line}:1: {QUICKER}"
    );
    assert!(github.starts_with(&start) && github.lines().count() == 1, "{github}");

    let json = sandbox.exits(1, "", "check club --locked --format json").stdout;
    let found = &serde_json::from_str::<Value>(&json).unwrap()["diagnostics"][0];
    assert_eq!([&found["code"], &found["line"]], [&json!("stale-snapshot"), &json!(line)]);
}

#[test]
fn the_lock_survives_a_crlf_checkout_and_fails_without_a_snapshot() {
    let sandbox = Sandbox::new();
    for path in [SNAPSHOT, BALANCE] {
        sandbox.write(path, sandbox.text(path).replace('\n', "\r\n"));
    }
    sandbox.succeeds("check club --locked");
    assert!(sandbox.succeeds("snapshot club").contains("up to date"));
    assert!(sandbox.text(SNAPSHOT).contains("\r\n"));

    fs::remove_file(sandbox.path(SNAPSHOT)).unwrap();
    sandbox.refuses("check club --locked", "missing-snapshot");
}

#[test]
fn a_playbook_with_an_error_keeps_its_snapshot() {
    let sandbox = Sandbox::new();
    let before = sandbox.text(SNAPSHOT);
    sandbox.edit(BALANCE, "\"400ms\"", "\"400 parsecs\"");
    sandbox.refuses("snapshot club", "unknown-unit");
    assert_eq!(sandbox.text(SNAPSHOT), before);
}

#[test]
fn diff_takes_folders_binaries_and_revisions() {
    let sandbox = Sandbox::new();
    ["init", "commit --allow-empty -m Empty", "add club", "commit -m First"]
        .into_iter()
        .for_each(|args| sandbox.git(args));
    sandbox.succeeds("build club -o old.pbk");
    assert_eq!(sandbox.succeeds("diff old.pbk club --exit-code"), "No change in meaning.\n");

    sandbox.quicken_dribbles();
    for old in ["builtin", "old.pbk", "HEAD:club", "HEAD:./club"] {
        assert!(sandbox.succeeds(&format!("diff {old} club")).starts_with(QUICKER), "{old}");
    }
    let json = sandbox.exits(3, "club", "diff HEAD:. . --exit-code --format json").stdout;
    assert_eq!(
        serde_json::from_str::<Value>(&json).unwrap()["changes"][0],
        json!({ "move": "ChopLeft", "field": "cooldown", "old": 0.4, "new": 0.35,
                "cause": "dribble.cooldown", "same_ticks": false })
    );

    let from_nothing = sandbox.exits(0, "", "diff HEAD^:club club");
    assert!(from_nothing.stdout.lines().next().unwrap().ends_with(" moves added"));
    assert!(from_nothing.stderr.contains("counts as empty"));
    assert!(sandbox.succeeds("diff HEAD:./club/ HEAD^:club").contains(" moves removed"));
    sandbox.refuses("diff HEAD^:club HEAD^:club", "neither");
    sandbox.refuses("diff HEAD:clbu club", "has no folder `clbu`");
    sandbox.refuses("diff HEAD^:club builtin", "has no folder `club`");
    sandbox.refuses("diff club HEAD:.", "has no playbook in `.`");
    sandbox.refuses("diff clbu club", "there is no folder or file `clbu`");
    sandbox.refuses("diff nobranch:club club", "git revision");
    sandbox.refuses("diff HEAD:club/balance.toml club", "is not a folder");
}

#[test]
fn diff_shows_what_an_edit_did_to_play() {
    let sandbox = Sandbox::new();
    sandbox.edit("club/movesets/Long.toml", "[moves.Long]\n", "[moves.Long]\nspeed = 50\n");
    let shown = sandbox.succeeds("diff builtin club");
    assert!(
        shown.contains("Frame data of 1 move moved as a result\n  Long: exit_speed "),
        "{shown}"
    );
}

#[test]
fn explain_gives_each_values_line_or_says_that_it_is_a_default() {
    let sandbox = Sandbox::new();
    let page = sandbox.succeeds("explain rainbow club");
    let row = |key: &str| {
        let row = page.lines().find(|line| line.trim_start().starts_with(key));
        row.unwrap_or_else(|| panic!("{page}")).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (own, shared) =
        (sandbox.line_of(BALANCE, "Rainbow ="), sandbox.line_of(BALANCE, "\"400ms\""));
    let formula = "its own, = dribble.cooldown * 3";
    assert_eq!(row("cooldown"), format!("cooldown 1200 ms (72 ticks) {BALANCE}:{own} {formula}"));
    assert!(row("dribble.cooldown").ends_with(&format!("400 ms (24 ticks) {BALANCE}:{shared}")));
    let moveset = "club/movesets/Dribble.toml";
    assert!(
        row("height").ends_with(&format!("{moveset}:{}", sandbox.line_of(moveset, "height =")))
    );
    assert!(row("hitbox").ends_with(" default"));
    assert!(row("apex").ends_with(" studs") && !page.contains('\x1b'));

    sandbox.succeeds("build club -o club.pbk");
    let binary = sandbox.succeeds("explain Rainbow club.pbk");
    assert!(binary.contains("no source lines") && !binary.contains("default"), "{binary}");
    sandbox.refuses("explain Rainbo club", "did you mean `Rainbow`?");
}

#[test]
fn new_puts_the_workflow_at_the_git_root_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.path(&format!("club/{WORKFLOW}")).exists());

    sandbox.git("init");
    sandbox.succeeds("new games/first");
    let workflow = sandbox.text(WORKFLOW);
    assert!(workflow.contains(&format!("SETPIECE_VERSION: \"{}\"", env!("CARGO_PKG_VERSION"))));

    fs::create_dir(sandbox.path("second")).unwrap();
    sandbox.write("second/taplo.toml", "# Mine.\n");
    sandbox.succeeds("new second");
    assert_eq!(sandbox.text(WORKFLOW), workflow);
    let second = ".github/workflows/setpiece-playbooks.yml";
    assert!(!sandbox.path(second).exists());
    sandbox.write(WORKFLOW, "# Mine.\n");
    sandbox.succeeds("new third");
    assert_eq!([sandbox.text(WORKFLOW), sandbox.text(second)], ["# Mine.\n", &workflow]);
    assert!(
        !sandbox.path("second/.taplo.toml").exists() && sandbox.path("second/tombi.toml").exists()
    );
}

#[test]
fn completions_know_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.succeeds(&format!("completions {shell}"));
        assert!(script.contains("snapshot") && script.contains("locked"), "{shell}");
    }
    sandbox.exits(2, "", "completions dos");
}
