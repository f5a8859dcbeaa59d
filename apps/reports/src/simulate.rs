//! What `setpiece simulate` prints: the totals of a batch of matches.

use serde::Serialize;
use setpiece_lab::{MatchTotals, MoveTotals, TeamTotals};
use setpiece_playbook::{Named, Playbook, Printable};

use crate::json::{OrderedObject, pretty};
use crate::table::table;

#[derive(Serialize)]
struct SimulateJson<'a> {
    playbook_hash: String,
    matches: u64,
    ticks: u64,
    state_hash: String,
    goals: [u64; 2],
    wins: [u64; 2],
    shots: u64,
    shots_on_target: u64,
    saves: u64,
    passes: u64,
    passes_completed: u64,
    corners: u64,
    offsides: u64,
    fouls: u64,
    penalties: u64,
    yellow_cards: u64,
    red_cards: u64,
    longest_lull_ticks: u32,
    moves: OrderedObject<'a, MoveTotalsJson>,
}

#[derive(Serialize)]
struct MoveTotalsJson {
    uses: u64,
    contacts: u64,
    goals: u64,
    shielded: u64,
    fouls: u64,
}

/// The totals, for a program.
pub fn json(playbook: &Playbook, totals: &MatchTotals) -> String {
    let moves = playbook.moves().iter().zip(&totals.moves).map(|(each, &did)| {
        let MoveTotals { uses, contacts, goals, shielded, fouls } = did;
        (each.name.as_str(), MoveTotalsJson { uses, contacts, goals, shielded, fouls })
    });
    let both = totals.both();
    pretty(&SimulateJson {
        playbook_hash: playbook.hash().to_string(),
        matches: totals.matches,
        ticks: totals.ticks,
        state_hash: format!("{:016x}", totals.state_hash),
        goals: totals.teams.map(|team| team.goals),
        wins: totals.teams.map(|team| team.wins),
        shots: both.shots,
        shots_on_target: both.shots_on_target,
        saves: both.saves,
        passes: both.passes,
        passes_completed: both.passes_completed,
        corners: both.corners,
        offsides: both.offsides,
        fouls: both.fouls,
        penalties: both.penalties,
        yellow_cards: both.yellow_cards,
        red_cards: both.red_cards,
        longest_lull_ticks: totals.longest_lull.0,
        moves: OrderedObject(moves.collect()),
    })
}

/// A table of the teams and a table of the moves, as means for one match.
pub fn text(playbook: &Playbook, totals: &MatchTotals) -> String {
    format!("{}\n{}", team_table(totals), move_table(playbook, totals))
}

fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

fn mean(count: u64, totals: &MatchTotals) -> String {
    format!("{:.2}", count as f64 / totals.matches as f64)
}

fn team_table(totals: &MatchTotals) -> String {
    let row = |name: &str, cell: &dyn Fn(TeamTotals) -> String| {
        [name.to_owned(), cell(totals.teams[0]), cell(totals.teams[1]), cell(totals.both())]
    };
    let each = |name, count: fn(TeamTotals) -> u64| row(name, &|team| mean(count(team), totals));
    let rows = [
        ["Per match", "Home", "Away", "Both"].map(str::to_owned),
        row("Won", &|team| percent(team.wins, totals.matches)),
        each("Goals", |team| team.goals),
        each("Shots", |team| team.shots),
        row("  on target", &|team| percent(team.shots_on_target, team.shots)),
        each("Saves", |team| team.saves),
        each("Passes", |team| team.passes),
        row("  completed", &|team| percent(team.passes_completed, team.passes)),
        each("Corners", |team| team.corners),
        each("Offsides", |team| team.offsides),
        each("Fouls", |team| team.fouls),
        each("Penalties", |team| team.penalties),
        each("Yellow cards", |team| team.yellow_cards),
        each("Red cards", |team| team.red_cards),
    ];
    table(&rows, 1)
}

fn move_table(playbook: &Playbook, totals: &MatchTotals) -> String {
    let (mut used, unused): (Vec<_>, Vec<_>) =
        playbook.moves().iter().zip(&totals.moves).partition(|each| each.1.uses > 0);
    used.sort_by_key(|each| std::cmp::Reverse(each.1.uses));
    let mut rows =
        vec![["Per match", "Kind", "Category", "Uses", "Touches", "Goals"].map(str::to_owned)];
    rows.extend(used.into_iter().map(|(each, did)| {
        let [uses, touches, goals] = [did.uses, did.contacts, did.goals]
            .map(|count| if count == 0 { "-".to_owned() } else { mean(count, totals) });
        [
            Printable(&each.name).to_string(),
            each.kind().name().to_owned(),
            playbook[each.listed_in].name.clone(),
            uses,
            touches,
            goals,
        ]
    }));
    let unused: Vec<_> = unused.iter().map(|each| Printable(&each.0.name).to_string()).collect();
    let unused = if unused.is_empty() {
        String::new()
    } else {
        format!("Never used: {}.\n", unused.join(", "))
    };
    format!("{}\n{unused}These are bots' matches. People will play differently.\n", table(&rows, 3))
}
