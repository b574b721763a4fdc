//! `tempter completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::exit::Stop;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  tempter completions bash > ~/.local/share/bash-completion/completions/tempter")]
pub(super) struct CompletionsArguments {
    /// The shell
    shell: Shell,
}

pub(super) fn run(arguments: &CompletionsArguments) -> Result<(), Stop> {
    // The generator panics if a write fails, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut super::CommandLine::command(),
        "tempter",
        &mut script,
    );
    io::stdout().write_all(&script).map_err(Stop::writing)
}
