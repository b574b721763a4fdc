//! Guards what testlib's REPORT would overwrite. In `check 1.in *.out` it is the third output.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::ensure;

pub(super) const USE_GRADE: &str = "to grade several outputs, use: tempter grade INPUT OUTPUT...";

/// Enough to tell an output from a report.
const BYTES_READ: u64 = 4096;

/// `others` are INPUT, OUTPUT and ANSWER.
pub(super) fn ensure_expendable(report: &Path, others: &[PathBuf]) -> anyhow::Result<()> {
    // Nothing is lost in a new file, a pipe or a device.
    let Some(file) = fs::metadata(report).ok().filter(|file| file.is_file()) else { return Ok(()) };
    let name = report.display();
    let is_same = |other: fs::Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
    ensure!(
        !others.iter().filter_map(|other| fs::metadata(other).ok()).any(is_same),
        "bad usage: will not write REPORT over {name}, which is also INPUT, OUTPUT or ANSWER"
    );
    let mut start = Vec::new();
    let _ = File::open(report).and_then(|file| file.take(BYTES_READ).read_to_end(&mut start));
    let text = encoding_rs::UTF_8.decode(&start).0;
    let is_named_out = |path: &Path| path.extension().is_some_and(|ending| ending == "out");
    let is_third_output = is_named_out(report) && others[1..].iter().all(|it| is_named_out(it));
    let is_output =
        holds_answers(&text) || is_third_output && !text.is_empty() && !is_report(&text);
    ensure!(
        !is_output,
        "bad usage: will not write REPORT over {name}, which reads as a contestant's output; \
         {USE_GRADE}"
    );
    Ok(())
}

/// Whether it begins with an answer, or has a line that ends with one, as `Case 1: YES` does.
fn holds_answers(text: &str) -> bool {
    let is_answer = |word: &str| ["YES", "NO"].iter().any(|it| word.eq_ignore_ascii_case(it));
    let lines = text.lines().filter(|line| !line.ends_with("is neither YES nor NO"));
    let last_words = lines.filter_map(|line| line.split_whitespace().next_back());
    text.split_whitespace().take(1).chain(last_words).any(is_answer)
}

/// Whether an earlier run wrote it.
fn is_report(text: &str) -> bool {
    let marks = ["<?xml ", " answers are right", "; expected ", "after the last case: ", "file "];
    text.lines().count() == 1 && marks.iter().any(|mark| text.contains(mark))
}
