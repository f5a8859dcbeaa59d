//! What an analysis holds and what an update does, by counting allocations. The counter replaces the
//! allocator, so these have a binary of their own.

use allocation_counter::measure;
use setpiece_analysis::{Analysis, Sources, Symbol};

/// The shipped playbook, with a file whose path and move are new each time, and which is sometimes broken.
fn edited(count: usize) -> Sources {
    let (mut sources, end) = (Sources::builtin(), if count % 2 == 1 { "" } else { "\"" });
    let text = format!("[moves.M{count:04}]\ninput = \"E\"\nkind = \"shot{end}\n");
    sources.add(&format!("movesets/{count:04}.toml"), text);
    sources
}

#[test]
fn edits_leave_nothing_behind() {
    let mut analysis = Analysis::of(&edited(0));
    let mut edit = |count| {
        analysis.update(&edited(count));
        assert!(analysis.definition(&Symbol::Move("Shoot".into())).is_some());
    };
    (1..=10).for_each(&mut edit);
    assert_eq!(measure(|| (11..=100).for_each(&mut edit)).bytes_current, 0);
}

#[test]
fn an_update_does_not_read_the_untouched_moves_again() {
    let (mut analysis, mut sources) = (Analysis::of(&Sources::builtin()), Sources::builtin());
    sources.add("expect.toml", "");
    let fresh = measure(|| drop(Analysis::of(&sources))).count_total;
    let again = measure(|| analysis.update(&sources)).count_total;
    assert!(again * 4 < fresh, "{again} allocations, against {fresh}");
}
