//! `setpiece replay`, on replays and input logs that are whole, cut short and altered.

use std::fs;
use std::sync::LazyLock;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use setpiece_playbook::Draft;
use setpiece_replay::{InputLog, MatchRecorder, ReplayHeader};
use setpiece_sim::{Events, Game, Heading, Input, Setup};
use tempfile::TempDir;

static VERSION_1: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/replay/tests/fixtures");
    fs::read(format!("{fixtures}/version-1.replay")).unwrap()
});

/// Runs the command on a file with these bytes, in a folder of its own.
fn replay(bytes: &[u8], flags: &[&str]) -> (Assert, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("match"), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    (command.current_dir(&folder).args(["replay", "match"]).args(flags).assert(), folder)
}

/// Checks the exit status, and returns standard output and standard error.
fn said(bytes: &[u8], flags: &[&str], status: i32) -> [String; 2] {
    let output = replay(bytes, flags).0.code(status).get_output().clone();
    [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap())
}

/// The two files of two seconds of running. The log leaves out the input of the `unlogged` tick.
fn record(name: &str, unlogged: Option<u32>) -> [Vec<u8>; 2] {
    let game =
        Game::new(Draft::one_of_each_kind().build().unwrap().into(), Setup::even(1)).unwrap();
    let (mut state, mut events, mut header) =
        (game.start(), Events::default(), ReplayHeader::new(&game));
    (header.title, header.cast[0].name) = (name.to_owned(), name.to_owned());
    let (mut recorder, mut log) = (MatchRecorder::new(&header), InputLog::new(&game));
    for tick in 1..=120 {
        let mut inputs = [Input::default(); 2];
        inputs.iter_mut().for_each(|input| input.run = Some(Heading(64)));
        game.step(&mut state, &inputs, &mut events);
        recorder.record(&game, &state, &events);
        log.record(if unlogged == Some(tick) { &[] } else { &inputs }, &[], &state);
    }
    [recorder.finish(), log.finish()]
}

#[test]
fn a_summary_has_the_score_the_line_up_and_the_main_events() {
    let [out, err] = said(&VERSION_1, &[], 0);
    for line in ["2 v 2: Home 1 - 0 Away\n", "     2  Away 2\n", "  0:04  Yellow card for Away 2\n"]
    {
        assert!(out.contains(line), "{out}");
    }
    assert!(err.is_empty() && !out.contains("Shot on target"));
    assert!(said(&VERSION_1, &["--all"], 0)[0].contains("Shot on target"));

    let json: serde_json::Value =
        serde_json::from_str(&said(&VERSION_1, &["--json"], 0)[0]).unwrap();
    assert!(json["score"] == serde_json::json!([1, 0]) && json["timeline"][2]["kind"] == "goal");
}

#[test]
fn a_name_cannot_drive_the_terminal_or_become_markup() {
    let [file, _] = record("\x1b]0;<b>x\x07", None);
    let (finished, folder) = replay(&file, &["--html", "page.html"]);
    assert!(!finished.success().get_output().stdout.contains(&0x07));
    assert!(!fs::read_to_string(folder.path().join("page.html")).unwrap().contains("<b>"));
}

#[test]
fn a_cut_file_plays_with_a_note_and_any_other_fault_is_an_error() {
    let (finished, folder) = replay(&VERSION_1[..VERSION_1.len() / 2], &["--html", "page.html"]);
    let err = String::from_utf8(finished.success().get_output().stderr.clone()).unwrap();
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(err.contains("plays up to the cut at 0:0") && page.contains("was cut short"), "{err}");

    let mut altered = VERSION_1.to_vec();
    altered[VERSION_1.len() / 2] ^= 4;
    for (bytes, flags, complaint) in [
        (&altered[..], &[][..], "altered or damaged"),
        (&VERSION_1[..100], &[], "cut short before"),
        (b"score = 1", &[], "not a Setpiece replay"),
        (&VERSION_1[..], &["--html", "./match"], "is read by this command"),
    ] {
        let [out, err] = said(bytes, flags, 1);
        assert!(out.is_empty() && err.contains(complaint), "{err}");
    }
}

#[test]
fn an_input_log_is_played_again_and_a_difference_names_its_tick() {
    let [[_, true_log], [_, false_log]] = [None, Some(100)].map(|unlogged| record("Ada", unlogged));
    assert!(said(&true_log, &[], 0)[0].starts_with("Played 120 ticks again"));
    assert!(said(&true_log, &["--html", "page.html"], 1)[1].contains("is an input log"));
    let [out, err] = said(&false_log, &["--json"], 1);
    assert!(err.contains("first tick that differs is 100") && out.contains("\"difference\": 100"));
}
