//! `setpiece lab tune`: the smallest edit that makes play meet `expect.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use setpiece_compiler::{Sources, compile};
use setpiece_lab::{DEFAULT_MATCHES, MAX_MATCHES, SurveyShard, TuningResult};
use setpiece_reports::lab;
use setpiece_studies::{Tuner, VariedValue};

use super::playing::LabRunner;
use super::{RunFlags, input, read_shard};
use crate::source::{self, OpenedPlaybook};
use crate::{edited, output};

#[derive(clap::Args)]
#[command(mut_arg("all", |it| it.hide(true)))]
#[command(mut_arg("matches", |it| it.help(
    "Matches that confirm the values; the search plays shares of this [default: 1000]"
)))]
#[command(mut_arg("shard", |it| it.help(
    "Play only part I of N of the survey, counted from 1, and write it for --merge"
)))]
pub struct Args {
    /// A playbook's folder. Without --write it may also be GITREV:DIR or `builtin`
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// A value that may move, and how far, such as dribble.cooldown=200ms..1s. Give it again for
    /// another [default: the categories' values that bear on what is broken]
    #[arg(long, value_name = "KEY=FROM..TO", num_args = 1)]
    vary: Vec<VariedValue>,
    /// Put the values in the playbook's files, if they meet expect.toml
    #[arg(long, conflicts_with = "shard")]
    write: bool,
    /// Leave out the search for an exploit, for a quick look. Its limit is then not checked
    #[arg(long)]
    no_exploit: bool,
    /// Matches to spread over the ranges before narrowing down. --shard shares these out [default: 6%
    /// of --matches for each value, and at least 12%]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_MATCHES)))]
    survey: Option<u32>,
    /// Go on from every shard that the same command wrote with --shard
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let flags = &args.run;
    let outputs = [&flags.report.markdown, &flags.report.html, &flags.output];
    output::keep_apart([&args.dir].into_iter().chain(&args.merge), outputs.into_iter().flatten())?;
    if args.write {
        source::read_folder(&args.dir).context("--write needs a playbook's folder")?;
    }
    let opened = source::open(&args.dir)?;
    let input = input(&args.dir, &opened);
    let tuner = Tuner::new(&input, &args.vary)?;
    let conditions = flags.conditions(DEFAULT_MATCHES, opened.expectations());
    let tuning = tuner.tuning(conditions, args.survey, !args.no_exploit)?;
    let runner = LabRunner::new(flags.play.batch.threads(), &flags.cache);
    if let Some(part) = flags.shard {
        ensure!(
            !opened.expectations().ranges.is_empty(),
            "shards share out usual play, and `expect.toml` has no range for that"
        );
        let shard = runner.show(0, |_| None, |workers| Ok(tuning.shard(part, workers)?))?;
        return flags.write_shard(part, &shard.to_json());
    }
    let shards = args.merge.iter().map(|path| read_shard(path, SurveyShard::from_bytes));
    let shards = shards.collect::<Result<Vec<_>>>()?;
    let survey = (!shards.is_empty()).then(|| tuning.merge(&shards)).transpose();
    let survey = survey.context("cannot merge the shards into this run")?;
    let mut result = runner.show(0, |_| None, |workers| Ok(tuning.run(survey, workers)?))?;
    tuner.describe(&mut result)?;

    let (report, json) = (lab::tuning_report(&result), || lab::tuning_json(&result));
    flags.report.deliver(&report, json, &result.confirmation, Some(runner.workers()))?;
    if let Some(reason) = lab::tuning_failure(&result) {
        return Err(anyhow!("{}{reason}", if args.write { "nothing was written: " } else { "" }));
    }
    match (result.patch.is_empty(), args.write) {
        (true, _) => {}
        (false, true) => output::stderr(&write(&args.dir, &opened, &tuner, &result)?),
        (false, false) => output::note("add --write to make the edit; no match is played twice"),
    }
    Ok(())
}

/// Edits the files as they are now, since one may have been saved while the matches were played.
fn write(
    dir: &Path,
    opened: &OpenedPlaybook,
    tuner: &Tuner<'_>,
    result: &TuningResult,
) -> Result<String> {
    let now: Sources = source::read_folder(dir)?;
    let (edited, confirmed) = (tuner.edited(&now, &result.point)?, result.confirmation.study());
    let compiled = compile(&edited);
    let ranges = |it: &setpiece_playbook::expect::Expectations| {
        let ranges = it.ranges.iter().map(|range| (range.metric.clone(), range.min, range.max));
        (
            ranges.collect::<Vec<_>>(),
            it.exploit.as_ref().map(|it| it.max_win_rate),
            it.length,
            it.team_size,
        )
    };
    ensure!(
        compiled.playbook.is_some_and(|it| it.hash() == confirmed.playbooks[1].playbook.hash())
            && ranges(&compiled.expectations) == ranges(opened.expectations()),
        "nothing was written: the playbook was changed while it was being tuned; run this again"
    );
    edited::write(dir, &edited.changed_since(&now), true)
}
