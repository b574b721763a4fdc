//! CMS's protocol: a score on standard output, the contestant's message on standard error, and
//! exit 0 for any judgement.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::grading::{Jury, OutputChecker};
use crate::cli::exit;
use crate::contest::Outcome;

pub(super) fn run(words: &[PathBuf], checker: &OutputChecker) -> anyhow::Result<ExitCode> {
    let [input, answer, output] = words else {
        bail!("bad usage: expected --protocol cms INPUT ANSWER OUTPUT");
    };
    let judgement = checker.grade_file(Jury { input, answer: Some(answer) }, output)?;
    let score = if judgement.outcome == Outcome::Accepted { "1.0" } else { "0.0" };
    writeln!(io::stdout(), "{score}").context("cannot write the score")?;
    // CMS fails the whole evaluation on a character from U+007F to U+00BF, and the message may
    // quote the contestant.
    exit::say(judgement.message.replace(|letter| ('\u{7f}'..='\u{bf}').contains(&letter), "?"));
    Ok(ExitCode::SUCCESS)
}
