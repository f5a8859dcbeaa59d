//! The playbooks that are tuned: the shipped one with some values wrong, held to a league's ranges.

use anyhow::{Context, Result};
use setpiece_compiler::{Parameter, Sources, compile};
use setpiece_studies::VariedValue;

pub const PLANTED: usize = 20;
/// Cases in which only categories' values are wrong, so that the tuner can choose its own.
pub const CATEGORIES_ALONE: [usize; 3] = [0, 1, 13];
/// A designer does not know which values are wrong, so each case varies this many.
const VARIED: usize = 5;

/// Each figure is held near what the shipped playbook gives.
const LEAGUE: &str = r#"
[run]
minutes = 3
team_size = 5

[match]
goals = { min = 1.55, max = 2.05 }
shots = { min = 7.8, max = 9.3 }
passes = { min = 77, max = 84 }
pass_completion = { min = "79.5%", max = "83.5%" }
tackles_won = { min = 6.5, max = 8.2 }
fouls = { max = 0.7 }
turnovers = { min = 22.5, max = 25.2 }

[categories]
strike.uses = { min = 5.8, max = 7.6 }
dribble.uses = { min = 73, max = 86 }
challenge.uses = { min = 15.8, max = 19.5 }

[every_move]
share = { max = "25%" }
goal_share = { max = "40%" }

[exploit]
win_rate = { max = "60%" }
"#;

/// A key, a wrong value that breaks the league's ranges, and how far it may move.
const VALUES: [[&str; 3]; 10] = [
    ["signature.duration", "700ms", "100ms..1s"],
    ["challenge.cooldown", "500ms", "300ms..4s"],
    ["strike.duration", "1s", "200ms..1.5s"],
    ["dribble.cooldown", "3s", "100ms..4s"],
    ["Tackle.hitbox", "0.8", "0.5..4"],
    ["ball.gravity", "100", "15..160"],
    ["dribble.duration", "600ms", "100ms..800ms"],
    ["challenge.duration", "1.2s", "200ms..1.5s"],
    ["body.sprint_speed", "32", "22..36"],
    ["Pass.speed", "30", "25..100"],
];

/// Ranges that no values meet, what may move, and the metrics that the tuner must blame.
pub const IMPOSSIBLE: [(&str, &[&str], &[&str]); 3] = [
    (
        "match.goals.min = 4\nmatch.fouls.max = 2",
        &["keeper.cooldown=200ms..4s", "signature.duration=100ms..1s"],
        &["goals"],
    ),
    (
        "match.fouls.min = 0.7\nmatch.goals.max = 3\ncategories.challenge.uses.max = 14",
        &["challenge.duration=200ms..1.5s", "strike.duration=200ms..1.5s"],
        &["category_uses.challenge", "fouls"],
    ),
    ("match.pass_completion.min = 0.95\nmatch.goals.max = 3", &[], &["pass_completion"]),
];

pub struct Case {
    pub sources: Sources,
    pub varied: Vec<VariedValue>,
}

impl Case {
    pub fn new(expect: &str, varied: &[impl AsRef<str>]) -> Result<Self> {
        let mut sources = Sources::builtin();
        sources.add("expect.toml", expect);
        let varied = varied.iter().map(|it| it.as_ref().parse().map_err(anyhow::Error::msg));
        Ok(Self { sources, varied: varied.collect::<Result<_>>()? })
    }

    /// It has from one to four wrong values. Each value is the first in two cases.
    pub fn planted(number: usize) -> Result<Self> {
        let stride = if number < VALUES.len() { 1 } else { 3 };
        let values: Vec<_> =
            (0..VARIED).map(|at| VALUES[(number + at * stride) % VALUES.len()]).collect();
        let varied: Vec<_> =
            values.iter().map(|[key, _, range]| format!("{key}={range}")).collect();
        let mut case = Self::new(LEAGUE, &varied)?;
        for [key, wrong, _] in &values[..1 + number % 4] {
            let playbook = compile(&case.sources).playbook.context("a case does not compile")?;
            case.sources = Parameter::find(&playbook, key)?.set(&case.sources, wrong);
        }
        Ok(case)
    }
}
