//! The ICPC output validator's protocol: the verdict is the exit code, and messages are files.

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, bail};

use super::{Arguments, Grading};
use crate::cli::exit::{self, ICPC_FAILED, ICPC_PASSED};
use crate::contest::Outcome;

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let [input, answer, feedback, flags @ ..] = arguments.words.as_slice() else {
        bail!("bad usage: expected --icpc INPUT ANSWER FEEDBACK_DIR");
    };
    if let Some(flag) = flags.iter().find(|&flag| flag != "case_sensitive") {
        bail!("bad usage: the only validator flag is case_sensitive, not {}", flag.display());
    }
    let case_sensitive = arguments.case_sensitive || !flags.is_empty();
    let grading = Grading { input, answer: Some(answer), case_sensitive, rules: &arguments.rules };
    let judgement = grading.grade(io::stdin().lock()).inspect_err(|error| {
        // The first failure is the one to report, whether or not these can be written.
        for name in ["judgemessage.txt", "judgeerror.txt"] {
            let _ = write(feedback, name, &format!("{error:#}"));
        }
    })?;
    write(feedback, "judgemessage.txt", &judgement.jury_message)?;
    write(feedback, "teammessage.txt", &judgement.message)?;
    Ok(if judgement.outcome == Outcome::Accepted { ICPC_PASSED } else { ICPC_FAILED }.into())
}

fn write(folder: &Path, name: &str, message: &str) -> anyhow::Result<()> {
    let path = folder.join(name);
    fs::write(&path, exit::one_line(message)).with_context(|| path.display().to_string())
}
