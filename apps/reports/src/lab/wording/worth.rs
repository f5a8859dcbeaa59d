//! The report on what moves and categories are worth.

use setpiece_lab::{Adaptation, NEGLIGIBLE, StudyResult, Worth, WorthSubject, WorthVerdict};

use super::exploit::{rate, tactic_words};
use super::numbers::{grouped, listed, matches_played, signed, span};
use crate::lab::document::{
    CAVEAT, LabReport, PlotAxis, ReportBlock, ReportRow, ReportSection, ReportTable, RowTone,
};
use crate::lab::user_text::user_text;

/// Tactics that are spelt out.
const MAX_ADAPTATIONS: usize = 10;

fn subject(worth: &Worth<'_>) -> String {
    match worth.subject {
        WorthSubject::Move(it) => user_text(it),
        WorthSubject::Category(it) => format!("the {} category", user_text(it)),
    }
}

/// A verdict as the JSON and the table have it.
pub fn verdict_name(verdict: WorthVerdict) -> &'static str {
    match verdict {
        WorthVerdict::Dominates => "dominates",
        WorthVerdict::Essential => "essential",
        WorthVerdict::Harms => "harms",
        WorthVerdict::Matters => "matters",
        WorthVerdict::Unused => "unused",
        WorthVerdict::Unneeded => "unneeded",
        WorthVerdict::Unclear { .. } => "unclear",
    }
}

pub fn report(result: &StudyResult) -> LabReport {
    let worths = result.worths();
    let with = |wanted| worths.iter().filter(move |it| it.verdict == wanted);
    let costs = |wanted| {
        let sentence = |it: &Worth<'_>| {
            let rate = it.change.times(100.0);
            let [value, low, high] = [rate.value, rate.low, rate.high].map(|it| it + 50.0);
            format!(
                "Without {}, a team's win rate is {value:.0}% ({low:.0}% to {high:.0}%).",
                subject(it)
            )
        };
        with(wanted).map(sentence).collect::<Vec<_>>()
    };
    let flagged = |wanted| {
        Some(listed(&with(wanted).map(subject).collect::<Vec<_>>())).filter(|it| !it.is_empty())
    };
    let any = if with(WorthVerdict::Unneeded).count() > 1 { "any one of " } else { "" };
    let points = NEGLIGIBLE * 100.0;
    let unneeded = flagged(WorthVerdict::Unneeded).map(|it| {
        format!("A team's win rate stays within {points:.0} points of 50% without {any}{it}.")
    });
    let unused =
        flagged(WorthVerdict::Unused).map(|it| format!("Bots used {it} too seldom to tell."));
    let needed = worths.iter().filter_map(|it| match it.verdict {
        WorthVerdict::Unclear { matches } => Some(matches),
        _ => None,
    });
    let (unclear, ends) = (needed.clone().count(), needed.clone().min().zip(needed.max()));
    let doubt = ends.map(|(least, most)| {
        let most = if most > least { format!(" to {}", grouped(most)) } else { String::new() };
        format!(
            "{unclear} could go either way. About {}{most} matches each would tell; --move and \
             --category play only those that you name.",
            grouped(least)
        )
    });

    let rows: Vec<_> = worths.iter().map(row).collect();
    let (axis, head) = (
        PlotAxis::around_zero(&rows, ""),
        ["Denied", "Uses", "Goal diff", "Win rate", "95% interval"],
    );
    let sections = [
        ReportSection::listing("What dominates", costs(WorthVerdict::Dominates)),
        ReportSection::listing("What a team is better off without", costs(WorthVerdict::Harms)),
        ReportSection::listing(
            "What a team needs",
            [WorthVerdict::Essential, WorthVerdict::Matters].map(costs).concat(),
        ),
        ReportSection::listing("What nobody needs", unneeded.into_iter().collect()),
        ReportSection::listing("What the matches could not test", unused.into_iter().collect()),
        ReportSection::listing("How the teams adapted", adaptations(result, &worths)),
        ReportSection::listing("What more matches would tell", doubt.into_iter().collect()),
        Some(ReportSection::new(
            "Going without",
            [ReportBlock::Table(ReportTable::new(&head, rows, Some(axis)))],
        )),
    ];
    let [idle, untested] =
        [WorthVerdict::Unneeded, WorthVerdict::Unused].map(|it| with(it).count());
    let headline = [
        Some(
            flagged(WorthVerdict::Dominates)
                .map_or("No move clearly dominates.".to_owned(), |it| format!("Dominant: {it}.")),
        ),
        flagged(WorthVerdict::Harms).map(|it| format!("A team does better without {it}.")),
        (idle > 0).then(|| format!("Not needed: {idle} of {}.", worths.len())),
        (untested > 0).then(|| format!("Never used by bots: {untested} of {}.", worths.len())),
        (unclear > 0).then(|| format!("Too close to call: {unclear} of {}.", worths.len())),
    ];
    LabReport {
        title: format!("What moves are worth in {}", user_text(&result.study().playbooks[0].label)),
        headline: headline.into_iter().flatten().collect::<Vec<_>>().join(" "),
        setting: format!(
            "Each was denied to one team for {}, playing every seed from both ends.",
            matches_played(result)
        ),
        sections: sections.into_iter().flatten().collect(),
        method: format!(
            "A draw is half a win, so even teams have a win rate of 50%. Uses are a match, by the \
             team that has the move. {}",
            match worths.len() {
                1 => "The interval is 95%.".to_owned(),
                count => format!("The 95% intervals are widened for the {count} tried."),
            }
        ),
        caveat: CAVEAT,
    }
}

/// What both teams adopted, and then what each deprived team did.
fn adaptations(result: &StudyResult, worths: &[Worth<'_>]) -> Vec<String> {
    let Some(search) = result.exploit() else {
        return vec!["Neither did: there was no search, so both kept to usual play.".to_owned()];
    };
    let mut lines = vec![match &search.winner {
        Some(winner) => format!(
            "Both start from a tactic that wins {} against usual play: a team {}.",
            rate(search.win_rate),
            tactic_words(winner.tactic)
        ),
        None => {
            "Both start from usual play, since a search found nothing that beats it.".to_owned()
        }
    }];
    let mut unchanged = 0;
    for worth in worths {
        let (tactic, shared) = match worth.adaptation {
            Some(Adaptation::Own(tactic)) => (tactic, ""),
            Some(Adaptation::Shared(tactic)) => (tactic, " That may help any team, so both do it."),
            Some(Adaptation::NoneFound) => {
                unchanged += 1;
                continue;
            }
            Some(Adaptation::NotNeeded) | None => continue,
        };
        lines.push(format!("Without {}, a team {}.{shared}", subject(worth), tactic_words(tactic)));
    }
    if let Some(more @ 1..) = lines.len().checked_sub(MAX_ADAPTATIONS) {
        lines.truncate(MAX_ADAPTATIONS);
        lines.push(format!("And {more} more, which --json lists."));
    }
    lines.extend((unchanged > 0).then(|| {
        let all = worths.len();
        format!(
            "For {unchanged} of {all}, the team searched for a better way to play and found none."
        )
    }));
    lines
}

fn row(worth: &Worth<'_>) -> ReportRow {
    let (change, word) = (worth.change.times(100.0), verdict_name(worth.verdict));
    let (remark, tone) = match worth.verdict {
        WorthVerdict::Dominates | WorthVerdict::Harms => (word.to_owned(), RowTone::Failed),
        WorthVerdict::Essential | WorthVerdict::Matters => (word.to_owned(), RowTone::Clear),
        WorthVerdict::Unused | WorthVerdict::Unneeded => (word.to_owned(), RowTone::Quiet),
        WorthVerdict::Unclear { matches } => {
            (format!("needs {} matches", grouped(matches)), RowTone::Doubtful)
        }
    };
    let what = match worth.subject {
        WorthSubject::Move(it) => user_text(it),
        WorthSubject::Category(it) => format!("All {} moves", user_text(it)),
    };
    let (uses, goals) = (format!("{:.2}", worth.uses), signed(worth.goal_difference, 2));
    let cells = vec![what, uses, goals, signed(change.value, 1) + " pts", span(change, 1)];
    ReportRow { cells, plot: Some(worth.change), remark, tone }
}
