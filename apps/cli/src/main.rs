//! The `setpiece` command: its arguments and its exit status.

mod commands;
mod diagnostics;
mod output;
mod source;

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
    /// Start a playbook of your own from the shipped one
    New(commands::new::Args),
    /// Report every problem in a playbook
    Check(commands::check::Args),
    /// Compile a playbook into the binary file that a server loads
    Build(commands::build::Args),
    /// Write a playbook's resolved values for other tools
    Export(commands::export::Args),
    /// Write the JSON Schemas that let an editor check and complete a playbook
    Schema(commands::schema::Args),
}

fn main() -> ExitCode {
    // Wrong usage ends here, with status 2.
    let outcome = match Cli::parse().command {
        Command::New(args) => commands::new::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Build(args) => commands::build::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Schema(args) => commands::schema::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}
