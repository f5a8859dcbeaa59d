//! Writes numbers, intervals and lists for a sentence or a table.

use setpiece_lab::{Estimate, MatchConditions, MetricChange, StudyResult};
use setpiece_playbook::Ticks;
use setpiece_playbook::expect::Metric;

/// `12,345`.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `a, b and 3 more`, with at most so many named.
pub fn listed_up_to(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let more = items.drain(most - 1..).count();
        items.push(format!("{more} more"));
    }
    listed(&items)
}

/// `82%`.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// `value` to so many decimals, with a sign unless it rounds to nothing.
pub fn signed(value: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", value.abs());
    match size.trim_matches(['0', '.']).is_empty() {
        true => size,
        false => format!("{}{size}", if value < 0.0 { '−' } else { '+' }),
    }
}

/// `+1.2 to +3.4`.
pub fn span(interval: Estimate, decimals: usize) -> String {
    format!("{} to {}", signed(interval.low, decimals), signed(interval.high, decimals))
}

/// How one metric's numbers are written, so that they all have the same decimals.
#[derive(Clone, Copy)]
pub struct NumberFormat {
    is_share: bool,
    decimals: usize,
}

impl NumberFormat {
    /// For numbers of about this size.
    pub fn new(metric: &Metric, size: f64) -> Self {
        Self::sized(metric.is_share(), size)
    }

    pub fn sized(is_share: bool, size: f64) -> Self {
        let decimals = match size {
            _ if is_share || size >= 10.0 => 1,
            _ if size >= 0.1 || size == 0.0 => 2,
            _ => 3,
        };
        Self { is_share, decimals }
    }

    pub fn of(change: &MetricChange) -> Self {
        Self::new(&change.metric, change.old.value.max(change.new.value))
    }

    fn factor(self) -> f64 {
        if self.is_share { 100.0 } else { 1.0 }
    }

    /// `1.52` or `31.0%`.
    pub fn value(self, value: f64) -> String {
        let sign = if self.is_share { "%" } else { "" };
        format!("{:.*}{sign}", self.decimals, value * self.factor())
    }

    /// What follows a value in a sentence.
    pub fn unit(self) -> &'static str {
        if self.is_share { "" } else { " a match" }
    }

    /// `1.40 to 1.64`.
    pub fn range(self, interval: Estimate) -> String {
        format!("{} to {}", self.value(interval.low), self.value(interval.high))
    }

    /// A difference, and its interval. That of a share is in percentage points.
    pub fn difference(self, difference: Estimate) -> [String; 2] {
        let (scaled, unit) =
            (difference.times(self.factor()), if self.is_share { " pts" } else { "" });
        [signed(scaled.value, self.decimals) + unit, span(scaled, self.decimals)]
    }

    /// `0.9 to 1.6`: how large a difference of a known sign may be.
    pub fn extent(self, Estimate { low, high, .. }: Estimate) -> String {
        let [least, most] = if low > 0.0 { [low, high] } else { [high, low] };
        let [least, most] = [least, most].map(|end| end.abs() * self.factor());
        let unit = if self.is_share { " points" } else { "" };
        format!("{least:.0$} to {most:.0$}{unit}", self.decimals)
    }
}

/// `1,000 matches of 5 v 5 lasting 3 minutes`.
pub fn matches_played(result: &StudyResult) -> String {
    let size = match_size(result.study().conditions);
    format!("{} matches of {size}", grouped(result.matches().into()))
}

/// `5 v 5 lasting 3 minutes`.
pub fn match_size(MatchConditions { team_size, ticks, .. }: MatchConditions) -> String {
    format!("{team_size} v {team_size} lasting {}", minutes(ticks))
}

pub fn minutes(ticks: u32) -> String {
    let minutes = (Ticks(ticks).seconds() / 60.0 * 1e4).round() / 1e4;
    format!("{minutes} {}", if minutes == 1.0 { "minute" } else { "minutes" })
}
