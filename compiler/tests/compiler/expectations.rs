//! `expect.toml`: what it says, and each way of getting it wrong.

use setpiece_compiler::{Code, compile, diff};
use setpiece_playbook::Ticks;

use crate::support::{built, measured, playbook_with, rendered, shipped};

#[test]
fn ranges_are_read_with_their_lines_and_a_move_s_own_replaces_the_one_for_all() {
    let text = "[run]\nminutes = 1.5\nteam_size = 3\nenough_matches = 50\n\
        [moves.rainbow]\nshare.max = 0.1\n\
        [match]\ngoals = { min = 0.1, max = 4 }\nconversion = { min = \"12,5%\" }\n\
        [every_move]\nshare = { max = \"40%\" }\n\
        [categories.flair]\nuses = { min = 2 }\n";
    let mut files = shipped();
    files.insert("expect.toml".to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let read = compile(&files.into_iter().collect()).expectations;
    assert_eq!(
        (read.length, read.team_size, read.enough_matches),
        (Some(Ticks(5400)), Some(3), 50)
    );
    let of = |name: &str| {
        let found = read.ranges.iter().filter(|it| it.metric.to_string() == name);
        found.map(|it| (it.min, it.max, it.line)).collect::<Vec<_>>()
    };
    assert_eq!(of("goals"), [(Some(0.1), Some(4.0), 8)]);
    assert_eq!(of("conversion"), [(Some(0.125), None, 9)]);
    assert_eq!(of("share.Rainbow"), [(None, Some(0.1), 6)]);
    assert_eq!(of("share.Pass"), [(None, Some(0.4), 11)]);
    assert_eq!(of("category_uses.flair"), [(Some(2.0), None, 13)]);
    assert_eq!(read.ranges.len(), 3 + 60);
}

fn with_exploit(line: &str) -> setpiece_compiler::Sources {
    playbook_with(&[("expect.toml", &format!("[match]\ngoals.min = 1\n[exploit]\n{line}\n"))])
}

#[test]
fn an_exploit_s_win_rate_takes_only_a_max() {
    for line in ["win_rate = { max = 0.6 }", "win_rate.max = \"60%\""] {
        let limit = compile(&with_exploit(line)).expectations.exploit.unwrap();
        assert_eq!((limit.max_win_rate, limit.line), (0.6, 4));
    }
    for (line, code, words) in [
        ("win_rate = { min = 0.4, max = 0.6 }", Code::UnknownKey, "takes no `min`"),
        ("win_rate = { max = 60 }", Code::OutOfRange, "\"60%\""),
        ("win_rate = 0.6", Code::WrongType, "win_rate = { max"),
        ("win_rate = {}", Code::MissingKey, "no `max`"),
        ("winrate.max = 0.6", Code::UnknownKey, "did you mean `win_rate`"),
        ("[run]\nwin_rate.max = 0.6", Code::UnknownKey, "under `[exploit]`"),
    ] {
        let compilation = compile(&with_exploit(line));
        let text = rendered(&compilation);
        assert!(matches!(&compilation.diagnostics[..], [only] if only.code == code), "{text}");
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn raising_or_dropping_an_exploit_s_limit_loosens_the_gate() {
    let old = measured(&with_exploit("win_rate.max = 0.6"), 1);
    assert_eq!(old.check_snapshot(Some(old.snapshot().as_bytes())), []);
    for (line, loosened) in [
        ("win_rate.max = 0.7", &["exploit.win_rate: at most 60% → at most 70%"][..]),
        ("", &["exploit.win_rate is dropped: it was at most 60%"]),
        ("win_rate.max = 0.55", &[]),
    ] {
        let new = measured(&with_exploit(line), 1);
        assert_eq!(diff(&old, &new).loosened(), loosened);
        assert_eq!(new.check_snapshot(Some(old.snapshot().as_bytes())).len(), 1);
    }
}

#[test]
fn they_are_no_part_of_the_binary() {
    let gated = playbook_with(&[("expect.toml", "[match]\ngoals.min = 1\n")]);
    assert_eq!(built(&gated).as_bytes(), built(&playbook_with(&[])).as_bytes());
}

#[test]
fn each_mistake_is_shown_on_its_line() {
    let text = r#"goals = { min = 1 }
[run]
team_size = 4.5
[match]
gaols = { min = 1 }
shots = [2, 8]
saves = { min = 5, max = 2 }
fouls = {}
cards = { mx = 1 }
conversion = { max = 40 }
corners = { max = "3s" }
share = { max = 0.5 }
[moves.Shot]
uses = { min = 1 }
[categories.flare]
uses = { min = 1 }
"#;
    insta::assert_snapshot!(rendered(&compile(&playbook_with(&[("expect.toml", text)]))));
}
