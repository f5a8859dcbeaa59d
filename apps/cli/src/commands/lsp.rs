//! `setpiece lsp`: the language server, which an editor starts.

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// Does nothing: many editors pass it to ask for standard input and output
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: &Args) -> Result<()> {
    ensure!(
        !stdin().is_terminal(),
        "this is for an editor to start; `setpiece check` shows the same problems"
    );
    setpiece_lsp::serve()
}
