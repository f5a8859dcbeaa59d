//! An outcome for a script.

use serde_json::{Value, json};
use setpiece_lab::{Book, Change, Check, Evidence, Outcome, Question, Subject, Verdict, Worth};
use setpiece_playbook::Ticks;

pub fn json(outcome: &Outcome) -> Value {
    let (study, comparisons) = (outcome.study(), outcome.comparisons());
    let hash = |book: &Book| book.playbook.hash().to_string();
    let metrics = |at: usize| comparisons[at].changes.iter().map(metric).collect::<Value>();
    let own = match &study.question {
        Question::Change { new_seed, gate } => {
            let (checks, is_held) = (outcome.checks(), gate.is_for(study.conditions.team_size));
            json!({
                "new_seed": new_seed,
                "new_playbook_hash": hash(&study.books[1]),
                "passed": is_held.then(|| !checks.iter().any(|check| check.standing.fails())),
                "loosened": gate.loosened,
                "metrics": metrics(0),
                "expectations": checks.iter().map(expectation).collect::<Value>(),
            })
        }
        Question::Sweep { key, millionths, .. } => {
            let value = |at: usize| millionths[at] as f64 / 1e6;
            let points = study.books.iter().enumerate().skip(1).map(|(at, book)| {
                json!({ "value": value(at), "playbook_hash": hash(book), "metrics": metrics(at - 1) })
            });
            let across = outcome.across();
            json!({
                "key": key,
                "value": value(0),
                "points": points.collect::<Value>(),
                "across": across.iter().flat_map(|it| &it.changes).map(metric).collect::<Value>(),
            })
        }
        Question::Worth(_) => {
            json!({ "worth": outcome.worths().iter().map(worth).collect::<Value>() })
        }
    };
    let mut document = json!({
        "note": super::CAVEAT,
        "matches": outcome.matches(),
        "team_size": study.conditions.team_size,
        "minutes": Ticks(study.conditions.ticks).seconds() / 60.0,
        "seed": study.conditions.seed,
        "playbook_hash": hash(&study.books[0]),
    });
    if let (Value::Object(document), Value::Object(own)) = (&mut document, own) {
        document.extend(own);
    }
    document
}

fn metric(change: &Change) -> Value {
    json!({
        "name": change.metric.to_string(),
        "old": change.old.value,
        "new": change.new.value,
        "difference": change.difference.value,
        "low": change.difference.low,
        "high": change.difference.high,
        "significant": change.is_clear(),
        "matches_needed": if let Evidence::Lead { matches } = change.evidence { Some(matches) } else { None },
        "new_low": change.new.low,
        "new_high": change.new.high,
    })
}

fn expectation(check: &Check<'_>) -> Value {
    let [min, max] = check.limit.ends();
    json!({
        "name": check.limit.metric,
        "line": check.limit.line,
        "min": min,
        "max": max,
        "value": check.found.map(|it| it.value),
        "low": check.found.map(|it| it.low),
        "high": check.found.map(|it| it.high),
        "passed": !check.standing.fails(),
    })
}

fn worth(worth: &Worth<'_>) -> Value {
    let (kind, name) = match worth.subject {
        Subject::Move(name) => ("move", name),
        Subject::Category(name) => ("category", name),
    };
    json!({
        "name": name,
        "kind": kind,
        "uses": worth.uses,
        "win_rate": 0.5 + worth.change.value,
        "difference": worth.change.value,
        "low": worth.change.low,
        "high": worth.change.high,
        "significant": worth.change.excludes_zero(),
        "goal_difference": worth.goal_difference,
        "verdict": super::worth::verdict(worth.verdict),
        "matches_needed": if let Verdict::Unclear { matches } = worth.verdict { Some(matches) } else { None },
    })
}
