//! The commands that work on a playbook, run as a designer or a script runs them.

#[path = "../support/child.rs"]
mod child;
mod desk;
mod gate;
mod lab;
mod review;
mod revisions;
mod saving;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::desk::{Desk, ran};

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
    let desk = Desk::new();
    let checked = desk.exits(0, "club", "check --deny-warnings");
    assert!(checked.stdout.ends_with("no problems\n") && checked.stderr.is_empty());

    desk.succeeds("schema -o elsewhere/schemas");
    for (file, schema) in [("balance", "balance"), ("rules", "rules"), ("movesets/Pass", "moveset")]
    {
        let path = desk.path(&format!("club/{file}.toml"));
        let text = fs::read_to_string(&path).unwrap();
        let link = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        let linked = fs::read(path.parent().unwrap().join(link)).unwrap();
        assert_eq!(linked, desk.read(&format!("elsewhere/schemas/{schema}.schema.json")));
    }
}

#[test]
fn new_overwrites_nothing() {
    let desk = Desk::new();
    desk.refuses("new club", "already holds a playbook");
    desk.write("rules.toml", "mine");
    desk.refuses("new .", "rules.toml` already exists");
    assert_eq!(names_in(desk.0.path()), ["club", "rules.toml"]);
    assert_eq!(desk.read("rules.toml"), b"mine");
}

#[test]
#[cfg(unix)]
fn the_commands_that_new_suggests_can_be_pasted_into_a_shell() {
    let desk = Desk::new();
    for (folder, typed) in [("builtin", "./builtin"), ("it's$5", r"'it'\''s$5'")] {
        let said = desk.succeeds(&format!("new {folder}"));
        assert!(said.contains(&format!("setpiece demo {typed}\n")), "{said}");
    }
}

#[test]
fn an_output_is_never_the_snapshot_or_a_file_named_as_a_dash() {
    let desk = Desk::new();
    for file in ["club/playbook.snap", "-"] {
        desk.exits(2, "", &format!("export club --to json -o {file}"));
    }
}

#[test]
fn every_sort_of_source_exports_the_same() {
    let desk = Desk::new();
    let built = desk.succeeds("build club -o out/club.pbk");
    let expected = desk.succeeds("export builtin --to json");
    let json: Value = serde_json::from_str(&expected).unwrap();
    assert!(built.contains(json["hash"].as_str().unwrap()));
    assert_eq!(desk.succeeds("export out/club.pbk --to json"), expected);
    assert_eq!(desk.succeeds("export club --to json -o club.json"), "");
    assert_eq!(desk.read("club.json"), expected.as_bytes());

    ["init", "add club", "commit -m First"].into_iter().for_each(|args| desk.git(args));
    desk.write("club/movesets/Extra.toml", BAD_MOVE);
    for (folder, source) in [("", "HEAD:club"), ("club", "HEAD:."), ("club", "HEAD:club/")] {
        assert_eq!(desk.exits(0, folder, &format!("export {source} --to json")).stdout, expected);
    }
    ["add club", "commit -m Second"].into_iter().for_each(|args| desk.git(args));
    desk.refuses("export HEAD:club --to json", "HEAD:club/movesets/Extra.toml:2:8");
    desk.refuses("export HEAD:nowhere --to json", "has no folder `nowhere`");
    desk.refuses("export nobranch:club --to json", "no branch, tag or commit `nobranch`");
    desk.refuses("check HEAD:club", "takes neither `builtin` nor a git revision");
    desk.git("clone --no-local --depth 1 . shallow");
    let refusal = desk.exits(1, "shallow", "diff HEAD^:club club").stderr;
    assert!(refusal.contains("this shallow clone has no `HEAD^`"), "{refusal}");
}

#[test]
fn a_failed_build_is_located_and_leaves_the_old_file_whole() {
    let desk = Desk::new();
    desk.succeeds("build club -o club.pbk");
    let before = desk.read("club.pbk");
    desk.write("club/movesets/Extra.toml", BAD_MOVE);
    desk.refuses("build club -o club.pbk", "Extra.toml:2:8");
    desk.refuses("export club --to json -o club.pbk", "did you mean `volley`?");
    assert_eq!(desk.read("club.pbk"), before);
    assert_eq!(names_in(desk.0.path()), ["club", "club.pbk"]);
}

#[test]
fn what_is_not_a_playbook_is_refused_and_wrong_usage_is_status_2() {
    let desk = Desk::new();
    desk.succeeds("build club -o club.pbk");
    desk.write("cut.pbk", &desk.read("club.pbk")[..1000]);
    desk.refuses("export cut.pbk --to json", "truncated");
    desk.refuses("export nowhere --to json", "no folder or file");
    desk.refuses("export --to json", "not a playbook");
    desk.refuses("check nowhere", "cannot read the folder");
    desk.refuses("check club/balance.toml", "name the folder");
    desk.refuses("build club -o club", "cannot write");
    for args in ["", "build club", "export --to xml", "check --loud", "build -o club/balance.toml"]
    {
        desk.exits(2, "", args);
    }
}

#[test]
fn warnings_fail_only_when_denied_and_backups_are_passed_over() {
    let desk = Desk::new();
    for name in [".Extra.toml", "Extra.toml~", "Extra.toml.bak", "#Extra.toml#"] {
        desk.write(&format!("club/movesets/{name}"), BAD_MOVE);
    }
    assert_eq!(desk.exits(0, "", "check club --deny-warnings").stderr, "");
    desk.write("club/movesets/Extra.toml.txt", BAD_MOVE);
    assert!(desk.exits(0, "", "check club").stderr.contains("warning[stray-file]"));
    desk.refuses("check club --deny-warnings", "1 warning");
}

#[test]
fn json_diagnostics_have_the_promised_fields() {
    let desk = Desk::new();
    let check = |status| {
        let json = desk.exits(status, "club", "check --format json").stdout;
        serde_json::from_str::<Value>(&json).unwrap()["diagnostics"].take()
    };
    assert_eq!(check(0), serde_json::json!([]));
    desk.write("club/movesets/Extra.toml", BAD_MOVE);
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
    let desk = Desk::new();
    desk.git("init");
    desk.write("club/movesets/a,b.toml", BAD_MOVE.replace("voley", "voley%"));
    let annotations = desk.exits(1, "club/movesets", "check .. --format github").stdout;
    assert_eq!(
        annotations.lines().next().unwrap(),
        "::error file=club/movesets/a%2Cb.toml,line=2,col=8,title=unknown-kind::\
         club/movesets/a,b.toml:2:8: there is no kind `voley%25`%0Ahelp: did you mean `volley`?"
    );
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let desk = Desk::new();
    desk.write("club/movesets/Extra.toml", BAD_MOVE);
    let coloured = |names: &[&str]| {
        let settings = names.iter().map(|name| (name, "1"));
        ran(desk.setpiece("club", "check").envs(settings)).stderr.contains('\u{1b}')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&[]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_not_a_crash() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = ran(desk.setpiece("club", "export --to json").stdout(Stdio::from(writer)));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn a_write_replaces_the_file_behind_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    let mode = |path| fs::metadata(desk.path(path)).unwrap().permissions().mode() & 0o777;
    desk.write("real.pbk", "old");
    desk.succeeds("build club -o fresh.pbk");
    assert_eq!(mode("fresh.pbk"), mode("real.pbk"));

    fs::set_permissions(desk.path("real.pbk"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../real.pbk", desk.path("club/link.pbk")).unwrap();
    // As a server that is half-way through reading it would, this keeps hold of the old file.
    let reader = fs::File::open(desk.path("real.pbk")).unwrap();
    desk.succeeds("build club -o club/link.pbk");
    assert!(desk.path("club/link.pbk").is_symlink());
    assert_eq!((desk.read("real.pbk"), mode("real.pbk")), (desk.read("fresh.pbk"), 0o640));
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
}
