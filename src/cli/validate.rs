//! `tempter validate`: a testlib validator, or an ICPC input validator.

use std::fs;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::value_parser;

use super::exit::{self, ICPC_FAILED, ICPC_PASSED};
use super::input::Input;
use super::options::TestlibLabels;
use crate::contest::{Bounds, BoundsHit, ValidationError, validate};

/// Hold a test to the letter of the contest's format and limits
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "\
Exits 0 if the test is valid and 3 if not; with --icpc, 42 and 43.

Example:
  tempter generate --seed 1 --count 100 --size 7x7 | tempter validate --max-side 7"
)]
pub(super) struct ValidateArguments {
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
    /// The most cases [default: any number]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_cases: Option<u64>,
    /// As in testlib, note in this file which bounds the test reaches
    #[arg(long = "testOverviewLogFileName", value_name = "FILE")]
    overview_log: Option<PathBuf>,
    #[command(flatten)]
    labels: TestlibLabels,
    #[command(flatten)]
    markup: TestlibMarkup,
}

/// How Polygon asks for a test's cases to be marked or cut out, which is optional for a validator.
#[derive(clap::Args)]
struct TestlibMarkup {
    /// Accepted for testlib's sake, and ignored
    #[arg(long = "testMarkupFileName", value_name = "FILE")]
    markup_file: Option<PathBuf>,
    /// Accepted for testlib's sake, and ignored
    #[arg(long = "testCase", value_name = "N")]
    test_case: Option<u64>,
    /// Accepted for testlib's sake, and ignored
    #[arg(long = "testCaseFileName", value_name = "FILE")]
    test_case_file: Option<PathBuf>,
}

pub(super) fn run(arguments: &ValidateArguments) -> ExitCode {
    let &ValidateArguments { ref input, icpc, min_side, max_side, max_steps, .. } = arguments;
    if min_side > max_side {
        return exit::judge_failure("--min-side is more than --max-side");
    }
    let max_cases = arguments.max_cases.unwrap_or(Bounds::CONTEST.max_cases);
    let bounds = Bounds { min_side, max_side, max_steps, max_cases };
    let source = input.open().map_err(ValidationError::from);
    match source.and_then(|source| validate(BufReader::new(source), bounds)) {
        Ok(hits) => {
            if let Some(path) = &arguments.overview_log
                && let Err(error) = write_overview(path, hits)
            {
                return exit::judge_failure(format_args!("{}: {error}", path.display()));
            }
            if icpc { ICPC_PASSED.into() } else { ExitCode::SUCCESS }
        }
        Err(error) => {
            let code = exit::judge_failure(format_args!("{}: {error}", input.name()));
            let is_invalid = matches!(error, ValidationError::Invalid { .. });
            if icpc && is_invalid { ICPC_FAILED.into() } else { code }
        }
    }
}

/// Polygon reads this, to warn of a bound that no test reaches.
fn write_overview(path: &Path, hits: [BoundsHit; 3]) -> io::Result<()> {
    let line = |BoundsHit { name, least, most }| {
        let least = if least { " min-value-hit" } else { "" };
        let most = if most { " max-value-hit" } else { "" };
        format!("\"{name}\":{least}{most}\n")
    };
    let log = hits.map(line).concat();
    match path.to_str() {
        Some("stdout") => io::stdout().write_all(log.as_bytes()),
        Some("stderr") => io::stderr().write_all(log.as_bytes()),
        _ => fs::write(path, log),
    }
}
