//! A team's own game: started from its module or sheet, varied, renamed, and gated in a repository.

use std::fs;

use serde_json::Value;

use crate::sandbox::Sandbox;

const MODULE: &str = include_str!("../../../../compiler/tests/fixtures/league/Timing.luau");
const SHEET: &str = include_str!("../../../../compiler/tests/fixtures/league/moves.csv");
const LAB: &str = "--matches 4 --minutes 0.3 --no-exploit";

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// A repository with `club`, and a variant of it in `modes/futsal`, committed.
pub fn with_variant() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init");
    sandbox.succeeds("new modes/futsal --extends club");
    sandbox.write("modes/futsal/balance.toml", "[cooldowns]\nPoke = \"dribble.cooldown * 5\"\n");
    sandbox.succeeds("snapshot modes/futsal");
    ["add .", "commit -m First"].into_iter().for_each(|args| sandbox.git(args));
    sandbox
}

#[test]
fn a_module_and_a_sheet_each_start_a_playbook_that_is_clean_and_plays() {
    let sandbox = Sandbox::new();
    for (file, text) in [("Timing.LUA", MODULE), ("moves.csv", SHEET)] {
        sandbox.write(file, text);
        sandbox.succeeds(&format!("new of-{file} --from {file}"));
        sandbox.succeeds(&format!("check of-{file} --locked --deny-warnings"));
        let played = json(&sandbox.succeeds(&format!("simulate of-{file} --matches 4 --json")));
        assert!(
            played["passes_completed"].as_u64() > Some(4) && played["shots"].as_u64() > Some(0)
        );
        assert_eq!(played["moves"].get("Sprint"), None);
    }
    sandbox.succeeds("report of-moves.csv -o page.html");
    assert!(
        ["Celebrate", "rbxassetid://510", "Extends challenge"]
            .iter()
            .all(|it| sandbox.text("page.html").contains(it))
    );
    sandbox.refuses("import Timing.LUA club", "is a module, not a sheet");
}

#[test]
fn a_variant_in_a_revision_has_that_revisions_parent() {
    let sandbox = with_variant();
    sandbox.edit("club/balance.toml", "\"400ms\"", "\"500ms\"");
    let diff = sandbox.succeeds("diff HEAD:modes/futsal modes/futsal");
    assert!(diff.contains("Poke: cooldown 2000 → 2500 ms"), "{diff}");
    let explained = sandbox.succeeds("explain Poke HEAD:modes/futsal");
    assert!(
        explained.contains("HEAD:modes/futsal/balance.toml:2")
            && explained.contains("HEAD:club/balance.toml:"),
        "{explained}"
    );
    let marked = sandbox.exits(1, "", "check modes/futsal --locked --format github").stdout;
    assert!(marked.starts_with("::error file=club/balance.toml,"), "{marked}");
}

#[test]
fn a_chain_that_is_broken_circular_or_too_long_is_refused() {
    let sandbox = with_variant();
    let extend = |child: &str, parent: &str| {
        fs::create_dir_all(sandbox.path(child)).unwrap();
        sandbox.write(&format!("{child}/variant.toml"), format!("extends = \"../{parent}\"\n"));
    };
    extend("v1", "club");
    (2..=9).for_each(|at| extend(&format!("v{at}"), &format!("v{}", at - 1)));
    [("a", "b"), ("b", "a"), ("lost", "nowhere")]
        .into_iter()
        .for_each(|(child, parent)| extend(child, parent));
    ["add .", "commit -m Second"].into_iter().for_each(|args| sandbox.git(args));
    for revision in ["", "HEAD:"] {
        sandbox.succeeds(&format!("diff club {revision}v8 --exit-code"));
        for (folder, words) in
            [("v9", "limit of 8"), ("a", "extends itself"), ("lost", "cannot be read")]
        {
            sandbox.refuses(&format!("export {revision}{folder} --to json"), words);
        }
    }
    sandbox.refuses("new v10 --extends v8", "limit of 8");
}

#[test]
fn the_lab_compares_a_renamed_move_with_itself() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("rename pass Aimed club --dry-run");
    sandbox.succeeds("diff builtin club --exit-code");
    // The new name sorts elsewhere, so most moves get other ids.
    assert!(sandbox.succeeds("rename pass Aimed club").contains("Pass → Aimed"));
    sandbox.succeeds("snapshot club");
    sandbox.succeeds("check club --locked --deny-warnings");
    fs::remove_file(sandbox.path("club/expect.toml")).unwrap();
    let found = json(&sandbox.succeeds(&format!("lab builtin club {LAB} --json")));
    let metrics = found["metrics"].as_array().unwrap();
    let named = |end| metrics.iter().filter(move |it| it["name"].as_str().unwrap().ends_with(end));
    assert!(named("uses.Aimed").any(|it| it["old"].as_f64() > Some(0.0)), "{}", metrics[0]);
    assert_eq!(named(".Pass").count(), 0);
    assert!(metrics.iter().all(|it| it["old"] == it["new"]));
}

#[test]
fn a_range_holds_for_a_category_with_no_move_that_bots_play() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", SHEET);
    sandbox.succeeds("new league --from moves.csv");
    sandbox.write("league/expect.toml", "run.enough_matches = 4\ncategories.emote.uses.min = 5\n");
    let refused = sandbox.exits(1, "", "lab league league --matches 4 --no-exploit").stderr;
    assert!(refused.contains("outside 1 range"), "{refused}");
}
