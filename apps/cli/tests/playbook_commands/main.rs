//! The commands that work on a playbook, run as a designer or a script runs them.

#[path = "../support/child.rs"]
mod child;
mod fixing;
mod gate;
mod lab;
mod lab_searches;
mod lab_tuning;
mod outruns_sprint;
mod own_game;
mod review;
mod revisions;
mod sandbox;
mod saving;
mod workflow;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Sandbox, ran};

const BAD_MOVE: &str = "[moves.Screamer]\nkind = \"voley\"\ninput = \"E\"\n";

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_new_playbook_is_clean_and_points_to_its_schemas() {
    let sandbox = Sandbox::new();
    let checked = sandbox.exits(0, "club", "check --deny-warnings");
    assert!(checked.stdout.ends_with("no problems\n") && checked.stderr.is_empty());

    sandbox.succeeds("schema -o elsewhere/schemas");
    for (file, schema) in [("balance", "balance"), ("rules", "rules"), ("movesets/Pass", "moveset")]
    {
        let path = sandbox.path(&format!("club/{file}.toml"));
        let text = fs::read_to_string(&path).unwrap();
        let link = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        let linked = fs::read(path.parent().unwrap().join(link)).unwrap();
        assert_eq!(linked, sandbox.read(&format!("elsewhere/schemas/{schema}.schema.json")));
    }
}

#[test]
fn new_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.refuses("new club", "already holds a playbook");
    sandbox.write("rules.toml", "mine");
    sandbox.refuses("new .", "rules.toml` already exists");
    assert_eq!(names_in(sandbox.0.path()), ["club", "rules.toml"]);
    assert_eq!(sandbox.read("rules.toml"), b"mine");
}

#[test]
#[cfg(unix)]
fn the_commands_that_new_suggests_can_be_pasted_into_a_shell() {
    let sandbox = Sandbox::new();
    for (folder, typed) in [("builtin", "./builtin"), ("it's$5", r"'it'\''s$5'")] {
        let said = sandbox.succeeds(&format!("new {folder}"));
        assert!(said.contains(&format!("setpiece demo {typed}\n")), "{said}");
    }
}

#[test]
fn an_output_is_never_the_snapshot_or_a_file_named_as_a_dash() {
    let sandbox = Sandbox::new();
    for file in ["club/playbook.snap", "-"] {
        sandbox.exits(2, "", &format!("export club --to json -o {file}"));
    }
}

#[test]
fn every_sort_of_source_exports_the_same() {
    let sandbox = Sandbox::new();
    let built = sandbox.succeeds("build club -o out/club.pbk");
    let expected = sandbox.succeeds("export builtin --to json");
    let json: Value = serde_json::from_str(&expected).unwrap();
    assert!(built.contains(json["hash"].as_str().unwrap()));
    assert_eq!(sandbox.succeeds("export out/club.pbk --to json"), expected);
    assert_eq!(sandbox.succeeds("export club --to json -o club.json"), "");
    assert_eq!(sandbox.read("club.json"), expected.as_bytes());

    ["init", "add club", "commit -m First"].into_iter().for_each(|args| sandbox.git(args));
    sandbox.write("club/movesets/Extra.toml", BAD_MOVE);
    for (folder, source) in [("", "HEAD:club"), ("club", "HEAD:."), ("club", "HEAD:club/")] {
        assert_eq!(
            sandbox.exits(0, folder, &format!("export {source} --to json")).stdout,
            expected
        );
    }
    ["add club", "commit -m Second"].into_iter().for_each(|args| sandbox.git(args));
    sandbox.refuses("export HEAD:club --to json", "HEAD:club/movesets/Extra.toml:2:8");
    sandbox.refuses("export HEAD:nowhere --to json", "has no folder `nowhere`");
    sandbox.refuses("export nobranch:club --to json", "no branch, tag or commit `nobranch`");
    sandbox.refuses("check HEAD:club", "takes neither `builtin` nor a git revision");
    sandbox.git("clone --no-local --depth 1 . shallow");
    let refusal = sandbox.exits(1, "shallow", "diff HEAD^:club club").stderr;
    assert!(refusal.contains("this shallow clone has no `HEAD^`"), "{refusal}");
}

#[test]
fn a_failed_build_is_located_and_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    let before = sandbox.read("club.pbk");
    sandbox.write("club/movesets/Extra.toml", BAD_MOVE);
    sandbox.refuses("build club -o club.pbk", "Extra.toml:2:8");
    sandbox.refuses("export club --to json -o club.pbk", "did you mean `volley`?");
    assert_eq!(sandbox.read("club.pbk"), before);
    assert_eq!(names_in(sandbox.0.path()), ["club", "club.pbk"]);
}

#[test]
fn what_is_not_a_playbook_is_refused_and_wrong_usage_is_status_2() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    sandbox.write("cut.pbk", &sandbox.read("club.pbk")[..1000]);
    sandbox.refuses("export cut.pbk --to json", "truncated");
    sandbox.refuses("export nowhere --to json", "no folder or file");
    sandbox.refuses("export --to json", "not a playbook");
    sandbox.refuses("check nowhere", "cannot read the folder");
    sandbox.refuses("check club/balance.toml", "name the folder");
    sandbox.refuses("build club -o club", "cannot write");
    for args in ["", "build club", "export --to xml", "check --loud", "build -o club/balance.toml"]
    {
        sandbox.exits(2, "", args);
    }
}

#[test]
fn warnings_fail_only_when_denied_and_backups_are_passed_over() {
    let sandbox = Sandbox::new();
    for name in [".Extra.toml", "Extra.toml~", "Extra.toml.bak", "#Extra.toml#"] {
        sandbox.write(&format!("club/movesets/{name}"), BAD_MOVE);
    }
    assert_eq!(sandbox.exits(0, "", "check club --deny-warnings").stderr, "");
    sandbox.write("club/movesets/Extra.toml.txt", BAD_MOVE);
    assert!(sandbox.exits(0, "", "check club").stderr.contains("warning[stray-file]"));
    sandbox.refuses("check club --deny-warnings", "1 warning");
}

#[test]
fn json_diagnostics_have_the_promised_fields() {
    let sandbox = Sandbox::new();
    let check = |status| {
        let json = sandbox.exits(status, "club", "check --format json").stdout;
        serde_json::from_str::<Value>(&json).unwrap()["diagnostics"].take()
    };
    assert_eq!(check(0), serde_json::json!([]));
    sandbox.write("club/movesets/Extra.toml", BAD_MOVE);
    let expected = serde_json::json!({
        "severity": "error",
        "code": "unknown-kind",
        "message": "there is no kind `voley`",
        "file": "movesets/Extra.toml",
        "line": 2,
        "column": 8,
        "help": "did you mean `volley`?",
        "related": [],
    });
    let found = check(1);
    assert_eq!((&found[0], &found[1]["severity"]), (&expected, &"warning".into()));
}

#[test]
fn github_paths_start_at_the_repository_and_are_escaped() {
    let sandbox = Sandbox::new();
    sandbox.git("init");
    sandbox.write("club/movesets/a,b.toml", BAD_MOVE.replace("voley", "voley%"));
    let annotations = sandbox.exits(1, "club/movesets", "check .. --format github").stdout;
    assert_eq!(
        annotations.lines().next().unwrap(),
        "::error file=club/movesets/a%2Cb.toml,line=2,col=8,title=unknown-kind::\
         club/movesets/a,b.toml:2:8: there is no kind `voley%25`%0Ahelp: did you mean `volley`?"
    );
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let sandbox = Sandbox::new();
    sandbox.write("club/movesets/Extra.toml", BAD_MOVE);
    let coloured = |names: &[&str]| {
        let settings = names.iter().map(|name| (name, "1"));
        ran(sandbox.setpiece("club", "check").envs(settings)).stderr.contains('\u{1b}')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&[]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_not_a_crash() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = ran(sandbox.setpiece("club", "export --to json").stdout(Stdio::from(writer)));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn a_write_replaces_the_file_behind_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    let mode = |path| fs::metadata(sandbox.path(path)).unwrap().permissions().mode() & 0o777;
    sandbox.write("real.pbk", "old");
    sandbox.succeeds("build club -o fresh.pbk");
    assert_eq!(mode("fresh.pbk"), mode("real.pbk"));

    fs::set_permissions(sandbox.path("real.pbk"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../real.pbk", sandbox.path("club/link.pbk")).unwrap();
    // As a server that is half-way through reading it would, this keeps hold of the old file.
    let reader = fs::File::open(sandbox.path("real.pbk")).unwrap();
    sandbox.succeeds("build club -o club/link.pbk");
    assert!(sandbox.path("club/link.pbk").is_symlink());
    assert_eq!((sandbox.read("real.pbk"), mode("real.pbk")), (sandbox.read("fresh.pbk"), 0o640));
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
}
