//! `setpiece lab`: what a change does to play, what beats usual play, what a move is worth, how
//! play follows a value, and which values meet its expectations.

mod playing;
mod tune;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use setpiece_lab::{
    DEFAULT_MATCHES, DEFAULT_MATCHES_EACH, DEFAULT_SCENARIO_TRIALS, MAX_MATCHES, MAX_SHARD_BYTES,
    MAX_SWEEP_STEPS, MatchConditions, Shard, ShardError, ShardIndex, Study, StudyResult, Workers,
};
use setpiece_playbook::expect::Expectations;
use setpiece_playbook::{Printable, Ticks};
use setpiece_reports::lab::LabReport;
use setpiece_reports::{lab, pages};
use setpiece_studies::{self as studies, StudyInput};

pub use self::playing::CacheFlags;
use self::playing::LabRunner;
use crate::flags::matches::{BatchFlags, PlayFlags, cores};
use crate::output;
use crate::source::{self, OpenedPlaybook};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<LabCommand>,
    /// The playbook before: a folder, a .pbk file, GITREV:DIR (such as main:club), or builtin
    #[arg(required = true)]
    old: Option<PathBuf>,
    /// The playbook after, in any of the same forms. The run is held to its expect.toml, or
    /// to OLD's if this is a .pbk
    #[arg(required = true)]
    new: Option<PathBuf>,
    /// Play NEW from another seed. With one playbook on both sides, this shows what chance does
    #[arg(long, value_name = "N")]
    new_seed: Option<u64>,
    /// Leave out the search for an exploit, for a quick look. Its limit is then not checked
    #[arg(long)]
    no_exploit: bool,
    /// As --matches, but usual play stops as soon as its verdict is sure [default: 1000]
    #[arg(long, value_name = "N", conflicts_with = "matches")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_MATCHES)))]
    max_matches: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
}

#[derive(clap::Subcommand)]
enum LabCommand {
    /// Search for the tactic that best beats usual play, and hold it to expect.toml
    Exploit {
        /// A playbook folder, a .pbk file, GITREV:DIR or `builtin`
        #[arg(default_value = ".")]
        source: PathBuf,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Play short contested situations on two playbooks, and show which outcomes moved
    Scenarios(ScenarioArgs),
    /// Deny a move or a category to one team, and show what that does to its win rate
    Worth {
        /// A playbook folder, a .pbk file, GITREV:DIR or `builtin`
        #[arg(default_value = ".")]
        source: PathBuf,
        /// A move to deny. Give it again for another [default: every move and category in turn]
        #[arg(long = "move", value_name = "NAME")]
        moves: Vec<String>,
        /// A category to deny. Give it again for another
        #[arg(long = "category", value_name = "NAME")]
        categories: Vec<String>,
        /// Keep both teams to usual play, for a quick look
        #[arg(long)]
        no_adapt: bool,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Play one value at steps over a range, and show how play follows it
    Sweep {
        /// The value, such as dribble.cooldown, ball.gravity or Tackle.hitbox
        key: String,
        /// A playbook folder, GITREV:DIR or `builtin`
        #[arg(default_value = ".")]
        source: PathBuf,
        /// The first value, as its file would have it, such as 200ms
        #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
        from: String,
        /// The last value
        #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
        to: String,
        /// How many values, with both ends
        #[arg(long, value_name = "N", default_value_t = 7)]
        #[arg(value_parser = clap::value_parser!(u8).range(2..=MAX_SWEEP_STEPS as i64))]
        steps: u8,
        /// A metric to draw, such as goals or uses.Rainbow [default: goals, and what moves most]
        #[arg(long = "metric", value_name = "NAME")]
        metrics: Vec<String>,
        #[command(flatten)]
        run: RunFlags,
    },
    /// Find the smallest edit that makes play meet expect.toml
    Tune(tune::Args),
    /// Join every shard of a run, and report as the whole run would have
    Merge {
        /// The files that --shard wrote, in any order
        #[arg(required = true)]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        report: ReportFlags,
        #[command(flatten)]
        cache: CacheFlags,
    },
}

#[derive(clap::Args)]
struct ScenarioArgs {
    /// The playbook before: a folder, a .pbk file, GITREV:DIR (such as main:club), or builtin
    old: PathBuf,
    /// The playbook after, in any of the same forms
    new: PathBuf,
    /// How often each scenario is played on each playbook
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SCENARIO_TRIALS)]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_MATCHES)))]
    trials: u32,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    cache: CacheFlags,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct RunFlags {
    /// Matches for each playbook, move or value. A search for an exploit plays three times as many
    /// [default: 1000; 400 for worth and sweep]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_MATCHES)))]
    matches: Option<u32>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    cache: CacheFlags,
    #[command(flatten)]
    report: ReportFlags,
    /// Play only part I of N, counted from 1, and write it for `lab merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["markdown", "html", "all"])]
    shard: Option<ShardIndex>,
    /// The file to write the shard to [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "shard", value_parser = super::output_file())]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct ReportFlags {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also print the tables of every move and scenario
    #[arg(long)]
    all: bool,
    /// Also write the report for a pull request
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    markdown: Option<PathBuf>,
    /// Also write one page with plots, shot maps and replays, that needs no network
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    html: Option<PathBuf>,
}

impl RunFlags {
    fn conditions(&self, matches: u32, expectations: &Expectations) -> MatchConditions {
        let (team_size, Ticks(ticks)) = self.play.size_and_length(expectations);
        MatchConditions {
            matches: self.matches.unwrap_or(matches),
            team_size,
            ticks,
            seed: self.play.batch.seed,
        }
    }

    /// For `worth` and `sweep`, which check no expectations.
    fn ungated(&self) -> MatchConditions {
        self.conditions(DEFAULT_MATCHES_EACH, &Expectations::default())
    }

    fn write_shard(&self, part: ShardIndex, text: &str) -> Result<()> {
        let Some(path) = &self.output else { return output::stdout(text) };
        output::write_file(path, text.as_bytes())?;
        output::stdout(&format!("Wrote {}: shard {part}\n", Printable(&path.to_string_lossy())))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (inputs, report, shard): (Vec<_>, _, _) = match &args.command {
        None => (args.old.iter().chain(&args.new).collect(), &args.run.report, &args.run.output),
        Some(LabCommand::Merge { shards, report, .. }) => (shards.iter().collect(), report, &None),
        Some(LabCommand::Scenarios(args)) => return scenarios(args),
        Some(LabCommand::Tune(args)) => return tune::run(args),
        Some(
            LabCommand::Exploit { source, run }
            | LabCommand::Worth { source, run, .. }
            | LabCommand::Sweep { source, run, .. },
        ) => (vec![source], &run.report, &run.output),
    };
    output::keep_apart(inputs, [&report.markdown, &report.html, shard].into_iter().flatten())?;
    let (study, flags) = match (&args.command, &args.old, &args.new) {
        (Some(LabCommand::Merge { shards, report, cache }), ..) => {
            return merge(shards, report, cache);
        }
        (Some(LabCommand::Exploit { source, run }), ..) => {
            let opened = source::open(source)?;
            let conditions = run.conditions(DEFAULT_MATCHES, opened.expectations());
            (studies::exploit(&input(source, &opened), conditions), run)
        }
        (Some(LabCommand::Worth { source, moves, categories, no_adapt, run }), ..) => {
            let opened = source::open(source)?;
            let input = input(source, &opened);
            (studies::worth(&input, moves, categories, !no_adapt, run.ungated())?, run)
        }
        (Some(LabCommand::Sweep { key, source, from, to, steps, metrics, run }), ..) => {
            let opened = source::open(source)?;
            let input = input(source, &opened);
            (studies::sweep(&input, key, [from, to], *steps, metrics, run.ungated())?, run)
        }
        (None, Some(old), Some(new)) => {
            let opened = [source::open(old)?, source::open(new)?];
            if opened.iter().all(|it| it.sources().is_none()) {
                output::note("binary playbooks have no `expect.toml`, so nothing gates this run");
            }
            let (old, new) = (input(old, &opened[0]), input(new, &opened[1]));
            let matches = args.max_matches.unwrap_or(DEFAULT_MATCHES);
            let conditions = |expectations: &_| args.run.conditions(matches, expectations);
            let study = studies::change(&old, &new, args.new_seed, !args.no_exploit, conditions);
            (Study { stops_early: args.run.matches.is_none(), ..study }, &args.run)
        }
        _ => bail!("name the playbook before and the playbook after"),
    };
    play(study, flags)
}

fn input<'a>(path: &'a Path, opened: &'a OpenedPlaybook) -> StudyInput<'a> {
    StudyInput {
        path,
        playbook: opened.playbook(),
        values: opened.values(),
        sources: opened.sources(),
        expectations: opened.expectations(),
    }
}

fn scenarios(args: &ScenarioArgs) -> Result<()> {
    let opened = [source::open(&args.old)?, source::open(&args.new)?];
    let (old, new) = (input(&args.old, &opened[0]), input(&args.new, &opened[1]));
    let study = studies::scenarios(&old, &new, args.trials, args.batch.seed);
    let results = study.run(LabRunner::new(args.batch.threads(), &args.cache).workers())?;
    output::stdout(&match args.json {
        true => lab::scenario_json(&study, &results),
        false => lab::scenario_report(&study, &results).terminal(true, output::width()),
    })
}

fn play(study: Study, flags: &RunFlags) -> Result<()> {
    let runner = LabRunner::new(flags.play.batch.threads(), &flags.cache);
    let size = study.size(flags.shard.unwrap_or(ShardIndex::WHOLE));
    let Some(part) = flags.shard else {
        let opening = |scenarios: &[_]| {
            (!flags.report.json).then(|| lab::opening(&study, scenarios, output::width()))
        };
        let result = runner.show(size, opening, |workers| Ok(study.clone().run(workers)?))?;
        return report(&result, &flags.report, Some(runner.workers()));
    };
    let shard = runner.show(size, |_| None, |workers| Ok(Shard::play(study, part, workers)?))?;
    flags.write_shard(part, &shard.to_json())
}

fn merge(paths: &[PathBuf], flags: &ReportFlags, cache: &CacheFlags) -> Result<()> {
    let mut merged = read_shard(&paths[0], Shard::from_bytes)?;
    for path in &paths[1..] {
        let both = || format!("cannot merge `{}` with `{}`", path.display(), paths[0].display());
        merged.merge(&read_shard(path, Shard::from_bytes)?).with_context(both)?;
    }
    let can_replay = flags.html.is_none() || merged.is_of_this_build();
    let result = merged.finish().context("cannot merge")?;
    if !can_replay {
        output::note("another build of Setpiece played these shards, so the page has no replays");
    }
    if !flags.json && result.study().scenario_trials() > 0 {
        output::stdout(&lab::opening(result.study(), &result.scenarios(), output::width()))?;
    }
    let runner = (can_replay && flags.html.is_some()).then(|| LabRunner::new(cores(), cache));
    report(&result, flags, runner.as_ref().map(LabRunner::workers))
}

fn read_shard<S>(path: &Path, decode: fn(&[u8]) -> Result<S, ShardError>) -> Result<S> {
    let mut bytes = Vec::new();
    let context = || format!("cannot read `{}`", path.display());
    // One byte past the limit is enough for the decoder to report that the file is too large.
    let file = File::open(path).with_context(context)?;
    file.take(MAX_SHARD_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(context)?;
    decode(&bytes).with_context(context)
}

fn report(result: &StudyResult, flags: &ReportFlags, workers: Option<Workers<'_>>) -> Result<()> {
    flags.deliver(&lab::report(result), || lab::json(result), result, workers)?;
    lab::failure(result).map_or(Ok(()), |reason| Err(anyhow!(reason)))
}

impl ReportFlags {
    /// Prints a report and writes its files. With no `workers` to play them on, the page goes without
    /// the replays of `result`.
    fn deliver(
        &self,
        report: &LabReport,
        json: impl FnOnce() -> String,
        result: &StudyResult,
        workers: Option<Workers<'_>>,
    ) -> Result<()> {
        // Printed first, so that the results are not lost if a file cannot be written.
        output::stdout(&if self.json {
            json()
        } else {
            report.terminal(self.all, output::width())
        })?;
        let write = |path: &PathBuf, text: String| {
            output::write_file(path, text.as_bytes())?;
            output::stderr(&format!("Wrote {}\n", Printable(&path.to_string_lossy())));
            anyhow::Ok(())
        };
        if let Some(path) = &self.markdown {
            write(path, report.markdown())?;
        }
        if let Some(path) = &self.html {
            write(path, pages::lab::render(report, result, workers)?)?;
        }
        Ok(())
    }
}
