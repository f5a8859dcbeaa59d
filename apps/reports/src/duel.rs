//! What `setpiece duel` prints: who won the contested balls. `name` is the move that both pressed.

use serde::Serialize;
use setpiece_netsim::{Duel, DuelResults, Faults};
use setpiece_playbook::{Printable, counted};

use crate::json::pretty;
use crate::table::table;

#[derive(Serialize)]
struct DuelJson<'a> {
    count: u32,
    wins: [u32; 2],
    flagged: u32,
    denied: u64,
    late_presses: u64,
    r#move: &'a str,
}

/// The totals, for a program.
pub fn json(name: &str, total: &DuelResults) -> String {
    let DuelResults { count, wins, flagged, denied, late_presses } = *total;
    pretty(&DuelJson { count, wins, flagged, denied, late_presses, r#move: name })
}

/// A table of who won, with the conditions and what the netcode did.
pub fn text(duel: &Duel, name: &str, total: &DuelResults) -> String {
    let timing = match duel.head_start {
        0 => "on the same tick".to_owned(),
        ticks => format!("B {} sooner", counted(ticks.into(), "tick")),
    };
    let control = duel.control.then(|| "plain netcode as a control".to_owned());
    let conditions: Vec<_> = control.into_iter().chain(describe_faults(&duel.links[0])).collect();
    let conditions = if conditions.is_empty() {
        String::new()
    } else {
        format!("With {}.\n", conditions.join(", "))
    };

    let mut rows = vec![["", "Ping", "Won", "Share"].map(str::to_owned)];
    let mut row = |who: &str, ping: String, wins: u32| {
        let share = 100.0 * f64::from(wins) / f64::from(total.count);
        rows.push([who.to_owned(), ping, wins.to_string(), format!("{share:.1}%")]);
    };
    for (at, who) in ["A", "B"].into_iter().enumerate() {
        row(who, format!("{} ms", duel.links[at].ping), total.wins[at]);
    }
    if let untouched @ 1.. = total.count - total.wins[0] - total.wins[1] {
        row("Nobody", String::new(), untouched);
    }
    format!(
        "{}: both run at the ball and press {}, {timing}.\n{conditions}\n{}\n\
         By chance alone, a level share is 50% ± {:.1}, 19 times in 20.\n\
         Late presses helped: {}. Claims denied: {}. Flagged: {}.\n",
        counted(total.count as usize, "duel"),
        Printable(name),
        table(&rows, 1),
        (98.0 / f64::from(total.count).sqrt()).min(50.0),
        total.late_presses,
        total.denied,
        total.flagged,
    )
}

/// Each fault other than the ping, in words. Both players' links have the same ones.
fn describe_faults(
    &Faults { jitter, loss, duplicates, stall, .. }: &Faults,
) -> impl Iterator<Item = String> {
    let all = [
        (jitter > 0).then(|| format!("{jitter} ms of jitter")),
        (loss > 0.0).then(|| format!("{loss}% loss")),
        (duplicates > 0.0).then(|| format!("{duplicates}% duplicates")),
        (stall > 0).then(|| format!("stalls of {stall} ms")),
    ];
    all.into_iter().flatten()
}
