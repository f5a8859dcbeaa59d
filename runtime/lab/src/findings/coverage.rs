//! How much of a change the bots' matches put to the test.

use setpiece_playbook::expect::{Metric, MoveFigure};

use super::comparison::{Comparison, MetricChange};
use crate::study::StudyResult;

/// A move that is used fewer times a match than this is almost never played.
pub const SELDOM: f64 = 0.05;

/// What the matches of a change could and could not show.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// Each move that may play differently, with its uses a match on the old and the new playbook.
    pub edited_moves: Vec<(String, [f64; 2])>,
    /// Those of them that are [`SELDOM`] played, and that no winning tactic rests on.
    pub seldom_played: Vec<String>,
    /// The edited keys that no match between bots depends on.
    pub unmet: Vec<String>,
    /// Whether the playbooks differ, and the matches can say next to nothing about how.
    pub is_untested: bool,
}

impl StudyResult {
    /// For a change, whose two playbooks this is the `comparison` of.
    pub fn coverage(&self, comparison: &Comparison) -> Coverage {
        let edits = self.study.playbook_edits();
        let winner = self.exploit().and_then(|it| it.winner);
        let (mut edited_moves, mut seldom_played) = (Vec::new(), Vec::new());
        for each in edits.moves {
            let metric = Metric::Move(MoveFigure::Uses, each.name.clone());
            let found = comparison.changes.iter().find(|it| it.metric == metric);
            let uses = found.map_or([0.0; 2], |it| [it.old.value, it.new.value]);
            let is_key = winner.iter().flat_map(|it| &it.moves).any(|it| it.name == each.name);
            if uses.iter().all(|&uses| uses < SELDOM) && !is_key {
                seldom_played.push(each.name.clone());
            }
            edited_moves.push((each.name, uses));
        }
        let meets_no_edit = edits.rules.is_empty() && seldom_played.len() == edited_moves.len();
        let is_untested = !self.study.has_one_playbook()
            && !comparison.changes.iter().any(MetricChange::is_clear)
            && (comparison.hardly_differs() || meets_no_edit);
        Coverage { edited_moves, seldom_played, unmet: edits.unmet, is_untested }
    }
}
