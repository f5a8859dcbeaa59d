//! What `setpiece demo` prints: one match as a bot saw it, and the path of its replay `page`.

use serde::Serialize;
use setpiece_bot_clients::{BotMatch, BotResults};
use setpiece_playbook::{Named, Printable};
use setpiece_sim::{Tally, Team, TeamTally};

use crate::bots::{prediction, traffic};
use crate::json::{OrderedObject, pretty};
use crate::table::table;

type TeamCount = fn(&TeamTally) -> u32;

/// Each team statistic's key in the JSON, its label in the table, and its value.
const STATISTICS: [(&str, &str, TeamCount); 11] = [
    ("shots", "Shots", |team| team.shots),
    ("shots_on_target", "  on target", |team| team.shots_on_target),
    ("passes", "Passes", |team| team.passes),
    ("passes_completed", "  completed", |team| team.passes_completed),
    ("saves", "Saves", |team| team.saves),
    ("corners", "Corners", |team| team.corners),
    ("penalties", "Penalties", |team| team.penalties),
    ("offsides", "Offsides", |team| team.offsides),
    ("fouls", "Fouls", |team| team.fouls),
    ("yellow_cards", "Yellow cards", |team| team.yellow_cards),
    ("red_cards", "Red cards", |team| team.red_cards),
];

#[derive(Serialize)]
struct DemoJson<'a> {
    playbook_hash: String,
    clients: usize,
    ticks: u32,
    touches: u32,
    score: [u16; 2],
    replay: &'a str,
    snapshot_rate: f64,
    kbit_down: f64,
    kbit_up: f64,
    teams: OrderedObject<'a, [u32; 2]>,
    moves: OrderedObject<'a, MoveTallyJson>,
}

#[derive(Serialize)]
struct MoveTallyJson {
    uses: u32,
    contacts: u32,
    goals: u32,
}

fn by_team(tally: &Tally, count: TeamCount) -> [u32; 2] {
    Team::BOTH.map(|team| count(tally.team(team)))
}

/// The match and its traffic, for a program.
pub fn json(
    results: &BotResults,
    BotMatch { playbook, tally, outcome, .. }: &BotMatch,
    page: &str,
) -> String {
    let moves = playbook.iter().map(|(id, each)| {
        let did = tally[id];
        (
            each.name.as_str(),
            MoveTallyJson { uses: did.uses, contacts: did.contacts, goals: did.goals },
        )
    });
    let teams = STATISTICS.map(|(key, _, count)| (key, by_team(tally, count)));
    let [kbit_down, kbit_up] = results.kbit_per_second();
    pretty(&DemoJson {
        playbook_hash: playbook.hash().to_string(),
        clients: results.finished.len(),
        ticks: outcome.ticks.0,
        touches: tally.touches(),
        score: outcome.score,
        replay: page,
        snapshot_rate: results.snapshot_rate(),
        kbit_down,
        kbit_up,
        teams: OrderedObject(teams.into()),
        moves: OrderedObject(moves.collect()),
    })
}

/// The score, a table of the teams, a table of the moves, and the traffic.
pub fn text(
    results: &BotResults,
    BotMatch { playbook, tally, outcome, .. }: &BotMatch,
    page: &str,
) -> String {
    let mut used: Vec<_> = playbook.iter().filter(|&(id, _)| tally[id].uses > 0).collect();
    used.sort_by_key(|&(id, _)| std::cmp::Reverse((tally[id].uses, tally[id].contacts)));
    let mut rows = vec![
        ["Move", "Kind", "Category", "Cooldown", "Uses", "Touches", "Goals"].map(str::to_owned),
    ];
    rows.extend(used.iter().map(|&(id, each)| {
        [
            Printable(&each.name).to_string(),
            each.kind().name().to_owned(),
            playbook[each.listed_in].name.clone(),
            format!("{:.2} s", each.timing.cooldown.seconds()),
            tally[id].uses.to_string(),
            tally[id].contacts.to_string(),
            tally[id].goals.to_string(),
        ]
    }));

    let mut teams = vec![["", "Home", "Away"].map(str::to_owned)];
    teams.extend(STATISTICS.map(|(_, label, count)| {
        let [home, away] = by_team(tally, count);
        [label.to_owned(), home.to_string(), away.to_string()]
    }));

    let ([home, away], teams) = (outcome.score, table(&teams, 1));
    let table = if used.is_empty() { String::new() } else { table(&rows, 3) + "\n" };
    format!(
        "\nFull time: Home {home} - {away} Away\n\n{teams}\n{table}\
         Moves used: {} of {}. Touches: {}. Ticks: {}.\nEach client: {}.\n{}\n\n\
         Watch the match: {}\n",
        used.len(),
        playbook.moves().len(),
        tally.touches(),
        outcome.ticks.0,
        traffic(results),
        prediction(results),
        Printable(page),
    )
}
