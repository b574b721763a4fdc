//! The command line: one file for each command.

use std::process::ExitCode;

use clap::Parser;

/// Can one walk from S to D in exactly T steps, entering no cell twice?
#[derive(Parser)]
#[command(name = "tempter", version)]
struct Arguments {}

/// Runs the command that the process's arguments name. For the `tempter` binary alone.
pub fn run() -> ExitCode {
    Arguments::parse();
    ExitCode::SUCCESS
}
