//! `setpiece explain`: one move's values, where each came from, and its frame data.

use std::path::PathBuf;

use anyhow::Result;

use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// The move's name, in any letter case
    #[arg(value_name = "MOVE")]
    name: String,
    /// A playbook's folder, a .pbk file, GITREV:DIR, or builtin
    #[arg(default_value = ".")]
    source: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    output::stdout(&source::open(&args.source)?.explain(&args.name)?)
}
