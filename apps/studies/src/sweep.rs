//! The study of `lab sweep`: how play follows one value.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use setpiece_compiler::Parameter;
use setpiece_lab::{
    LabelledPlaybook, MatchConditions, MetricList, Question, Study, is_compared,
    is_compared_for_each_move,
};
use setpiece_playbook::expect::{Figure, Metric, MoveFigure};
use setpiece_playbook::{Named, fold_case};
use setpiece_source::compiled_quietly;

use crate::input::StudyInput;

/// Compiles the source with `key` at each of `steps` values, evenly spaced between the `ends`.
/// There must be at least two steps. The report draws the `metrics` with these names.
pub fn sweep(
    input: &StudyInput<'_>,
    key: &str,
    ends: [&str; 2],
    steps: u8,
    metrics: &[String],
    conditions: MatchConditions,
) -> Result<Study> {
    let Some((sources, prefix)) = input.sources else {
        bail!(
            "a sweep needs a playbook's folder: a binary has lost the formulas that follow a value"
        );
    };
    let parameter = Parameter::find(input.playbook, key)?;
    let point = |playbook| {
        let (value, label) = parameter.read(&playbook).context("the value cannot be read back")?;
        anyhow::Ok(((value * 1e6).round() as i64, LabelledPlaybook::new(label, Arc::new(playbook))))
    };
    let with_value = |value: &str| {
        let playbook = compiled_quietly(&parameter.set(sources, value), prefix);
        point(playbook.with_context(|| format!("`{key}` cannot be {value}"))?)
    };
    let (from, to) = (with_value(ends[0])?.0, with_value(ends[1])?.0);
    ensure!(from != to, "`--from` and `--to` are the same value, so there is nothing to sweep");
    let mut points = vec![point(input.playbook.as_ref().clone())?];
    for step in 0..i64::from(steps) {
        let millionths = from.min(to) + (from - to).abs() * step / (i64::from(steps) - 1);
        points.push(with_value(&(millionths as f64 / 1e6).to_string())?);
    }
    let (millionths, playbooks): (_, Vec<_>) = points.into_iter().unzip();

    let known = MetricList::of([input.playbook.as_ref()]);
    let curves = metrics.iter().map(|name| find_metric(input, &known, name));
    let question =
        Question::Sweep { key: key.to_owned(), millionths, curves: curves.collect::<Result<_>>()? };
    Ok(Study {
        question,
        playbooks,
        conditions,
        edits: Vec::new(),
        searches: false,
        stops_early: false,
    })
}

/// The exact name of the metric that `name` means, in any case of letters.
fn find_metric(input: &StudyInput<'_>, known: &MetricList, name: &str) -> Result<String> {
    let mut names = known.all().iter().filter(|it| is_compared(it)).map(Metric::to_string);
    if let Some(found) = names.find(|it| fold_case(it) == fold_case(name)) {
        return Ok(found);
    }
    let of_moves = MoveFigure::ALL.iter().filter(|&&it| is_compared_for_each_move(it));
    if let Some((figure, move_name)) = name.split_once('.')
        && of_moves.clone().any(|it| it.name() == figure)
    {
        // If the move is misspelt, this error suggests its name.
        input.values.find(move_name)?;
    }
    let mut choices = vec![Figure::NAMES.join(", "), "category_uses.CATEGORY".to_owned()];
    choices.extend(of_moves.map(|figure| format!("{figure}.MOVE")));
    let last = choices.pop().unwrap_or_default();
    bail!("there is no metric `{name}` to draw; use {} or {last}", choices.join(", "))
}
