//! A playbook as version 1 wrote it, which every later release must read alike. Never regenerate it.

use std::path::Path;

use setpiece_compiler::sheet::{Sheet, import};
use setpiece_compiler::{Code, Resolved, Sources, compile, diff};
use setpiece_playbook::Playbook;

use crate::support::{built, measured, rendered};

macro_rules! frozen {
    ($path:literal) => {
        include_bytes!(concat!("../fixtures/version-1/", $path))
    };
}

fn sources() -> Sources {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1");
    Sources::from_folder(Path::new(folder)).unwrap()
}

#[test]
fn its_source_still_means_what_its_binary_holds() {
    let compilation = compile(&sources());
    assert_eq!(rendered(&compilation), "");
    let then = Resolved::of(&Playbook::from_bytes(frozen!("built.pbk")).unwrap());
    let built = compilation.playbook.unwrap();
    assert!(built.as_bytes() == frozen!("built.pbk"));
    let now = Resolved::of(&built);
    let changes = diff(&then, &now);
    assert!(changes.is_empty(), "{changes}");

    let ranges = &compilation.expectations.ranges;
    let goals = ranges.iter().find(|range| range.metric.to_string() == "goals").unwrap();
    assert_eq!((goals.min, goals.max, ranges.len()), (Some(1.5), Some(3.5), 126));
}

#[test]
fn its_snapshot_differs_only_in_what_a_simulation_measures() {
    let codes = |sources: &Sources| {
        let found = measured(sources, u32::MAX).check_snapshot(Some(frozen!("playbook.snap")));
        found.iter().map(|each| each.code).collect::<Vec<_>>()
    };
    let mut sources = sources();
    assert_eq!(codes(&sources), [Code::SimulationChanged]);
    // It never held the ranges.
    sources.add("expect.toml", "");
    assert_eq!(codes(&sources), [Code::SimulationChanged]);
    sources.add("rules.toml", "[ball]\ngravity = 50\n");
    assert!(codes(&sources).contains(&Code::StaleSnapshot));
}

#[test]
fn its_exported_sheet_still_imports() {
    let applied = |sheet: &[u8]| import(&Sheet::read(sheet, None).unwrap(), &sources()).unwrap();
    let exported = str::from_utf8(frozen!("exported.csv")).unwrap();
    assert_eq!(applied(exported.as_bytes()).contents, None);

    let edited =
        exported.replace("Poke,Tackle,tackle,challenge,1.4,", "Poke,Tackle,tackle,challenge,0.9,");
    let mut sources = sources();
    sources.add("balance.toml", applied(edited.as_bytes()).contents.unwrap());
    let playbook = built(&sources);
    assert_eq!(playbook[playbook.find("Poke").unwrap()].timing.cooldown.seconds(), 0.9);
}
