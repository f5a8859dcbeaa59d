//! The study of `lab tune`: which values may move, and the edit to the source that a point stands for.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use setpiece_compiler::analysis::{TIMING, Written, WrittenUnit};
use setpiece_compiler::{Diagnostic, Parameter, Resolved, Sources, compile, diff};
use setpiece_lab::{Axis, AxisValue, MatchConditions, StudyExpectations, Tuning, TuningResult};
use setpiece_playbook::Printable;
use setpiece_playbook::settings::Unit;
use setpiece_source::compiled_quietly;

use crate::change::edit_lines;
use crate::grid::{BARE, Scale, round_values, spelt};
use crate::input::StudyInput;

/// The most values that can be named.
const MAX_VARIED: usize = 16;
/// The most category values that the tuner chooses among.
const MAX_CANDIDATES: usize = 64;
/// A value that the tuner chooses may be divided or multiplied by this.
const REACH: f64 = 4.0;
/// How far a cooldown of nothing may rise, in seconds.
const REACH_FROM_ZERO: f64 = 2.0;

/// A value that may move, and its ends as a file would have them.
#[derive(Clone, Debug)]
pub struct VariedValue {
    /// Such as `dribble.cooldown`.
    pub key: String,
    /// In either order.
    pub ends: [String; 2],
}

impl std::str::FromStr for VariedValue {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.rsplit_once('=').and_then(|(key, ends)| Some((key, ends.split_once("..")?)));
        let parts = parts.map(|(key, (from, to))| [key, from, to].map(|it| it.trim().to_owned()));
        // With three dots, the last could belong to the range or to the number.
        let is_clear =
            |it: &[String; 3]| it.iter().all(|it| !it.is_empty()) && !text.contains("...");
        let [key, from, to] = parts
            .filter(is_clear)
            .ok_or("write KEY=FROM..TO, such as dribble.cooldown=200ms..1s")?;
        Ok(Self { key, ends: [from, to] })
    }
}

/// The values of one playbook's source that a tuning may move.
pub struct Tuner<'a> {
    input: &'a StudyInput<'a>,
    sources: &'a Sources,
    parameters: Vec<Parameter>,
    axes: Vec<Axis>,
    chooses: bool,
}

impl<'a> Tuner<'a> {
    /// With nothing `varied`, it offers each category's timing, apart from what formulas give.
    pub fn new(input: &'a StudyInput<'a>, varied: &[VariedValue]) -> Result<Self> {
        let Some((sources, prefix)) = input.sources else {
            bail!(
                "tuning needs a playbook's folder: a binary has lost its formulas and its ranges"
            );
        };
        ensure!(varied.len() <= MAX_VARIED, "at most {MAX_VARIED} values can be varied at once");
        let (parameters, axes) = (Vec::new(), Vec::new());
        let mut tuner = Self { input, sources, parameters, axes, chooses: varied.is_empty() };
        for VariedValue { key, ends } in varied {
            let parameter = Parameter::find(input.playbook, key)?;
            let key = Printable(&parameter.name()).to_string();
            ensure!(
                tuner.axes.iter().all(|it| it.key != parameter.name()),
                "`{key}` is varied twice"
            );
            let end = |text: &str| {
                let playbook = compiled_quietly(&parameter.set(sources, text), prefix);
                let playbook =
                    playbook.with_context(|| format!("`{key}` cannot be {}", Printable(text)))?;
                parameter.read(&playbook).map(|it| it.0).context("the value cannot be read back")
            };
            let (from, to) = (end(&ends[0])?, end(&ends[1])?);
            ensure!(from != to, "both ends of `{key}` are the same value; give it a range");
            let has_values = tuner.add(parameter, [from.min(to), from.max(to)])?;
            ensure!(has_values, "the range of `{key}` has no other round value; widen it");
        }
        if tuner.chooses {
            tuner.add_categories()?;
        }
        Ok(tuner)
    }

    fn add_categories(&mut self) -> Result<()> {
        let playbook = self.input.playbook;
        let played: BTreeSet<_> = playbook.moves().iter().map(|it| it.listed_in.index()).collect();
        for (at, field) in played.into_iter().flat_map(|at| TIMING.map(|field| (at, field))) {
            let key = format!("{}.{field}", playbook.categories()[at].name);
            let parameter = Parameter::find(playbook, &key)?;
            let found = parameter.read(playbook).zip(parameter.range(playbook));
            let ((today, _), range) = found.context("the value cannot be read")?;
            if let Written::Number(_) = parameter.written(self.sources, range.unit)? {
                let ends =
                    [today / REACH, if today > 0.0 { today * REACH } else { REACH_FROM_ZERO }];
                self.add(parameter, ends.map(|end| end.clamp(range.min, range.max)))?;
            }
        }
        ensure!(
            !self.axes.is_empty(),
            "every category's timing is a formula; name values with --vary"
        );
        let count = self.axes.len();
        ensure!(
            count <= MAX_CANDIDATES,
            "the categories have {count} values, and the tuner chooses among at most \
             {MAX_CANDIDATES}; name some with --vary"
        );
        Ok(())
    }

    /// Adds an axis, unless the only round value between its `ends` is today's.
    fn add(&mut self, parameter: Parameter, ends: [f64; 2]) -> Result<bool> {
        let playbook = self.input.playbook;
        let found = parameter.read(playbook).zip(parameter.range(playbook));
        let ((today, _), range) = found.context("the value cannot be read")?;
        let unit = match parameter.written(self.sources, range.unit)? {
            Written::Number(unit) => unit,
            Written::Absent | Written::Formula(_) => {
                let time = if today < 1.0 { "ms" } else { "s" };
                [time, "Hz"]
                    .into_iter()
                    .find_map(|it| WrittenUnit::named(it, range.unit))
                    .filter(|_| matches!(range.unit, Unit::Time | Unit::Frequency))
            }
        };
        let unit = unit.unwrap_or(BARE);
        let mut values = round_values(ends, range.unit, &unit);
        values.retain(|it| (it.0 - today).abs() > 1e-5);
        if values.is_empty() {
            return Ok(false);
        }
        let at = values.partition_point(|it| it.0 < today);
        let ends = [usize::from(today < ends[0]), values.len() - usize::from(today > ends[1])];
        values.insert(at, (today, spelt(today, &unit)));
        let scale = Scale::new(values[0].0, values[values.len() - 1].0);
        let values = values.into_iter().map(|(number, text)| AxisValue {
            place: scale.place(number),
            number,
            text,
        });
        self.axes.push(Axis { key: parameter.name(), values: values.collect(), today: at, ends });
        self.parameters.push(parameter);
        Ok(true)
    }

    /// The tuning that the lab plays. A `survey` is a number of matches for that, and it `searches`
    /// for an exploit in its answer.
    pub fn tuning(
        &self,
        conditions: MatchConditions,
        survey_matches: Option<u32>,
        searches: bool,
    ) -> Result<Tuning<'_>> {
        let expectations = StudyExpectations::from(self.input.expectations);
        if let Some(size) = expectations.team_size.filter(|&it| it != conditions.team_size) {
            bail!(
                "`expect.toml` is for {size} v {size}, so other teams have nothing to be tuned to"
            );
        }
        ensure!(
            !expectations.ranges.is_empty() || searches && expectations.exploit.is_some(),
            "there is nothing to tune toward; say in `expect.toml` what play must look like, such as \
             `goals = {{ min = 2, max = 3 }}` under `[match]`"
        );
        let playbook_at = |point: &[usize]| {
            compile(&self.edited(self.sources, point).ok()?).playbook.map(Arc::new)
        };
        Ok(Tuning {
            today: self.input.labelled(),
            axes: self.axes.clone(),
            playbook_at: Box::new(playbook_at),
            chooses: self.chooses,
            expectations,
            conditions,
            survey_matches,
            searches,
        })
    }

    /// `sources` with the values of a point.
    pub fn edited(&self, sources: &Sources, point: &[usize]) -> Result<Sources> {
        let mut edited = sources.clone();
        for ((parameter, axis), &at) in self.parameters.iter().zip(&self.axes).zip(point) {
            if at != axis.today {
                edited.apply(&parameter.change(&edited, &axis.values[at].text)?)?;
            }
        }
        Ok(edited)
    }

    /// Gives a result the lines that its edit changes, and what follows from them.
    pub fn describe(&self, result: &mut TuningResult) -> Result<()> {
        let edited = self.edited(self.sources, &result.point)?;
        let prefix = self.input.sources.map_or("", |it| it.1);
        for (path, _) in edited.changed_since(self.sources) {
            let [old, new] = [self.sources, &edited].map(|it| it.decoded_text(path));
            let (old, new) = (old?, new?);
            let lines = similar::TextDiff::from_lines(&old[..], &new[..]);
            for hunk in lines.grouped_ops(0) {
                result.patch.push(format!("{prefix}{path}:{}", hunk[0].new_range().start + 1));
                let changes = hunk.iter().flat_map(|it| lines.iter_changes(it));
                result.patch.extend(
                    changes.map(|it| {
                        format!("{} {}", it.tag(), it.value().trim()).trim_end().to_owned()
                    }),
                );
            }
        }
        let (tuned, analysis) =
            setpiece_source::analysed(&edited, prefix, setpiece_source::Warnings::Hidden)?;
        // A warning's words have figures in them, which any edit may move.
        let known = compile(self.sources).diagnostics;
        let place = |it: &Diagnostic| (it.code, it.at.file.clone(), it.at.line);
        let known: BTreeSet<_> = known.iter().map(place).collect();
        let new =
            analysis.compilation().diagnostics.iter().filter(|it| !known.contains(&place(it)));
        result.warnings = new.map(|it| format!("{}: {}", it.code, it.message)).collect();
        result.effects =
            edit_lines(diff(&self.input.values, &Resolved::of(&tuned).with_origins(&analysis)));
        Ok(())
    }
}
