//! `setpiece simulate`: many matches between bots, with no network, and what happened in them.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use setpiece_lab::{Batch, Sides};
use setpiece_replay::{MatchRecorder, ReplayHeader};
use setpiece_reports::simulate;
use setpiece_sim::Setup;

use crate::flags::matches::PlayFlags;
use crate::progress::BatchProgress;
use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin`
    #[arg(default_value = ".")]
    source: PathBuf,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    #[command(flatten)]
    play: PlayFlags,
    /// Also write the first match to this replay file
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    record: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.source], &args.record)?;
    let (size, length) = args.play.size_and_length(&Default::default());
    let mut setup = Setup::even(size);
    (setup.seed, setup.length) = (args.play.batch.seed, length);
    let batch =
        Batch { playbook: source::load(&args.source)?.into(), setup, matches: args.matches };
    if let Some(path) = &args.record {
        let game = batch.game(0)?;
        let mut recorder = MatchRecorder::new(&ReplayHeader::new(&game));
        setpiece_lab::play(&game, Sides::usual(&game).squad(&game), |state, events| {
            recorder.record(&game, state, events)
        });
        output::write_file(path, &recorder.finish())?;
    }

    let (progress, started) = (BatchProgress::new(args.matches.into()), Instant::now());
    let totals = batch.run(args.play.batch.threads(), || progress.advance())?;
    drop(progress);
    if args.json {
        return output::stdout(&simulate::json(&batch.playbook, &totals));
    }
    let minutes = length.seconds() / 60.0;
    let matches = if args.matches == 1 { "match" } else { "matches" };
    output::stderr(&format!(
        "Played {} {matches} of {size} v {size}, {minutes} min each, in {:.1?}\n\n",
        args.matches,
        started.elapsed()
    ));
    output::stdout(&simulate::text(&batch.playbook, &totals))
}
