//! The report on what moves and categories are worth.

use setpiece_lab::{NEGLIGIBLE, Outcome, Subject, Verdict, Worth};

use super::report::{Axis, Block, Report, Row, Section, Table, Tone};
use super::words::{self, grouped, listed, name, signed, span};

fn subject(worth: &Worth<'_>) -> String {
    match worth.subject {
        Subject::Move(it) => name(it),
        Subject::Category(it) => format!("the {} category", name(it)),
    }
}

/// A verdict as the JSON and the table have it.
pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Dominates => "dominates",
        Verdict::Essential => "essential",
        Verdict::Harms => "harms",
        Verdict::Matters => "matters",
        Verdict::Unused => "unused",
        Verdict::Unneeded => "unneeded",
        Verdict::Unclear { .. } => "unclear",
    }
}

pub fn report(outcome: &Outcome) -> Report {
    let worths = outcome.worths();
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
    let any = if with(Verdict::Unneeded).count() > 1 { "any one of " } else { "" };
    let points = NEGLIGIBLE * 100.0;
    let unneeded = [
        flagged(Verdict::Unused).map(|it| format!("Bots did not once use {it}.")),
        flagged(Verdict::Unneeded).map(|it| {
            format!("A team's win rate stays within {points:.0} points of 50% without {any}{it}.")
        }),
    ];
    let needed = worths.iter().filter_map(|it| match it.verdict {
        Verdict::Unclear { matches } => Some(matches),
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
    let (axis, head) =
        (Axis::around_zero(&rows, ""), ["Denied", "Uses", "Goal diff", "Win rate", "95% interval"]);
    let sections = [
        Section::listing("What dominates", costs(Verdict::Dominates)),
        Section::listing("What a team is better off without", costs(Verdict::Harms)),
        Section::listing(
            "What a team needs",
            [Verdict::Essential, Verdict::Matters].map(costs).concat(),
        ),
        Section::listing("What nobody needs", unneeded.into_iter().flatten().collect()),
        Section::listing("What more matches would tell", doubt.into_iter().collect()),
        Some(Section::new("Going without", [Block::Table(Table::new(&head, rows, Some(axis)))])),
    ];
    let idle = with(Verdict::Unused).chain(with(Verdict::Unneeded)).count();
    let headline = [
        Some(
            flagged(Verdict::Dominates)
                .map_or("No move clearly dominates.".to_owned(), |it| format!("Dominant: {it}.")),
        ),
        flagged(Verdict::Harms).map(|it| format!("A team does better without {it}.")),
        (idle > 0).then(|| format!("Not needed: {idle} of {}.", worths.len())),
        (unclear > 0).then(|| format!("Too close to call: {unclear} of {}.", worths.len())),
    ];
    Report {
        title: format!("What moves are worth in {}", name(&outcome.study().books[0].label)),
        headline: headline.into_iter().flatten().collect::<Vec<_>>().join(" "),
        setting: format!(
            "Each was denied to one team for {}, playing every seed from both ends.",
            words::matches(outcome)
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
    }
}

fn row(worth: &Worth<'_>) -> Row {
    let (change, word) = (worth.change.times(100.0), verdict(worth.verdict));
    let (remark, tone) = match worth.verdict {
        Verdict::Dominates | Verdict::Harms => (word.to_owned(), Tone::Failed),
        Verdict::Essential | Verdict::Matters => (word.to_owned(), Tone::Clear),
        Verdict::Unused | Verdict::Unneeded => (word.to_owned(), Tone::Quiet),
        Verdict::Unclear { matches } => {
            (format!("needs {} matches", grouped(matches)), Tone::Doubtful)
        }
    };
    let what = match worth.subject {
        Subject::Move(it) => name(it),
        Subject::Category(it) => format!("All {} moves", name(it)),
    };
    let (uses, goals) = (format!("{:.2}", worth.uses), signed(worth.goal_difference, 2));
    let cells = vec![what, uses, goals, signed(change.value, 1) + " pts", span(change, 1)];
    Row { cells, plot: Some(worth.change), remark, tone }
}
