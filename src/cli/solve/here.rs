//! Solving on this process's own threads.

use std::num::NonZeroUsize;
use std::thread;

use super::answered::Answered;
use super::arguments::Arguments;
use super::print::printer;
use crate::cli::batch::{Counts, Reading, print_in_order};
use crate::cli::exit::Stop;
use crate::pool::{Pool, Settings, Solved};

pub(super) fn solve(arguments: &Arguments) -> Result<Counts, Stop> {
    let Arguments { input, rules, jobs, .. } = arguments;
    let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let pool = Pool::start(Settings::local(jobs.unwrap_or_else(cores), rules.memory_limit));
    let pool = pool.map_err(Stop::starting)?;
    let (mut feed, mut answers) = pool.ordered(rules.local_time_limit());
    let reading = Reading::start(input, rules, arguments.only_case(), move |run| {
        feed.submit(&mut run.into_iter().map(|(_, case)| case).collect())
    })?;
    let mut print = printer(arguments);
    print_in_order(
        &reading,
        |into, patience| Ok(answers.take(into, patience)),
        |number, Solved { case, verdict, usage, .. }, out| {
            let verdict = verdict.map_err(|fault| fault.to_string());
            let (certificate, engines) = Default::default();
            print(number, &Answered { case, verdict, certificate, usage, engines }, out)
        },
    )
}
