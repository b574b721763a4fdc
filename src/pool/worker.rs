//! What running work has to hand: a solver, and a watch that times it, pauses it and stops it.

use std::cell::RefCell;
use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use super::clock::{ClockReading, SHORT, thread_cpu_time};
use crate::solver::{Limits, Solver, Watch};
use crate::usage::Usage;

/// How often running work reads the CPU clock and reports to the scheduler.
pub(super) const REPORT_EVERY: Duration = Duration::from_micros(500);

/// The most bytes that a pausable reader gives at once.
const BETWEEN_CHECKS: usize = 16 << 10;

/// The work must return now. It was cancelled, or will be run again from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was interrupted")]
pub(crate) struct Interrupted;

/// The work panicked, which cost that job alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver failed on this case, which is a bug")]
pub(crate) struct Fault;

/// Hears from running work, and decides its fate.
pub(super) trait Supervisor {
    /// Blocks while the work is paused, and says for how long that was.
    fn report(&mut self, cpu_time: Duration, memory: usize) -> Result<Duration, Interrupted>;
}

/// What one attempt at some work is given.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) memory: usize,
    /// Past this it is interrupted.
    pub(super) nodes: u64,
    pub(super) until_first_report: Duration,
}

/// Lent to work while it runs.
pub(crate) struct Worker<'a> {
    runner: &'a mut Runner,
    allowance: Allowance,
    nodes: u64,
    has_searched: bool,
    stopwatch: RefCell<Stopwatch<'a>>,
}

impl Worker<'_> {
    /// Runs `search`, which gives its result and its nodes. Its watch says to stop after
    /// `time_limit` of CPU time, which is no interruption: the result is kept.
    #[inline]
    pub(crate) fn search<T>(
        &mut self,
        time_limit: Duration,
        search: impl FnOnce(&mut Solver, Limits, &mut dyn Watch) -> (T, u64),
    ) -> Result<T, Interrupted> {
        // A job's first search is timed from the job's start, which saves reading the clock.
        let is_first = !std::mem::replace(&mut self.has_searched, true);
        let watch = self.stopwatch.get_mut();
        let before = if is_first { Duration::ZERO } else { watch.cpu_time() };
        watch.cpu_limit = before.saturating_add(time_limit);
        watch.next_report = watch.next_report.min(time_limit.min(REPORT_EVERY));

        let Allowance { memory, nodes: most_nodes, .. } = self.allowance;
        let limits = Limits::default().with_memory(memory).with_nodes(most_nodes);
        let (result, nodes) = search(&mut self.runner.solver, limits, watch);
        watch.cpu_limit = Duration::MAX;
        self.nodes += nodes;
        if watch.is_interrupted || nodes >= most_nodes { Err(Interrupted) } else { Ok(result) }
    }

    /// Runs a part of the work with clocks of its own, which start at `started`.
    pub(super) fn attempt_apart<T>(
        &mut self,
        started: Instant,
        part: impl FnOnce(&mut Worker) -> Result<T, Interrupted>,
    ) -> Attempt<T> {
        let attempt = self.runner.attempt(started, self.allowance, self.stopwatch.get_mut(), part);
        self.nodes += attempt.usage.nodes;
        attempt
    }

    /// Lets the scheduler pause or stop the work. Call it every 100 µs or so.
    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.stopwatch.borrow_mut().keep_going(0) { Ok(()) } else { Err(Interrupted) }
    }

    /// Makes a [`Worker::check`] before each few kilobytes. Follow with one more, to tell an interruption
    /// from another error.
    pub(crate) fn pausable(&self, source: impl Read) -> impl Read {
        Pausable { source, check: || self.check() }
    }
}

struct Pausable<R, F> {
    source: R,
    check: F,
}

impl<R: Read, F: Fn() -> Result<(), Interrupted>> Read for Pausable<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.check)().map_err(io::Error::other)?;
        let length = buffer.len().min(BETWEEN_CHECKS);
        self.source.read(&mut buffer[..length])
    }
}

/// The clocks of one run of one job.
struct Stopwatch<'a> {
    supervisor: &'a mut dyn Supervisor,
    started: Instant,
    /// From at most `SHORT` before the start.
    reading: ClockReading,
    cpu_limit: Duration,
    /// After the start.
    next_report: Duration,
    /// The most that the work has held.
    memory: usize,
    paused: Duration,
    is_interrupted: bool,
}

impl Stopwatch<'_> {
    fn cpu_time(&self) -> Duration {
        thread_cpu_time().saturating_sub(self.reading.cpu_time_at(self.started))
    }
}

impl Watch for Stopwatch<'_> {
    fn keep_going(&mut self, memory_held: usize) -> bool {
        if self.is_interrupted
            || memory_held <= self.memory && self.started.elapsed() < self.next_report
        {
            return !self.is_interrupted;
        }
        let cpu_time = self.cpu_time();
        if cpu_time >= self.cpu_limit {
            return false;
        }
        self.memory = self.memory.max(memory_held);
        match self.supervisor.report(cpu_time, self.memory) {
            Ok(pause) => self.paused += pause,
            Err(Interrupted) => self.is_interrupted = true,
        }
        // CPU time passes no faster than wall time, so the next reading cannot come too late.
        self.next_report = self.started.elapsed() + (self.cpu_limit - cpu_time).min(REPORT_EVERY);
        !self.is_interrupted
    }
}

/// Passes on what a part of the work reports.
impl Supervisor for Stopwatch<'_> {
    fn report(&mut self, _: Duration, memory: usize) -> Result<Duration, Interrupted> {
        let paused_before = self.paused;
        self.next_report = Duration::ZERO;
        self.keep_going(memory).then(|| self.paused - paused_before).ok_or(Interrupted)
    }
}

/// What came of one run of some work.
pub(super) struct Attempt<T> {
    pub(super) output: Result<Result<T, Fault>, Interrupted>,
    /// Its `queue_time` is the time for which it was paused.
    pub(super) usage: Usage,
    pub(super) ended: Instant,
}

/// A solver, and a recent reading of its thread's clocks. It must stay on one thread.
pub(super) struct Runner {
    solver: Solver,
    reading: ClockReading,
}

impl Runner {
    pub(super) fn new() -> Self {
        Self { solver: Solver::new(), reading: ClockReading::at(Instant::now()) }
    }

    /// Runs `work`, and times it from `started`, which is about now. Each attempt has its whole
    /// time limit, so that a wasted one causes no false time-out.
    pub(super) fn attempt<T>(
        &mut self,
        started: Instant,
        allowance: Allowance,
        supervisor: &mut dyn Supervisor,
        work: impl FnOnce(&mut Worker) -> Result<T, Interrupted>,
    ) -> Attempt<T> {
        if started > self.reading.fresh_until {
            self.reading = ClockReading::at(started);
        }
        let stopwatch = Stopwatch {
            supervisor,
            started,
            reading: self.reading,
            cpu_limit: Duration::MAX,
            next_report: allowance.until_first_report,
            memory: 0,
            paused: Duration::ZERO,
            is_interrupted: false,
        };
        let mut worker = Worker {
            runner: self,
            allowance,
            nodes: 0,
            has_searched: false,
            stopwatch: stopwatch.into(),
        };
        let output = panic::catch_unwind(AssertUnwindSafe(|| work(&mut worker)));

        let (ended, Worker { stopwatch, nodes, .. }) = (Instant::now(), worker);
        let stopwatch = stopwatch.into_inner();
        let elapsed = ended - started;
        let cpu_time = if elapsed <= SHORT { elapsed } else { stopwatch.cpu_time().min(elapsed) };
        // Going to sleep and waking take some CPU time, which is no part of a pause.
        let wall_time = elapsed.saturating_sub(stopwatch.paused).max(cpu_time);
        let usage = Usage { queue_time: elapsed - wall_time, wall_time, cpu_time, nodes };
        let output = match output {
            Ok(output) => output.map(Ok),
            Err(_) => {
                self.solver = Solver::new();
                Ok(Err(Fault))
            }
        };
        Attempt { output, usage, ended }
    }
}
