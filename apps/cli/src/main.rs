//! The `setpiece` command: its arguments and its exit status.

mod commands;
mod diagnostics;
mod edited;
mod flags;
mod output;
mod progress;
mod reload;
mod scaffold;
mod sheet;
mod source;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a playbook, then have bots play a match from it over the network
    Demo(commands::demo::Args),
    /// Start a playbook of your own from the shipped one, a sheet, a Luau module or a parent
    New(commands::new::Args),
    /// See, shape and rebalance a playbook's moves in a browser
    Studio(commands::studio::Args),
    /// Report every problem in a playbook
    Check(commands::check::Args),
    /// Show a move's values, the line that each came from, and its frame data
    Explain(commands::explain::Args),
    /// Show what changed in meaning between two playbooks
    Diff(commands::diff::Args),
    /// Record every move's values and frame data in playbook.snap
    Snapshot(commands::snapshot::Args),
    /// Compile a playbook into the binary file that a server loads
    Build(commands::build::Args),
    /// Rebuild the binary file on each save, and show what the save changed
    Watch(commands::watch::Args),
    /// Write a playbook's resolved values for other tools
    Export(commands::export::Args),
    /// Apply an edited spreadsheet to a playbook
    Import(commands::import::Args),
    /// Give a move another name everywhere, and remember the one that it had
    Rename(commands::rename::Args),
    /// Write a playbook's tables and charts as one page for a browser
    Report(commands::report::Args),
    /// Write the JSON Schemas that let an editor check and complete a playbook
    Schema(commands::schema::Args),
    /// Be an editor's language server, with problems as you type, fixes, hints and completion
    Lsp(commands::lsp::Args),
    /// Play many matches between bots, and show what each move did
    Simulate(commands::simulate::Args),
    /// Show what a change does to play, from bots' matches on both playbooks
    Lab(Box<commands::lab::Args>),
    /// Show who wins a contested ball when two players' pings differ
    Duel(commands::duel::Args),
    /// Run a dedicated server
    Serve(commands::serve::Args),
    /// Look into a running server, moderate its players and grant purchases
    Admin(commands::admin::Args),
    /// Back up, move or restore a server's database
    Store(commands::store::Args),
    /// Fill a server's rooms with bots, and measure their traffic
    Bots(commands::bots::Args),
    /// Summarise a replay, write a page that plays it, or check an input log
    Replay(commands::replay::Args),
    /// Print the script that lets a shell complete these commands
    Completions(commands::completions::Args),
}

/// For the commands that take settings from the environment.
fn check_variables() -> anyhow::Result<()> {
    commands::serve::environment::check(&Cli::command())
}

fn main() -> ExitCode {
    // Wrong usage ends here, with status 2.
    let outcome = match Cli::parse().command {
        Command::Demo(args) => commands::demo::run(&args),
        Command::New(args) => commands::new::run(&args),
        Command::Studio(args) => commands::studio::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Explain(args) => commands::explain::run(&args),
        Command::Diff(args) => match commands::diff::run(&args) {
            Ok(status) => return status,
            Err(error) => Err(error),
        },
        Command::Snapshot(args) => commands::snapshot::run(&args),
        Command::Completions(args) => commands::completions::run(&args),
        Command::Build(args) => commands::build::run(&args),
        Command::Watch(args) => commands::watch::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Import(args) => commands::import::run(&args),
        Command::Rename(args) => commands::rename::run(&args),
        Command::Report(args) => commands::report::run(&args),
        Command::Schema(args) => commands::schema::run(&args),
        Command::Lsp(args) => commands::lsp::run(&args),
        Command::Simulate(args) => commands::simulate::run(&args),
        Command::Lab(args) => commands::lab::run(&args),
        Command::Duel(args) => commands::duel::run(&args),
        Command::Serve(args) => check_variables().and_then(|()| commands::serve::run(&args)),
        Command::Admin(args) => check_variables().and_then(|()| commands::admin::run(&args)),
        Command::Store(args) => check_variables().and_then(|()| commands::store::run(&args)),
        Command::Bots(args) => commands::bots::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}
