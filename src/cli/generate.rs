//! `tempter generate`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;

use super::exit::Stop;
use crate::contest::{Generator, Size};

/// Write a test that catches wrong and slow solutions
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  tempter generate --seed 1 --count 100 > 1.in")]
pub(super) struct Arguments {
    /// The same seed gives the same test on any machine
    #[arg(long, value_name = "N")]
    seed: u64,
    /// How many cases
    #[arg(long, value_name = "N")]
    count: NonZeroUsize,
    /// The most rows and columns that a maze may have
    #[arg(long, value_name = "ROWSxCOLUMNS", default_value = "6x6")]
    size: Size,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Stop> {
    write_test(arguments, BufWriter::new(io::stdout().lock())).map_err(Stop::writing)
}

fn write_test(arguments: &Arguments, mut out: impl Write) -> io::Result<()> {
    for case in Generator::new(arguments.seed, arguments.size).take(arguments.count.get()) {
        let maze = case.maze();
        write!(out, "{} {} {}\n{maze}", maze.rows(), maze.columns(), case.steps())?;
    }
    writeln!(out, "0 0 0")?;
    out.flush()
}
