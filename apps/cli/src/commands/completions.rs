//! `setpiece completions`: the script that lets a shell complete commands and flags.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // Through a buffer, because the generator panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "setpiece", &mut script);
    output::stdout(&String::from_utf8_lossy(&script))
}
