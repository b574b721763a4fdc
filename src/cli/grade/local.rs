//! Grading in this process: each test is solved on the pool, and outputs stream past its key.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::arguments::GradeArguments;
use super::layout::{Layout, Submission, Test};
use super::scorecard::Graded;
use super::threads;
use crate::cli::batch::Progress;
use crate::cli::exit::Stop;
use crate::contest::{AnswerKey, Comparison, GradeError, TestError, TestFile};
use crate::pool::{Feed, Finished, Pool, PoolSettings, Results, SolveWork};

/// Cases go to the pool in runs of about this many cells, since a contest case takes less time to
/// solve than to hand over alone.
const RUN_CELLS: usize = 1 << 13;

pub(super) struct LocalTests<'a> {
    tests: &'a [Test],
    /// For each test, its key and the jury's answer file, or the cause of a judge error.
    keys: Vec<Result<(AnswerKey, Vec<u8>), String>>,
    comparison: Comparison,
}

impl<'a> LocalTests<'a> {
    pub(super) fn solve(
        layout: &'a Layout,
        arguments: &GradeArguments,
        workers: NonZeroUsize,
    ) -> Result<Self, Stop> {
        let settings = PoolSettings::local(workers, arguments.rules.memory_limit);
        let pool = Pool::start(settings).map_err(Stop::starting)?;
        let solving = Solving { pool, arguments, cases: AtomicU64::new(0) };
        let (tests, mut keys, mut progress) = (&layout.tests, Vec::new(), Progress::new());
        let solve = |test: &Test| solving.key_and_answer(test);
        threads::map_in_order(tests, workers.get(), solve, |key| {
            keys.extend(key);
            let (solved, cases) = (keys.len(), solving.cases.load(Relaxed));
            progress.say(|| format!("solved {solved} of {} tests, {cases} cases", tests.len()));
            Ok(())
        })?;
        let comparison = Comparison { case_sensitive: arguments.case_sensitive, truncated: false };
        Ok(Self { tests, keys, comparison })
    }

    pub(super) fn grade(&self, submission: &Submission) -> Vec<Graded> {
        let grade = |(test, key): (&Test, &Result<(AnswerKey, Vec<u8>), String>)| {
            let output =
                submission.open(test).map_err(|it| GradeError::ReadOutput(it).to_string())?;
            let (key, answer) = key.as_ref().map_err(Clone::clone)?;
            let grade = |output: &mut dyn Read| {
                key.grade_with_answer(output, answer.as_slice(), self.comparison)
            };
            let judgement = match output {
                Some(mut output) => grade(&mut output),
                None => grade(&mut io::empty()),
            };
            judgement.map_err(|error| error.to_string())
        };
        self.tests.iter().zip(&self.keys).map(grade).collect()
    }
}

struct Solving<'a> {
    pool: Pool,
    arguments: &'a GradeArguments,
    /// Solved so far, in all tests.
    cases: AtomicU64,
}

impl Solving<'_> {
    fn key_and_answer(&self, test: &Test) -> Result<(AnswerKey, Vec<u8>), String> {
        let input = File::open(&test.input).map_err(|error| test.unreadable(&error))?;
        let answer = if self.arguments.trust_answers { test.read_answer()? } else { Vec::new() };
        let (feed, results) = self.pool.ordered();
        thread::scope(|scope| {
            let reader = thread::Builder::new().spawn_scoped(scope, || self.feed(input, feed));
            let reader = reader.map_err(|error| format!("cannot start a thread: {error}"))?;
            let key = self.collect(results, !answer.is_empty());
            // A flaw in the text is the cause to report, even if a case before it is undecided.
            reader.join().map_err(|_| "the reader has a bug")?.map_err(|it| it.to_string())?;
            Ok((key?, answer))
        })
    }

    fn feed(&self, input: File, mut feed: Feed<SolveWork>) -> Result<(), TestError> {
        let rules = &self.arguments.rules;
        let time_limit = rules.local_time_limit();
        let (mut run, mut cells) = (Vec::new(), 0);
        for case in TestFile::new(input, rules.door_rule(), rules.max_cells) {
            let case = case?;
            cells += case.maze().cells();
            run.push(SolveWork { case, time_limit, certificate: false, verify: false });
            if cells >= RUN_CELLS {
                cells = 0;
                let _ = feed.submit(run.drain(..));
            }
        }
        let _ = feed.submit(run);
        Ok(())
    }

    /// With no answer file, it gives up at the first undecided case, which cancels the rest.
    fn collect(
        &self,
        mut results: Results<SolveWork>,
        has_answer: bool,
    ) -> Result<AnswerKey, String> {
        let (mut key, mut solved) = (AnswerKey::default(), Vec::new());
        while results.take(&mut solved, Duration::MAX) {
            self.cases.fetch_add(solved.len() as u64, Relaxed);
            for Finished { work, output, .. } in solved.drain(..) {
                let answer =
                    output.map_err(|fault| format!("case {}: {fault}", key.cases() + 1))?;
                key.push(&work.case, &answer.verdict);
            }
            if let Some(undecided) = key.first_undecided().filter(|_| !has_answer) {
                return Err(undecided.to_string());
            }
        }
        key.shrink_to_fit();
        Ok(key)
    }
}
