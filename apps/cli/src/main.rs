//! The `setpiece` command: its arguments and its exit status.

mod commands;
mod diagnostics;
mod output;
mod scaffold;
mod source;
mod squad;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    /// Start a playbook of your own from the shipped one
    New(commands::new::Args),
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
    /// Write a playbook's resolved values for other tools
    Export(commands::export::Args),
    /// Write the JSON Schemas that let an editor check and complete a playbook
    Schema(commands::schema::Args),
    /// Run a dedicated server
    Serve(commands::serve::Args),
    /// Fill a server's rooms with bots, and measure their traffic
    Bots(commands::bots::Args),
    /// Print the script that lets a shell complete these commands
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    // Wrong usage ends here, with status 2.
    let outcome = match Cli::parse().command {
        Command::Demo(args) => commands::demo::run(&args),
        Command::New(args) => commands::new::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Explain(args) => commands::explain::run(&args),
        Command::Diff(args) => match commands::diff::run(&args) {
            Ok(status) => return status,
            Err(error) => Err(error),
        },
        Command::Snapshot(args) => commands::snapshot::run(&args),
        Command::Completions(args) => commands::completions::run(&args),
        Command::Build(args) => commands::build::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Schema(args) => commands::schema::run(&args),
        Command::Serve(args) => commands::serve::run(&args),
        Command::Bots(args) => commands::bots::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}
