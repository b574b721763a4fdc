//! Tries work on the caller's own thread, in case it is over sooner than it could be handed on.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::job::Work;
use super::threads::Crew;
use super::worker::{Allowance, Attempt, Interrupted, Runner, Supervisor};

/// The nodes for work that comes alone: about the cost of waking a worker and being woken by it.
pub(super) const NODES_ALONE: u64 = 512;
/// The nodes for one of a run, which shares its wake-ups: about the cost of a job's bookkeeping.
pub(super) const NODES_IN_A_RUN: u64 = 32;
/// The time for work that counts no nodes.
const LONGEST: Duration = Duration::from_micros(50);

/// It is timed from `started`, and is interrupted if it needs more than `nodes`.
pub(super) fn first_try<W: Work>(
    crew: &Crew,
    work: &mut W,
    nodes: u64,
    started: Instant,
) -> Attempt<W::Output> {
    thread_local!(static RUNNER: RefCell<Runner> = RefCell::new(Runner::new()));
    let memory = crew.memory_limit.load(Relaxed);
    let allowance = Allowance { memory, nodes, until_first_report: LONGEST };
    RUNNER.with_borrow_mut(|runner| {
        runner.attempt(started, allowance, &mut Impatient, |worker| work.run(worker))
    })
}

/// Ends a first try that runs long enough to report.
struct Impatient;

impl Supervisor for Impatient {
    fn report(&mut self, _: Duration, _: usize) -> Result<Duration, Interrupted> {
        Err(Interrupted)
    }
}
