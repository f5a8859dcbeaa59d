//! No input panics, gets past the compiler only to fail in the loader, or drives a terminal.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Severity, Sources, compile};

use crate::support::{move_with, playbook_with, rendered, shipped};

const TOML: &[&str] = &[
    "[",
    "]",
    "[[",
    "]]",
    "{",
    "}",
    "=",
    " = ",
    ".",
    ",",
    "\n",
    "\n",
    "\r",
    " ",
    "\"",
    "'",
    "\"\"\"",
    "#",
    "\\",
    "moves",
    "a",
    "kind",
    "pose",
    "categories",
    "light",
    "cooldowns",
    "\"shot\"",
    "0",
    "-1",
    "0x",
    "1e9",
    "nan",
    "true",
    "1979-05-27",
    "07:32",
    "é",
    "漢",
    "\u{301}",
    "\u{1b}[2J",
    "\0",
    "\u{9b}",
    "\u{202e}",
    "\u{feff}",
    "\t",
    "[moves.a]\n",
    "[[moves.a]]\n",
    "[moves]\n",
    "a = {}\n",
];

const FORMULA: &[&str] = &[
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "−",
    " ",
    ".",
    ",",
    "'",
    "0",
    "1",
    "000",
    "e",
    "1e308",
    "s",
    "ms",
    "m/s",
    "^2",
    "%",
    "°",
    "Hz",
    "light",
    "Shoot",
    ".cooldown",
    "ball.radius",
    "inf",
    "é",
    "\\u001b",
];

fn random_text(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

fn survives(sources: &Sources) -> Result<(), TestCaseError> {
    let compilation = compile(sources);
    let output = rendered(&compilation);
    prop_assert_eq!(compilation.playbook.is_none(), compilation.count(Severity::Error) > 0);
    prop_assert!(!output.contains("the playbook is invalid"), "only the loader objects: {output}");
    let drives = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    prop_assert!(!output.contains(drives), "{output:?}");

    let mut diagnostics = Analysis::of(sources).compilation().diagnostics.clone();
    for fix in diagnostics.iter_mut().flat_map(|each| std::mem::take(&mut each.fixes)) {
        prop_assert_eq!(sources.clone().apply(&fix.change), Ok(()), "{:?}", fix);
    }
    prop_assert_eq!(diagnostics, compilation.diagnostics);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_toml_tokens(a in random_text(TOML, 30), b in random_text(TOML, 30), c in random_text(TOML, 12)) {
        let path = format!("movesets/{c}.toml");
        survives(&playbook_with(&[("balance.toml", &a), (&path, &b), ("rules.toml", &c)]))?;
    }

    #[test]
    fn any_formula_or_input(text in random_text(FORMULA, 10)) {
        survives(&move_with(&format!("speed = \"{text}\"\nwindup = \"{text}\"")))?;
        let dive = format!("[moves.Dive]\nkind = \"dive\"\nbrake_input = \"{text}\"");
        let head = format!("[cooldowns]\nShoot = \"{text}\"");
        survives(&playbook_with(&[("balance.toml", &head), ("movesets/B.toml", &dive)]))?;
    }

    #[test]
    fn any_edit_of_the_shipped_playbook(
        file: Index,
        at: Index,
        removed in 0..40usize,
        added in random_text(TOML, 3),
    ) {
        let mut files: Vec<_> = shipped().into_iter().collect();
        let text = &mut file.get_mut(&mut files).1;
        let start = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(start..text.floor_char_boundary(start + removed), &added);
        survives(&files.into_iter().collect())?;
    }

    #[test]
    fn any_bytes(mark in select(vec![b"".as_slice(), b"\xff\xfe", b"\xef\xbb\xbf"]), bytes: Vec<u8>) {
        let mut sources = playbook_with(&[]);
        sources.add("movesets/B.toml", [mark, &bytes].concat());
        survives(&sources)?;
    }
}
