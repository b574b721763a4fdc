//! HUSTOJ's and QingdaoU's protocols: exit 0 for accepted, and 1 for anything else.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;

use super::grading::{Jury, OutputChecker};
use crate::cli::exit;
use crate::contest::Outcome;

pub(super) fn run(words: &[PathBuf], checker: &OutputChecker) -> anyhow::Result<ExitCode> {
    let [input, answer, output] = words else {
        bail!("bad usage: expected --protocol hustoj INPUT ANSWER OUTPUT");
    };
    pass_or_fail(checker, Jury { input, answer: Some(answer) }, output)
}

pub(super) fn run_as_qduoj(words: &[PathBuf], checker: &OutputChecker) -> anyhow::Result<ExitCode> {
    let [input, output] = words else { bail!("bad usage: expected --protocol qduoj INPUT OUTPUT") };
    pass_or_fail(checker, Jury { input, answer: None }, output)
}

fn pass_or_fail(checker: &OutputChecker, jury: Jury, output: &Path) -> anyhow::Result<ExitCode> {
    let judgement = checker.grade_file(jury, output)?;
    // Hydro, which speaks these protocols too, shows standard output to the contestant.
    let _ = writeln!(io::stdout(), "{}", judgement.message);
    exit::say(&judgement.jury_message);
    Ok(u8::from(judgement.outcome != Outcome::Accepted).into())
}
