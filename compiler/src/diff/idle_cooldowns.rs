//! Picks out the changed moves whose cooldown cannot bite, and says why.

use std::collections::{BTreeMap, BTreeSet};

use setpiece_playbook::{counted, fold_case};

use super::render::Paragraph;
use super::{Diff, Markup, PairedMoves};
use crate::idle_cooldown::IdleCooldown;
use crate::resolved::{Resolved, ResolvedMove};

/// Moves that are named for one reason. The rest are counted.
const MAX_NAMED: usize = 8;

/// A move is listed if its cooldown was changed to no effect, or another change has left it with none.
pub(super) fn find<'a>(
    diff: &Diff<'a>,
    old: &Resolved,
    new: &'a Resolved,
    paired: &PairedMoves<'_>,
) -> Vec<(&'a ResolvedMove, IdleCooldown<'a>)> {
    let changes = diff.groups.values().flat_map(|group| group.head.iter().chain(&group.changes));
    let changed: BTreeSet<_> = changes.filter_map(|it| Some(fold_case(&it.of?.name))).collect();
    let remark = |key: &String| {
        let after = new.moves.get(key).filter(|_| !old.moves.is_empty())?;
        let idle = new.idle_cooldown(after)?;
        let Some(before) = paired.get(key.as_str()) else { return Some((after, idle)) };
        let differs = |key| before.text(key) != after.text(key);
        let is_news = match idle {
            // Whoever sets a shared cooldown means it to take over.
            IdleCooldown::WithinShared => false,
            IdleCooldown::WithinMove
            | IdleCooldown::WithinUnlessBraked
            | IdleCooldown::StandIn(_) => {
                differs("shared_cooldown")
                    || old.idle_cooldown(before).is_none_or(|was| was.code() != idle.code())
            }
        };
        (is_news || differs("cooldown")).then_some((after, idle))
    };
    changed.iter().filter_map(remark).collect()
}

impl Diff<'_> {
    /// A line for each reason, if any changed move's cooldown cannot bite.
    pub(super) fn idle_paragraph(&self, markup: Markup) -> Option<Paragraph> {
        let mut by_reason = BTreeMap::<_, (Vec<_>, &str)>::new();
        for &(each, idle) in &self.idle_cooldowns {
            let (names, hint) = by_reason.entry(idle.reason()).or_default();
            let name = markup.name(Some(each));
            if let IdleCooldown::StandIn(other) = idle {
                names.push(format!("{} for {name}", markup.name(Some(other))));
                *hint = "; a shared_cooldown as long makes a whole category wait";
            } else {
                names.push(name);
            }
        }
        let line = |(reason, (mut names, hint)): (_, (Vec<String>, _))| {
            let more = match names.len().saturating_sub(MAX_NAMED) {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            names.truncate(MAX_NAMED);
            format!("{reason}: {}{more}{hint}", names.join(", "))
        };
        let count = self.idle_cooldowns.len();
        (count > 0).then(|| Paragraph {
            title: format!("The cooldown of {} cannot bite", counted(count, "move")),
            lines: by_reason.into_iter().map(line).collect(),
        })
    }
}
