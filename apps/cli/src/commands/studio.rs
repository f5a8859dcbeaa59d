//! `setpiece studio`: a page in the browser to see, shape and rebalance moves.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_studio::{LabMeans, StudioServer};

use super::lab::CacheFlags;
use crate::flags::matches::cores;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port to listen on, on this machine only [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the link, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    cache: CacheFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let means = LabMeans { threads: cores(), cache: args.cache.open() };
    let server = StudioServer::bind(&args.dir, args.port.unwrap_or(0), means)?;
    output::stdout(&format!("{}\n", server.link()))?;
    output::stderr(
        "The studio is open at that link. Each edit is saved as you make it; Ctrl-C stops it.\n",
    );
    if !args.no_open
        && let Err(error) = open::that_detached(server.single_use_link())
    {
        output::note(&format!("no browser could be started, so open the link yourself: {error}"));
    }
    server.run()
}
