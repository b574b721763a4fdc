//! testlib's protocol: the verdict is the exit code, and the first words on standard error.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::grading::{Jury, OutputChecker};
use super::report;
use crate::cli::exit;
use crate::contest::Outcome;

/// Gives testlib's one-dash `-appes` the two dashes that the parser needs.
pub(in crate::cli) fn respell(word: OsString) -> OsString {
    if word.eq_ignore_ascii_case("-appes") { "--appes".into() } else { word }
}

pub(super) fn run(
    words: &[PathBuf],
    checker: &OutputChecker,
    is_xml: bool,
) -> anyhow::Result<ExitCode> {
    let (input, output, rest) = match words {
        [input, output, rest @ ..] if rest.len() <= 2 => (input, output, rest),
        _ => bail!("bad usage: expected INPUT OUTPUT [ANSWER [REPORT]]; {}", report::USE_GRADE),
    };
    if let Some(report) = rest.get(1) {
        report::ensure_expendable(report, &words[..3])?;
    }
    let jury = Jury { input, answer: rest.first().map(AsRef::as_ref) };
    let judgement = checker.grade_file(jury, output);

    let (signal, comment) = match &judgement {
        Ok(judgement) => (Signal::of(judgement.outcome), judgement.jury_message.clone()),
        Err(error) => (FAIL, format!("{error:#}")),
    };
    if let Some(path) = rest.get(1) {
        let line = exit::one_line(&comment);
        let report = if is_xml { signal.xml(line.trim_end()) } else { line };
        fs::write(path, report).with_context(|| format!("report file {}", path.display()))?;
    }
    // DMOJ shows standard output to the contestant.
    let _ = writeln!(io::stdout(), "{}", judgement?.message);
    exit::say(format_args!("{} {comment}", signal.prefix));
    Ok(signal.code.into())
}

/// How testlib tells each outcome.
struct Signal {
    code: u8,
    prefix: &'static str,
    xml_name: &'static str,
}

const FAIL: Signal = Signal { code: 3, prefix: "FAIL", xml_name: "fail" };

impl Signal {
    fn of(outcome: Outcome) -> Self {
        let (code, prefix, xml_name) = match outcome {
            Outcome::Accepted => (0, "ok", "accepted"),
            Outcome::WrongAnswer => (1, "wrong answer", "wrong-answer"),
            Outcome::FormatError => (2, "wrong output format", "presentation-error"),
        };
        Self { code, prefix, xml_name }
    }

    fn xml(&self, comment: &str) -> String {
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?><result outcome = \"{}\">{}</result>\n",
            self.xml_name,
            html_escape::encode_text(comment),
        )
    }
}
