//! `tempter validate`: a testlib validator, or an ICPC input validator.

use std::io::BufReader;
use std::process::ExitCode;

use clap::value_parser;

use super::exit::{self, ICPC_FAILED, ICPC_PASSED};
use super::input::Input;
use super::options::TestlibLabels;
use crate::contest::{Bounds, ValidationError, validate};

/// Hold a test to the letter of the contest's format and limits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0 if the test is valid and 3 if not; with --icpc, 42 and 43.

Example:
  tempter generate --seed 1 --count 100 --size 7x7 | tempter validate --max-side 7")]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Exit as an ICPC input validator does
    #[arg(long)]
    icpc: bool,
    /// The least N and M
    #[arg(long, value_name = "N", default_value_t = Bounds::CONTEST.min_side)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    min_side: u32,
    /// The most N and M
    #[arg(long, value_name = "N", default_value_t = Bounds::CONTEST.max_side)]
    max_side: u32,
    /// The most T
    #[arg(long, value_name = "N", default_value_t = Bounds::CONTEST.max_steps)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_steps: u32,
    #[command(flatten)]
    labels: TestlibLabels,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    let &Arguments { ref input, icpc, min_side, max_side, max_steps, .. } = arguments;
    if min_side > max_side {
        return exit::judge_failure("--min-side is more than --max-side");
    }
    let bounds = Bounds { min_side, max_side, max_steps };
    let source = input.open().map_err(ValidationError::from);
    match source.and_then(|source| validate(BufReader::new(source), bounds)) {
        Ok(()) if icpc => ICPC_PASSED.into(),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let code = exit::judge_failure(format_args!("{}: {error}", input.name()));
            let is_invalid = matches!(error, ValidationError::Invalid { .. });
            if icpc && is_invalid { ICPC_FAILED.into() } else { code }
        }
    }
}
