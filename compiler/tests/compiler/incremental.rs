//! An analysis that is updated equals a fresh one, and neither depends on the number of threads.

use std::fmt::Write;

use setpiece_compiler::analysis::{Analysis, FileRole, Symbol, TIMING, TimingField};
use setpiece_compiler::{Code, Sources, compile};
use setpiece_playbook::{Category, Draft, Named, Playbook};

use crate::random_edits::{NAMES, Workspace};
use crate::support::{SHOOT, playbook_with};

fn sources(workspace: &Workspace) -> Sources {
    let parent = workspace.parent.clone().into_iter().collect();
    if !workspace.is_variant_open {
        return parent;
    }
    let mut variant: Sources = workspace.variant.clone().into_iter().collect();
    variant.add_parent(parent);
    variant
}

fn symbols() -> Vec<Symbol> {
    let keys = [
        "kind", "category", "input", "hitbox", "mobility", "active", "windup", "when", "pose",
        "speed", "touches", "formerly", "external",
    ];
    let mut all = vec![Symbol::Field("cost".into()), Symbol::Rule("body", "run_speed")];
    for name in NAMES {
        all.extend([Symbol::Move(name.into()), Symbol::MoveField(name.into(), "cost".into())]);
        all.extend(keys.iter().chain(&TIMING).map(|key| Symbol::MoveKey(name.into(), key)));
    }
    for &name in Category::NAMES {
        all.push(Symbol::Category(name.into()));
        all.extend(TimingField::ALL.iter().map(|&field| Symbol::Timing(name.into(), field)));
    }
    all
}

/// All that `analysis` says of its files and its symbols.
fn answers(analysis: &Analysis, sources: &Sources) -> String {
    let mut said = format!("{:?}", (analysis.parent_folders(), analysis.path_of(&FileRole::Rules)));
    for file in sources.files().filter_map(|(path, _)| analysis.file(path)) {
        writeln!(said, "{file:?} {} {}", analysis.path(file), analysis.text(file)).unwrap();
    }
    for symbol in symbols() {
        let references: Vec<_> = analysis.references(&symbol).collect();
        let (value, definition) = (analysis.value(&symbol), analysis.definition(&symbol));
        writeln!(said, "{symbol} {value:?} {definition:?} {references:?}").unwrap();
    }
    said
}

/// Also holds the playbook to what the loader makes of its bytes alone.
#[track_caller]
fn assert_fresh(analysis: &Analysis, sources: &Sources, case: &str) {
    let (updated, fresh) = (analysis.compilation(), Analysis::of(sources));
    assert_eq!(updated.diagnostics, fresh.compilation().diagnostics, "{case}");
    assert_eq!(updated.expectations, fresh.compilation().expectations, "{case}");
    let bytes =
        [updated, fresh.compilation()].map(|it| it.playbook.as_ref().map(Playbook::as_bytes));
    assert_eq!(bytes[0], bytes[1], "{case}");
    if let Some(playbook) = &updated.playbook {
        let loaded = Playbook::from_bytes(playbook.as_bytes()).unwrap();
        assert_eq!(playbook.moves(), loaded.moves(), "{case}");
        assert_eq!(Draft::of(playbook), Draft::of(&loaded), "{case}");
    }
    assert_eq!(answers(analysis, sources), answers(&fresh, sources), "{case}");
}

#[test]
fn after_any_edits_it_equals_a_fresh_analysis() {
    let (mut valid, mut invalid, mut variants, mut fixes) = (0, 0, 0, 0);
    for seed in 0..16 {
        let (rng, mut workspace) = (&mut fastrand::Rng::with_seed(seed), Workspace::new());
        let (mut analysis, mut last_valid) =
            (Analysis::of(&sources(&workspace)), workspace.clone());
        for step in 0..40 {
            // Most mistakes are soon undone, or few steps would reach the binary.
            if analysis.compilation().playbook.is_none() && rng.u8(..4) > 0 {
                workspace = last_valid.clone();
            }
            workspace.edit(rng);
            let sources = sources(&workspace);
            analysis.update(&sources);
            assert_fresh(&analysis, &sources, &format!("seed {seed}, step {step}"));

            let compilation = analysis.compilation();
            fixes += usize::from(compilation.diagnostics.iter().any(|it| !it.fixes.is_empty()));
            if compilation.playbook.is_some() {
                (valid, last_valid) = (valid + 1, workspace.clone());
                variants += usize::from(workspace.is_variant_open);
            } else {
                invalid += 1;
            }
        }
    }
    let counts = [valid, invalid, variants, fixes];
    assert!(counts.iter().all(|&count| count > 40), "too few of one sort: {counts:?}");
}

#[test]
fn an_untouched_move_follows_an_edit_to_another_file() {
    let category = "[categories.signature]\ncooldown = 1\nmoves = [\"Shoot\"]";
    let timing =
        |duration, frequency| format!("{category}\nduration = {duration}\nfrequency = {frequency}");
    let speed = |speed| format!("[body]\nrun_speed = {speed}");
    let cases = [
        (
            "active = 0.1",
            "balance.toml",
            [timing(0.5, 30), timing(0.02, 30)],
            Some(Code::EmptyWindow),
        ),
        ("", "balance.toml", [timing(0.5, 8), timing(0.5, 1)], Some(Code::SlowSpring)),
        ("lunge = \"body.run_speed\"", "rules.toml", [speed(10), speed(11)], None),
        (
            "pose = [{ head = [\"body.run_speed / 1studs/s * 1deg\", 0] }]",
            "rules.toml",
            [speed(10), speed(11)],
            None,
        ),
    ];
    for (line, path, texts, code) in cases {
        let moves = format!("{SHOOT}{line}");
        let [before, after] =
            texts.map(|text| playbook_with(&[("movesets/Attack.toml", &moves), (path, &text)]));
        let mut analysis = Analysis::of(&before);
        assert_eq!(analysis.compilation().diagnostics, [], "{line}");
        for (sources, code) in [(&after, code), (&after, code), (&before, None)] {
            analysis.update(sources);
            assert_eq!(
                analysis.compilation().diagnostics.first().map(|it| it.code),
                code,
                "{line}"
            );
            assert_fresh(&analysis, sources, line);
        }
    }
}

#[test]
fn a_clone_is_not_changed_by_the_edits_of_its_original() {
    let (rng, mut workspace) = (&mut fastrand::Rng::with_seed(1), Workspace::new());
    let first = sources(&workspace);
    let mut analysis = Analysis::of(&first);
    let clone = analysis.clone();
    for _ in 0..20 {
        workspace.edit(rng);
        analysis.update(&sources(&workspace));
    }
    // A server asks from other threads.
    std::thread::scope(|scope| drop(scope.spawn(|| assert_fresh(&clone, &first, "the clone"))));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for mistake in ["", "speed = \n", "sped = 1\n"] {
        let mut sources = playbook_with(&[]);
        // The comments make it several batches long.
        for at in 0..300 {
            let (comment, line) = ("#".repeat(5000), if at % 7 == 0 { mistake } else { "" });
            let text = format!("{comment}\n[moves.M{at}]\nkind = \"pass\"\ninput = \"E\"\n{line}");
            sources.add(&format!("movesets/{at}.toml"), text);
        }
        let [one, many] = [1, 4].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let compilation = pool.install(|| compile(&sources));
            (compilation.playbook.map(|it| it.hash()), compilation.diagnostics)
        });
        assert_eq!(one.0.is_some(), mistake.is_empty());
        assert_eq!(one, many);
    }
}
