//! What several targets share.

use std::fmt::Write as _;
use std::sync::Once;

use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Renderer, Severity, Sources};
use setpiece_playbook::{Category, Named, Playbook};
use toml_writer::ToTomlValue;

/// Analyses, applies each fix and draws the diagnostics. There must be a playbook or an error.
pub fn check(sources: &Sources) -> Option<Playbook> {
    let compiled = Analysis::of(sources).compilation().clone();
    for fix in compiled.diagnostics.iter().flat_map(|each| &each.fixes) {
        assert_eq!(sources.clone().apply(&fix.change), Ok(()), "{fix:?}");
    }
    let text = Renderer::default().render(&compiled.diagnostics);
    assert!(!text.contains('\x1b'), "source text reached the terminal as an escape");
    assert_eq!(compiled.playbook.is_some(), compiled.count(Severity::Error) == 0, "{text}");
    compiled.playbook
}

/// A playbook of one shot and one pass, with these lines added to the shot and to the balance.
pub fn small_playbook(in_move: &str, in_balance: &str) -> Sources {
    // If it had an error of its own, no target would get past the compiler's first passes.
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| assert!(check(&with_lines("", "")).is_some()));
    with_lines(in_move, in_balance)
}

fn with_lines(in_move: &str, in_balance: &str) -> Sources {
    let mut balance = String::new();
    for (at, category) in Category::ALL.iter().enumerate() {
        let moves = ["\"Shoot\"", "\"Pass\""].get(at).unwrap_or(&"");
        let timing = "cooldown = 1\nduration = 0.5\nfrequency = 5";
        _ = writeln!(balance, "[categories.{}]\n{timing}\nmoves = [{moves}]", category.name());
    }
    let moves = "[moves.Pass]\nkind = \"pass\"\ninput = \"E\"\n[moves.Shoot]\nkind = \"shot\"\n";
    let mut sources = Sources::default();
    sources.add("balance.toml", balance + in_balance);
    sources.add("movesets/Attack.toml", format!("{moves}{in_move}"));
    sources
}

/// As a TOML string.
pub fn quoted(text: &str) -> String {
    text.to_toml_value()
}
