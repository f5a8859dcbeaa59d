//! Checks that the bots play believable football with the shipped playbook, over many whole matches.
//!
//! The seeds are fixed, so a run either always passes or always fails.

use std::io::Write;
use std::num::NonZero;
use std::process::ExitCode;

use setpiece_bots::{Style, Tendency};
use setpiece_compiler::{Parameter, Sources, compile};
use setpiece_lab::{Batch, Contest, MatchTotals, Search, Sides, TacticTrial, average_style};
use setpiece_playbook::{Action, Category, Draft, Kind, MoveDraft, Named, Playbook, Ticks};
use setpiece_sim::{Event, Setup};

const MATCHES: u32 = 200;
/// The bots were not tuned on this seed or those after it.
const SEED: u64 = 5000;
/// 25 metres, in studs.
const LONG_RANGE: f32 = 25.0 / 0.28;
/// Standard errors that chance exceeds one time in a thousand, in either direction.
const CHANCE: f64 = 3.29;
/// A celebration, then a restart that nobody takes, and five seconds more, in ticks.
const STALL: u32 = (2 + 10 + 5) * 60;

struct Findings(bool);

impl Findings {
    fn check(&mut self, holds: bool, what: &str, found: impl std::fmt::Display) {
        self.0 &= holds;
        let _ = writeln!(
            std::io::stdout(),
            "{} {what}: {found}",
            if holds { "  ok  " } else { "FAILED" }
        );
    }
}

/// The shipped playbook, with each move changed.
fn shipped(change: impl Fn(&mut MoveDraft), extra: Option<MoveDraft>) -> Playbook {
    let playbook = compile(&Sources::builtin()).playbook.expect("the shipped playbook compiles");
    let mut draft = Draft::of(&playbook);
    draft.moves.iter_mut().for_each(change);
    draft.moves.extend(extra);
    draft.build().expect("the changed playbook is valid")
}

fn threads() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

fn batch(playbook: &Playbook, team_size: u8) -> Batch {
    let mut setup = Setup::even(team_size);
    setup.seed = SEED;
    Batch { playbook: playbook.clone().into(), setup, matches: MATCHES }
}

/// The totals of each tenth of a run. Their spread measures its noise.
fn play(playbook: &Playbook, team_size: u8, matches: u32) -> Vec<MatchTotals> {
    let tenth = |n| {
        let mut batch = Batch { matches: matches / 10, ..batch(playbook, team_size) };
        batch.setup.seed += n;
        batch.run(threads(), || {}).expect("the batch plays")
    };
    (0..10).map(tenth).collect()
}

fn sum(parts: &[MatchTotals]) -> MatchTotals {
    parts.iter().cloned().fold(MatchTotals::default(), |sum, part| sum + part)
}

type Statistic = (&'static str, fn(&MatchTotals) -> f64);

fn per_match(count: u64, totals: &MatchTotals) -> f64 {
    count as f64 / totals.matches as f64
}

const GOALS: Statistic = ("goals a match", |it| per_match(it.both().goals, it));
const COMPLETED: Statistic = ("% of passes completed", |it| {
    100.0 * it.both().passes_completed as f64 / it.both().passes as f64
});
const INCIDENTS: [Statistic; 4] = [
    ("fouls a match", |it| per_match(it.both().fouls, it)),
    ("offsides a match", |it| per_match(it.both().offsides, it)),
    ("corners a match", |it| per_match(it.both().corners, it)),
    ("saves a match", |it| per_match(it.both().saves, it)),
];

fn believable(findings: &mut Findings, playbook: &Playbook, totals: &MatchTotals) {
    for ((name, of), range) in [(GOALS, 2.0..=8.0), (COMPLETED, 60.0..=90.0)] {
        findings.check(
            range.contains(&of(totals)),
            name,
            format!("{:.2} (wanted {range:?})", of(totals)),
        );
    }
    INCIDENTS.iter().for_each(|(name, of)| {
        findings.check(of(totals) > 0.0, name, format!("{:.2}", of(totals)))
    });

    let used: Vec<_> = playbook
        .moves()
        .iter()
        .zip(&totals.moves)
        .filter(|each| each.1.uses > 0)
        .map(|each| each.0.kind())
        .collect();
    let kinds = Kind::ALL.iter().filter(|kind| used.contains(kind)).count();
    findings.check(kinds == Kind::ALL.len(), "kinds used", kinds);
    findings.check(
        used.len() * 10 >= totals.moves.len() * 9,
        "moves used",
        format!("{} of {}", used.len(), totals.moves.len()),
    );

    let [home, away] = totals.teams.map(|team| team.wins as f64);
    findings.check(
        (home - away).abs() < CHANCE * (home + away).sqrt(),
        "wins",
        format!("{home} home, {away} away"),
    );
    findings.check(
        totals.longest_lull.0 < STALL,
        "longest time with no touch",
        format!("{:.1} s", totals.longest_lull.seconds()),
    );
}

/// The figures that are held to those of real football, at 11 v 11.
fn realistic(findings: &mut Findings, playbook: &Playbook, totals: &MatchTotals) {
    let (both, batch) = (totals.both(), batch(playbook, 11));
    let game = |number| batch.game(number).expect("11 v 11 is allowed");
    let (sides, mut shots, mut long_shots) = (Sides::usual(&game(0)), 0, 0);
    for game in (0..MATCHES / 2).map(game) {
        setpiece_lab::play(&game, sides.squad(&game), |state, events| {
            for event in events {
                let Event::Shot { by, .. } = event else { continue };
                let goal = game.pitch().goal_of(game.place(by.player).team.other());
                shots += 1;
                long_shots += u64::from(state[by.player].body.position.distance(goal) > LONG_RANGE);
            }
        });
    }
    for (name, part, whole, range) in [
        ("% of shots on target", both.shots_on_target, both.shots, 35.0..=60.0),
        ("% of shots scored", both.goals, both.shots, 10.0..=22.0),
        ("% of shots from beyond 25 m", long_shots, shots, 3.0..=100.0),
        ("% of passes completed", both.passes_completed, both.passes, 72.0..=88.0),
    ] {
        let found = 100.0 * part as f64 / whole as f64;
        findings.check(range.contains(&found), name, format!("{found:.1} (wanted {range:?})"));
    }
    let penalties = per_match(both.penalties, totals);
    findings.check(penalties > 0.0, "penalties a match", format!("{penalties:.2}"));

    let contest = Contest::new(batch).expect("11 v 11 is allowed");
    let mut selfish = average_style(&contest.opponents);
    selfish[Tendency::Passing] = -1e6;
    let won = wins(&contest, &selfish, MATCHES / 2);
    findings.check(won < 40.0, "% won by a team that passes only at restarts", format!("{won:.1}"));
}

fn wins(contest: &Contest, style: &Style, matches: u32) -> f64 {
    let trial = TacticTrial::play(contest, style, 0..matches, threads().into());
    100.0 * trial.expect("the trial plays").win_rate().value
}

/// The control for the search: from a timid style, it must find out how to beat that style.
fn timid_play_is_beaten(findings: &mut Findings, playbook: &Playbook) {
    let mut timid = Style::untrained();
    for (tendency, value) in [
        (Tendency::Challenges, 0.44),
        (Tendency::StandOff, 7.0),
        (Tendency::Cover, 0.0),
        (Tendency::Passing, 30.0),
        (Tendency::PassCaution, 100.0),
        (Tendency::ShotRange, 1.2),
        (Tendency::ShotWidth, 0.75),
        (Tendency::ShotHeight, 0.42),
        (Tendency::AttackDepth, -0.32),
        (Tendency::AttackHeight, 0.55),
        (Tendency::Runs, 0.3),
        (Tendency::DefenceHeight, 0.08),
        (Tendency::KeeperDepth, 4.0),
        (Tendency::KeeperRush, 0.4),
    ] {
        timid[tendency] = value;
    }
    // One search's result strays by about four points.
    const SEARCHES: u32 = 4;
    let searched = |number: u32| {
        let mut batch = batch(playbook, 5);
        (batch.setup.length, batch.setup.seed) = (Ticks(3 * 3600), SEED + u64::from(number));
        let mut contest = Contest::new(batch).expect("5 v 5 is allowed");
        contest.opponents = vec![timid.clone()];
        let search =
            Search { contest: &contest, start: &timid, suspects: Some(&[]), matches: 2400 };
        let tactic = search.run(threads().into()).expect("the search plays");
        wins(&contest, &tactic.apply(&timid, playbook), 600)
    };
    let won = (0..SEARCHES).map(searched).sum::<f64>() / f64::from(SEARCHES);
    findings.check(won >= 80.0, "% won by a search against timid play", format!("{won:.1}"));
}

/// How many standard errors apart a figure is in two runs.
fn distance(of: fn(&MatchTotals) -> f64, runs: [&[MatchTotals]; 2]) -> f64 {
    let [(a, a_variance), (b, b_variance)] = runs.map(|parts| {
        let (count, mean) =
            (parts.len() as f64, parts.iter().map(of).sum::<f64>() / parts.len() as f64);
        (
            mean,
            parts.iter().map(|part| (of(part) - mean).powi(2)).sum::<f64>() / (count - 1.0) / count,
        )
    });
    (a - b).abs() / (a_variance + b_variance).sqrt()
}

fn main() -> ExitCode {
    /// Student's t that chance exceeds one time in a thousand, for two runs of ten parts.
    const NOISE: f64 = 3.92;
    let (mut findings, playbook) = (Findings(true), shipped(|_| {}, None));
    // Spelt backward, the moves sort into another order and so get other ids.
    let renamed = shipped(|each| each.name = each.name.chars().rev().collect(), None);
    let mut five = Vec::new();
    for team_size in [11, 5] {
        let _ = writeln!(
            std::io::stdout(),
            "{MATCHES} ten-minute matches of {team_size} v {team_size}"
        );
        five = play(&playbook, team_size, MATCHES);
        believable(&mut findings, &playbook, &sum(&five));
        if team_size == 11 {
            realistic(&mut findings, &playbook, &sum(&five));
        }
        let again = play(&renamed, team_size, MATCHES);
        for (name, of) in [GOALS, COMPLETED].into_iter().chain(INCIDENTS) {
            let apart = distance(of, [&five, &again]);
            findings.check(
                apart < NOISE,
                &format!("renamed, {name}"),
                format!("{:.2}, {apart:.1} standard errors off", of(&sum(&again))),
            );
        }
    }

    timid_play_is_beaten(&mut findings, &playbook);

    let _ = writeln!(
        std::io::stdout(),
        "5 v 5 with a new shot that is faster and truer than any other"
    );
    let mut cannon = MoveDraft::new("New", "Shoot", Kind::Shot, Category::Signature);
    if let Action::Shot(shot) = &mut cannon.action {
        (shot.speed, shot.charge, shot.spread) = (170.0, 0.0, 0.5);
    }
    let better = shipped(|_| {}, Some(cannon));
    let run = play(&better, 5, MATCHES / 4);
    let shots =
        better.moves().iter().zip(sum(&run).moves).filter(|each| each.0.kind() == Kind::Shot);
    let (favourite, did) = shots.max_by_key(|each| each.1.uses).expect("the playbook has shots");
    findings.check(
        favourite.name == "New",
        "most used shot",
        format!("{}, {:.1} a match", favourite.name, per_match(did.uses, &sum(&run))),
    );
    // The control for the renaming: a real change does stand out from the noise.
    let width = Parameter::find(&playbook, "pitch.goal_width").expect("it is a rule");
    let wide = compile(&width.set(&Sources::builtin(), "40")).playbook.expect("it compiles");
    let run = play(&wide, 5, MATCHES / 2);
    let apart = distance(GOALS.1, [&five, &run]);
    findings.check(
        apart > NOISE,
        "with wider goals, goals a match",
        format!("{:.2}, {apart:.1} standard errors off", GOALS.1(&sum(&run))),
    );
    if findings.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
