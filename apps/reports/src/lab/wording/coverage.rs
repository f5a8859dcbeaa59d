//! The part of a report that says what of a change the bots' matches could not test.

use setpiece_lab::{Comparison, Coverage, SELDOM};

use super::numbers::{grouped, listed_up_to};
use crate::lab::user_text::user_text;

const MAX_NAMED: usize = 8;

/// A sentence for each reason. There are none if the matches met all of the change.
pub fn gaps(coverage: &Coverage, comparison: &Comparison) -> Vec<String> {
    let named = |names: &[String]| {
        let names: Vec<_> = names.iter().map(|it| user_text(it)).collect();
        (!names.is_empty()).then(|| listed_up_to(names, MAX_NAMED))
    };
    let alike = comparison.differing.filter(|_| coverage.is_untested).map(|count| {
        let count =
            if count == 0 { "None".to_owned() } else { format!("Only {}", grouped(count.into())) };
        format!("{count} of the {} matches played out differently.", grouped(comparison.pairs))
    });
    let seldom = named(&coverage.seldom_played).map(|moves| {
        format!(
            "Bots played {moves} less than once in {:.0} matches, which is too seldom to judge the edit.",
            1.0 / SELDOM
        )
    });
    let unmet = named(&coverage.unmet).map(|keys| {
        format!("Bots never meet {keys}: they press no keys, hear nothing, have no officials, and play none of a team's fields or external moves.")
    });
    [alike.filter(|_| comparison.hardly_differs()), seldom, unmet].into_iter().flatten().collect()
}
