//! The steps of the GitHub workflow that `new` writes.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::own_game::with_variant;
use crate::sandbox::{Sandbox, ran};

const BRIEF_LAB: &str = r#"setpiece() { [ "$1" != lab ] || set -- "$@" --matches 2 --no-exploit; command setpiece "$@"; }"#;

/// Runs one step of the generated workflow as GitHub would, and says whether it passed.
fn workflow_step(sandbox: &Sandbox, name: &str) -> bool {
    ran(&mut step_command(sandbox, name, BRIEF_LAB)).status == Some(0)
}

/// `stand_ins` are shell functions that take the place of programs.
fn step_command(sandbox: &Sandbox, name: &str, stand_ins: &str) -> Command {
    let workflow = sandbox.text(".github/workflows/setpiece.yml");
    let step = workflow.split("      - name: ").find(|it| it.starts_with(name)).unwrap();
    let script = step.split_once("  run: ").unwrap().1.trim_start_matches('|');
    let tools = std::path::Path::new(env!("CARGO_BIN_EXE_setpiece")).parent().unwrap();
    let mut bash = sandbox.command("bash", "", "-eo pipefail -c");
    bash.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
    bash.env("RUNNER_TEMP", sandbox.path(".git"))
        .env("GITHUB_STEP_SUMMARY", sandbox.path(".git/summary"));
    bash.arg(format!("{stand_ins}\n{script}"));
    bash
}

#[test]
fn the_workflow_gates_every_playbook_in_the_repository() {
    let sandbox = with_variant();
    fs::create_dir(sandbox.path("other")).unwrap();
    sandbox.write("other/balance.toml", "gold = 5\n");
    let gate = |goals| {
        format!("run = {{ enough_matches = 2, minutes = 0.1 }}\n[match]\ngoals = {goals}\n")
    };
    sandbox.write("club/expect.toml", gate("{ max = 50 }"));
    sandbox.edit("club/balance.toml", "\"400ms\"", "\"500ms\"");
    sandbox.succeeds("snapshot club");
    fs::rename(sandbox.path("modes"), sandbox.path("it's a `mode`")).unwrap();
    ["add .", "commit -m Second"].into_iter().for_each(|args| sandbox.git(args));
    assert!(workflow_step(&sandbox, "Find"));
    assert_eq!(sandbox.text(".git/playbooks"), "./club/\0./it's a `mode`/futsal/\0");
    assert!(!workflow_step(&sandbox, "Check each"), "the variant's snapshot is stale");
    sandbox.exits(0, "it's a `mode`/futsal", "snapshot");
    assert!(["Check each", "Show", "Play"].iter().all(|step| workflow_step(&sandbox, step)));
    let summary = sandbox.text(".git/summary");
    assert!(
        summary.contains("dribble.cooldown 400 → 500")
            && summary.matches("# `./club/`").count() == 2,
        "{summary}"
    );

    sandbox.write("club/expect.toml", gate("{ min = 50 }"));
    assert!(!workflow_step(&sandbox, "Play"));
}

#[test]
fn a_released_binary_is_taken_only_with_its_sum_and_built_only_if_there_is_none() {
    let sandbox = with_variant();
    // As `.github/workflows/release.yml` packs it.
    let publish = r#"name=setpiece-v9.9.9-$(uname -m)-unknown-linux-gnu
        mkdir "$name" && echo released >"$name/setpiece" && tar -czf "$name.tar.gz" "$name"
        echo other >setpiece-v9.9.9.vsix && sha256sum setpiece-*.{gz,vsix} >SHA256SUMS"#;
    let release = "forge/releases/download/v9.9.9";
    fs::create_dir_all(sandbox.path(release)).unwrap();
    assert_eq!(ran(sandbox.command("bash", release, "-ec").arg(publish)).status, Some(0));

    let installed = |version, revision| {
        let home = tempfile::tempdir().unwrap();
        let build = "rustup() { :; }; cargo() { echo built | install -D /dev/stdin ~/.cargo/bin/setpiece; }";
        let mut step = step_command(&sandbox, "Install", build);
        step.env("SETPIECE_GIT", format!("file://{}", sandbox.path("forge.git").display()));
        step.envs([("SETPIECE_VERSION", version), ("SETPIECE_REV", revision)]);
        let outcome = ran(step.env("HOME", home.path()));
        let program = fs::read_to_string(home.path().join(".cargo/bin/setpiece"));
        assert_eq!(outcome.status == Some(0), program.is_ok(), "{}", outcome.stderr);
        program.unwrap_or(outcome.stdout)
    };
    assert_eq!([installed("9.9.9", ""), installed("9.9.9", "v9.9.9")], ["released\n"; 2]);
    assert_eq!([installed("9.9.8", ""), installed("9.9.9", "0f775d6")], ["built\n"; 2]);

    let private = "forge/releases/download/v9.9.7";
    fs::create_dir(sandbox.path(private)).unwrap();
    let archive = format!("setpiece-v9.9.7-{}-unknown-linux-gnu.tar.gz", std::env::consts::ARCH);
    sandbox.write(&format!("{private}/{archive}"), "<h1>Sign in</h1>");
    assert_eq!(installed("9.9.7", ""), "built\n");

    let sums = format!("{release}/SHA256SUMS");
    sandbox.write(&sums, "0".repeat(64) + &sandbox.text(&sums)[64..]);
    assert!(installed("9.9.9", "").contains("does not have the sum"));
    fs::remove_file(sandbox.path(&sums)).unwrap();
    assert!(installed("9.9.9", "").contains("does not have the sum"));
}
