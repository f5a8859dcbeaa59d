//! The report on a tuning: the edit, what each of its lines does, and how fresh seeds bore it out.

use setpiece_lab::{
    Axis, Contribution, DEFAULT_MATCHES, Exploit, Measure, MetricChange, RangeStatus, Requirement,
    TuningResult, TuningStage,
};
use setpiece_playbook::counted;
use setpiece_playbook::expect::Metric;

use super::change::{finding, ranked};
use super::expectations::{self, expected};
use super::exploit::{self, tactic_words};
use super::metric_labels::metric_label;
use super::numbers::{NumberFormat, grouped, listed, listed_up_to, match_size, percent};
use crate::lab::document::{
    CAVEAT, LabReport, ReportBlock, ReportRow, ReportSection, ReportTable, RowTone,
};
use crate::lab::user_text::{plain, user_text};

/// The most edits or ranges that a sentence names.
const MAX_NAMED: usize = 6;

/// Tactics are numbered if there are several, since their words can be the same.
fn label(result: &TuningResult, requirement: &Requirement) -> String {
    if let Measure::Metric(metric) = &requirement.measure {
        return metric_label(metric);
    }
    let mut tactics = Vec::new();
    for Contribution { requirement, .. } in &result.contributions {
        if matches!(requirement.measure, Measure::WinRate(_)) && !tactics.contains(&requirement) {
            tactics.push(requirement);
        }
    }
    match tactics.iter().position(|it| *it == requirement).filter(|_| tactics.len() > 1) {
        Some(at) => format!("Win rate of exploit {}", at + 1),
        None => "Win rate of the exploit".to_owned(),
    }
}

/// `goals (1.4 to 2.5)`.
fn with_range(requirement: &Requirement) -> String {
    let name = match &requirement.measure {
        Measure::Metric(metric) => in_sentence(metric),
        Measure::WinRate(tactic) => format!("the win rate of a team that {}", tactic_words(tactic)),
    };
    format!("{name} ({})", expected(requirement.ends, requirement.is_share()))
}

/// Why no values were confirmed, as a clause.
fn obstacle(result: &TuningResult) -> String {
    let ranges = listed_up_to(result.conflict.iter().map(with_range).collect(), MAX_NAMED);
    match result.conflict.len() {
        0 => {
            "it could not be sure of any values, though a larger --matches may find some".to_owned()
        }
        1 => format!("none of the values that it could try meet the expectation of {ranges}"),
        _ => format!(
            "the expectations of {ranges} conflict, as none of the values that it could try meet them together"
        ),
    }
}

/// Why the run fails, if it does.
pub fn tuning_failure(result: &TuningResult) -> Option<String> {
    (!result.passed).then(|| plain(&obstacle(result)))
}

fn headline(result: &TuningResult) -> String {
    let edits = result.edits().map(|(axis, new)| {
        let [key, old, new] =
            [&axis.key, &axis.values[axis.today].text, &new.text].map(|it| user_text(it));
        format!("{key} from {old} to {new}")
    });
    let edits = listed_up_to(edits.collect(), MAX_NAMED);
    let closed = result
        .contributions
        .iter()
        .filter(|it| matches!(it.requirement.measure, Measure::WinRate(_)));
    let met = match result.confirmation.exploit() {
        Some(Exploit { winner: Some(_), win_rate, check, .. }) => format!(
            "meets expect.toml. A tactic wins {} against usual play, {}",
            percent(win_rate.value),
            if check.is_some() {
                "which is inside the limit"
            } else {
                "and expect.toml sets no limit"
            }
        ),
        // The last search may miss a tactic that an earlier one found.
        Some(Exploit { winner: None, .. }) => match closed.map(|it| it.with).max_by(f64::total_cmp)
        {
            Some(rate) => {
                format!("meets expect.toml. What was an exploit now wins {}", percent(rate))
            }
            None => "meets expect.toml, and the search found no exploit".to_owned(),
        },
        None => "meets every range. There was no search for an exploit".to_owned(),
    };
    let (obstacle, doubts) = (obstacle(result), doubts(result));
    let verdict = match (result.passed, edits.is_empty()) {
        (true, true) => format!("Nothing needs to change: play {met}.{doubts}"),
        (true, false) => format!("Change {edits}. Play then {met}.{doubts}"),
        (false, true) => {
            format!("It cannot be tuned: {obstacle}. It found no edit that comes nearer.")
        }
        (false, false) => format!("It cannot be tuned: {obstacle}. The nearest changes {edits}."),
    };
    let warnings = Some(result.warnings.len()).filter(|&count| count > 0);
    let warnings = warnings.map(|count| format!(" The edit brings {}.", counted(count, "warning")));
    let advice = (!result.passed)
        .then_some(" Let more values move with --vary, or ask less in expect.toml.");
    verdict + &warnings.unwrap_or_default() + advice.unwrap_or_default()
}

/// Sentences on what a run that passed leaves unsure.
fn doubts(result: &TuningResult) -> String {
    let (checks, search) = (result.confirmation.range_checks(), result.confirmation.exploit());
    let near = checks.iter().filter(|it| it.status == RangeStatus::NarrowlyMet);
    let mut near: Vec<_> = near.map(|it| in_sentence(&it.metric)).collect();
    if search.iter().flat_map(|it| &it.check).any(|(_, status)| *status == RangeStatus::NarrowlyMet)
    {
        near.insert(0, "the limit on exploits".to_owned());
    }
    let mut doubts = String::new();
    if !near.is_empty() {
        doubts += &format!(" Too close to be sure: {}.", listed_up_to(near, MAX_NAMED));
    }
    if search.is_some() && result.confirmation.study().conditions.matches < DEFAULT_MATCHES {
        doubts += " A search this short misses exploits that the default one finds.";
    }
    doubts
}

fn in_sentence(metric: &Metric) -> String {
    let mut label = metric_label(metric);
    label[..1].make_ascii_lowercase();
    label
}

fn varied(result: &TuningResult) -> Option<ReportSection> {
    let line = |axis: &Axis| {
        let [first, last] = axis.ends.map(|at| user_text(&axis.values[at].text));
        format!("{}, from {first} to {last}", user_text(&axis.key))
    };
    let lines: Vec<_> = result.varied.iter().map(|&at| line(&result.axes[at])).collect();
    let chosen = (result.varied.len() < result.axes.len()).then(|| {
        let all = counted(result.axes.len(), "category value");
        ReportBlock::Text(format!("Of {all}, it chose those that bear most on what was broken:"))
    });
    let blocks = chosen.into_iter().chain([ReportBlock::List(lines)]);
    (!result.varied.is_empty()).then(|| ReportSection::new("What could move", blocks))
}

fn contribution(result: &TuningResult, each: &Contribution) -> ReportRow {
    let Contribution { axis, requirement, without, with, difference } = each;
    let format = NumberFormat::sized(requirement.is_share(), without.max(*with));
    let (remark, tone) = match [without, with].map(|it| requirement.holds(*it)) {
        [false, true] => ("needed for this range", RowTone::Clear),
        _ if difference.excludes_zero() => ("moves it", RowTone::Quiet),
        _ => ("no clear effect", RowTone::Quiet),
    };
    let [by, interval] = format.difference(*difference);
    let what = format!("{}: {}", user_text(&result.axes[*axis].key), label(result, requirement));
    let cells = vec![what, format.value(*without), format.value(*with), by, interval];
    ReportRow { cells, plot: None, remark: remark.to_owned(), tone }
}

/// The report of `lab tune`.
pub fn tuning_report(result: &TuningResult) -> LabReport {
    let confirmation = &result.confirmation;
    let (study, search) = (confirmation.study(), confirmation.exploit());
    let patch = result.patch.iter().map(|line| user_text(line));
    let effects = result.effects.iter().map(|line| user_text(line));
    let edit = [ReportBlock::Patch(patch.collect()), ReportBlock::List(effects.collect())];
    let rows: Vec<_> = result.contributions.iter().map(|it| contribution(result, it)).collect();
    let head = ["Edit and measure", "Without it", "With it", "Change", "95% interval"];
    let comparisons = confirmation.comparisons();
    let moved = ranked(&comparisons[0], |it| MetricChange::is_clear(it) && it.is_of_match());
    let mut warnings: Vec<_> =
        result.warnings.iter().take(MAX_NAMED).map(|it| user_text(it)).collect();
    if let Some(more @ 1..) = result.warnings.len().checked_sub(MAX_NAMED) {
        warnings
            .push(format!("And {more} more, which setpiece check lists once the edit is made."));
    }
    let sections = [
        (!result.patch.is_empty()).then(|| {
            ReportSection::new(if result.passed { "The edit" } else { "The nearest edit" }, edit)
        }),
        ReportSection::listing("Warnings that it brings", warnings),
        varied(result),
        (!rows.is_empty()).then(|| {
            let table = ReportBlock::Table(ReportTable::new(&head, rows, None));
            ReportSection::new(
                "What each edit contributes",
                [table].into_iter().chain(expectations::scaling(study)),
            )
        }),
        expectations::section(confirmation, search.as_ref()).map(|it| it.1),
        ReportSection::listing("What moves in the match", moved.into_iter().map(finding).collect()),
    ];
    let searched = search.iter().flat_map(|it| exploit::sections(confirmation, it));
    let tries =
        (result.proposals > 1).then(|| format!("were the last of {} proposals", result.proposals));
    let played = format!(
        "played {} fresh ones, on seed {}",
        grouped(confirmation.matches().into()),
        study.conditions.seed
    );
    LabReport {
        title: format!("Tuning {}", user_text(&study.playbooks[0].label)),
        headline: headline(result),
        setting: format!(
            "The tuner played {} matches of {}. These values {}.",
            grouped(result.search_matches),
            match_size(study.conditions),
            listed(&tries.into_iter().chain([played]).collect::<Vec<_>>()),
        ),
        sections: sections.into_iter().flatten().chain(searched).collect(),
        method: "Every figure here is from seeds that the values were not chosen on.".to_owned(),
        caveat: CAVEAT,
    }
}

/// What the tuner is doing, to show beside its progress.
pub fn stage_name(stage: TuningStage) -> &'static str {
    match stage {
        TuningStage::Today => "Playing it as it is",
        TuningStage::Survey => "Trying each value",
        TuningStage::Search => "Narrowing down, often in far fewer",
        TuningStage::Confirming => "Confirming on fresh seeds",
        TuningStage::Exploits => "Searching for an exploit",
        TuningStage::Contributions => "Measuring each edit",
    }
}
