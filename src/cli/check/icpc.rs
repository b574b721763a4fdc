//! The ICPC output validator's protocol: the verdict is the exit code, and messages are files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, bail};

use super::grading::{Jury, OutputChecker, Strictness};
use crate::cli::exit::{self, ICPC_FAILED, ICPC_PASSED};
use crate::contest::Outcome;

pub(super) fn run(words: &[PathBuf], checker: &OutputChecker) -> anyhow::Result<ExitCode> {
    let [input, answer, feedback, flags @ ..] = words else {
        bail!("bad usage: expected --protocol icpc INPUT ANSWER FEEDBACK_DIR");
    };
    let jury = Jury { input, answer: Some(answer) };
    let judgement = read_flags(flags)
        .and_then(|strictness| checker.grade(jury, io::stdin().lock(), strictness))
        .inspect_err(|error| {
            // The first failure is the one to report, whether or not these can be written.
            for name in ["judgemessage.txt", "judgeerror.txt"] {
                let _ = write(feedback, name, &format!("{error:#}"));
            }
        })?;
    write(feedback, "judgemessage.txt", &judgement.jury_message)?;
    write(feedback, "teammessage.txt", &judgement.message)?;
    Ok(if judgement.outcome == Outcome::Accepted { ICPC_PASSED } else { ICPC_FAILED }.into())
}

/// The flags of the package format's default validator.
fn read_flags(flags: &[PathBuf]) -> anyhow::Result<Strictness> {
    let mut strictness = Strictness::default();
    let mut flags = flags.iter().map(|flag| flag.to_string_lossy());
    while let Some(flag) = flags.next() {
        match &*flag {
            "case_sensitive" => strictness.letter_case = true,
            "space_change_sensitive" => strictness.spacing = true,
            // No answer is a number, so a tolerance changes nothing.
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let tolerance = flags.next().and_then(|value| value.parse::<f64>().ok());
                tolerance.with_context(|| format!("bad usage: {flag} needs a number after it"))?;
            }
            _ => bail!("bad usage: {flag} is not a flag of the ICPC output validator"),
        }
    }
    Ok(strictness)
}

fn write(folder: &Path, name: &str, message: &str) -> anyhow::Result<()> {
    let path = folder.join(name);
    fs::write(&path, exit::one_line(message)).with_context(|| path.display().to_string())
}
