//! `tempter grade`: grades many submissions, solving each test once.

mod arguments;
mod layout;
mod local;
mod print;
mod remote;
mod scorecard;
mod threads;

use std::collections::HashSet;
use std::io;
use std::num::NonZeroUsize;
use std::thread;

use super::batch::Progress;
use super::exit::{self, Stop};
use crate::contest::Judgement;
pub(super) use arguments::GradeArguments;
use layout::{Layout, Submission};
use local::LocalTests;
use print::Sheet;
use remote::RemoteTests;
use scorecard::{Graded, Scorecard};

/// Enough calls at once to hide the round trips.
const DEFAULT_CALLS: usize = 8;

pub(super) fn run(arguments: &GradeArguments) -> Result<(), Stop> {
    let layout = Layout::find(&arguments.tests, &arguments.submissions)?;
    let jobs = arguments.jobs;
    if let Some(client) = arguments.remote.client(None)? {
        let tests = RemoteTests::read(client, &layout, arguments)?;
        let calls = jobs.map_or(DEFAULT_CALLS, NonZeroUsize::get);
        return grade_all(&layout, arguments, calls, |submission| tests.grade(submission));
    }
    let workers = jobs.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let tests = LocalTests::solve(&layout, arguments, workers)?;
    grade_all(&layout, arguments, workers.get(), |submission| Ok(tests.grade(submission)))
}

/// `grade` gives a result for each test.
fn grade_all(
    layout: &Layout,
    arguments: &GradeArguments,
    threads: usize,
    grade: impl Fn(&Submission) -> Result<Vec<Graded>, Stop> + Sync,
) -> Result<(), Stop> {
    let Layout { tests, submissions } = layout;
    let mut sheet = Sheet::start(arguments, io::stdout().lock()).map_err(Stop::writing)?;
    let mut progress = Progress::new();
    let mut noted = HashSet::new();
    let (mut graded, mut judge_errors) = (0, 0);
    threads::map_in_order(submissions, threads, grade, |results| {
        let Some(results) = results.transpose()? else {
            sheet.flush().map_err(Stop::writing)?;
            progress.say(|| format!("graded {graded} of {} submissions", submissions.len()));
            return Ok(());
        };
        for (test, judgement) in tests.iter().zip(&results) {
            if let Some(cases) = judgement.as_ref().ok().and_then(Judgement::trusted_cases)
                && noted.insert(&test.name)
            {
                progress.hide();
                exit::say(format_args!("tempter: note: test {}: on trust: {cases}", test.name));
            }
        }
        if sheet.is_streamed() {
            progress.make_way();
        }
        let row = Scorecard::new(&submissions[graded], tests, &results);
        graded += 1;
        judge_errors += usize::from(results.iter().any(Result::is_err));
        sheet.add(&row).map_err(Stop::writing)
    })?;
    drop(progress);
    sheet.finish().map_err(Stop::writing)?;
    match judge_errors {
        0 => Ok(()),
        _ => Err(Stop::Undecided(format!("judge error: {judge_errors} of {graded} submissions"))),
    }
}
