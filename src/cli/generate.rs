//! `tempter generate`.

use std::io::{self, BufWriter};
use std::num::NonZeroUsize;

use super::exit::Stop;
use super::options::DoorFlag;
use crate::contest::{Generator, HardGenerator, Size};
use crate::maze::Case;
use crate::maze::text::write_test;

/// Write a test that catches wrong and slow solutions
#[derive(clap::Args)]
#[command(mut_arg("door", |flag| flag.requires("hard")))]
#[command(after_help = "\
Examples:
  tempter generate --seed 1 --count 100 > 1.in
  tempter generate --hard --seed 2 --count 60 --min-size 8x8 --size 30x30 > 2.in")]
pub(super) struct GenerateArguments {
    /// The same seed gives the same test on any machine; with --hard, in the same release
    #[arg(long, value_name = "N")]
    seed: u64,
    /// How many cases
    #[arg(long, value_name = "N")]
    count: NonZeroUsize,
    /// The most rows and columns that a maze may have
    #[arg(long, value_name = "ROWSxCOLUMNS", default_value = "6x6")]
    size: Size,
    /// Catch solutions that search for a while and then guess
    #[arg(long)]
    hard: bool,
    /// Spread the mazes' sizes from this one up [default: all are of --size]
    #[arg(long, value_name = "ROWSxCOLUMNS", requires = "hard")]
    min_size: Option<Size>,
    #[command(flatten)]
    door: DoorFlag,
}

pub(super) fn run(arguments: &GenerateArguments) -> Result<(), Stop> {
    let &GenerateArguments { seed, size, hard, .. } = arguments;
    let (count, least) = (arguments.count.get(), arguments.min_size.unwrap_or(size));
    if !least.fits_in(size) {
        return Err(Stop::Refused("--min-size has more rows or columns than --size".into()));
    }
    let cases: &mut dyn Iterator<Item = Case> = match hard {
        true => &mut HardGenerator::new(seed, [least, size], arguments.door.rule(), count),
        false => &mut Generator::new(seed, size).take(count),
    };
    write_test(cases, BufWriter::new(io::stdout().lock())).map_err(Stop::writing)
}
