//! `tempter check`: grades one output as a testlib checker or an ICPC output validator.

mod icpc;
mod testlib;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::exit;
use super::options::{Rules, TestlibLabels};
use crate::contest::{AnswerKey, Comparison, Judgement, Outcome, TestFile};
use crate::pool::thread_cpu_time;
use crate::solver::{Limits, Solver};

/// Grade a contestant's output, as a testlib checker or an ICPC output validator
#[derive(clap::Args)]
#[command(override_usage = "\
tempter check [OPTIONS] INPUT OUTPUT [ANSWER [REPORT [-appes]]]
       tempter check [OPTIONS] --icpc INPUT ANSWER FEEDBACK_DIR [case_sensitive] < OUTPUT")]
#[command(after_help = "\
Exits 0 if accepted, 1 for a wrong answer and 2 for a format error; with --icpc, 42 if accepted
and 43 if not. 3 is a fault of the jury's or the checker's.

Example:
  ./solution < 1.in > 1.out; tempter check 1.in 1.out")]
pub(super) struct Arguments {
    /// The protocol's own arguments, as above
    #[arg(value_name = "ARGUMENT", required = true)]
    words: Vec<PathBuf>,
    /// Speak the ICPC protocol, as DOMjudge and Kattis do
    #[arg(long)]
    icpc: bool,
    /// Do not take `No` for `NO`
    #[arg(long)]
    case_sensitive: bool,
    /// Write REPORT as testlib's XML; testlib's own spelling, -appes, works too
    #[arg(long)]
    appes: bool,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    labels: TestlibLabels,
}

pub(super) use testlib::respell;

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    // A judge goes by how standard error begins, so even a panic must begin it with FAIL.
    panic::set_hook(Box::new(|panic| _ = exit::judge_failure(panic)));
    let protocol = if arguments.icpc { icpc::run } else { testlib::run };
    match panic::catch_unwind(AssertUnwindSafe(|| protocol(arguments))) {
        Ok(Ok(code)) => code,
        Ok(Err(error)) => exit::judge_failure(format_args!("{error:#}")),
        Err(_) => exit::judge_failure("the checker has a bug"),
    }
}

/// The files of one grading.
struct Grading<'a> {
    input: &'a Path,
    answer: Option<&'a Path>,
    case_sensitive: bool,
    rules: &'a Rules,
}

impl Grading<'_> {
    /// Fails only for a fault that is not the contestant's.
    fn grade(&self, output: impl Read) -> anyhow::Result<Judgement> {
        let key = self.solve().with_context(|| format!("input file {}", self.input.display()))?;
        if let Some(answer) = self.answer {
            check_answer(&key, answer)
                .with_context(|| format!("answer file {}", answer.display()))?;
        }
        let how = Comparison { case_sensitive: self.case_sensitive, truncated: false };
        key.grade(output, how).context("the output")
    }

    /// On this thread, since a judge's sandbox may allow no other.
    fn solve(&self) -> anyhow::Result<AnswerKey> {
        let rules = self.rules;
        let limits = Limits::default().with_memory(rules.memory_limit);
        let (mut solver, mut key) = (Solver::new(), AnswerKey::default());
        for case in TestFile::new(File::open(self.input)?, rules.door_rule(), rules.max_cells) {
            let started = thread_cpu_time();
            let has_time = || thread_cpu_time() - started < rules.local_time_limit();
            let case = case?;
            key.push(&case, &solver.solve_while(&case, limits, has_time).verdict);
            key.first_undecided().map_or(Ok(()), Err)?;
        }
        Ok(key)
    }
}

/// An empty file says nothing, which is how to do without one where the protocol wants a name.
fn check_answer(key: &AnswerKey, path: &Path) -> anyhow::Result<()> {
    let mut answer = BufReader::new(File::open(path)?);
    if answer.fill_buf()?.is_empty() {
        return Ok(());
    }
    let judgement = key.grade(answer, Comparison::default())?;
    ensure!(judgement.outcome == Outcome::Accepted, judgement.jury_message);
    Ok(())
}
