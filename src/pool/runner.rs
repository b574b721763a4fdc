//! One try at one case on the current thread: its clocks, its time limit, and any panic.

use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::{Fault, Job, Usage};
use crate::solver::{Limits, Solver, Verdict};

/// Reading the CPU clock costs as much as a contest case, so a try this short goes by wall time.
const SHORT: Duration = Duration::from_micros(50);

/// How often a running case reads the CPU clock and reports to its thread.
pub(super) const REPORT_EVERY: Duration = Duration::from_micros(500);

/// A case with this many steps makes the solver panic.
#[cfg(test)]
pub(super) const FAULTY_STEPS: u32 = 0xDEAD;

/// A solver, and a recent reading of its thread's clocks. It must stay on one thread.
pub(super) struct Runner {
    solver: Solver,
    read_at: Instant,
    cpu_then: Duration,
}

impl Runner {
    pub(super) fn new() -> Self {
        Self { solver: Solver::new(), cpu_then: thread_cpu_time(), read_at: Instant::now() }
    }

    /// Tries `job`, which starts at `now`, and adds the cost to its usage. `report` is told the CPU
    /// time so far at intervals, and may stop the try. Gives `None` if that or the node limit did.
    ///
    /// Each try has the whole time limit, so that a wasted one causes no false time-out.
    pub(super) fn attempt(
        &mut self,
        job: &mut Job,
        limits: Limits,
        now: Instant,
        mut report: impl FnMut(Duration) -> bool,
    ) -> Option<Result<Verdict, Fault>> {
        let cpu_at_start = self.cpu_time_at(now);
        let cpu_used = || thread_cpu_time().saturating_sub(cpu_at_start);
        let mut next_reading = now + job.time_limit.min(REPORT_EVERY);
        let mut timed_out = false;
        let keep_going = || {
            let now = Instant::now();
            if now < next_reading {
                return true;
            }
            let used = cpu_used();
            timed_out = used >= job.time_limit;
            // CPU time passes no faster than wall time, so this reading cannot come too late.
            next_reading = now + job.time_limit.saturating_sub(used).min(REPORT_EVERY);
            !timed_out && report(used)
        };
        let answer = panic::catch_unwind(AssertUnwindSafe(|| {
            #[cfg(test)]
            assert_ne!(job.case.steps(), FAULTY_STEPS);
            self.solver.solve_while(&job.case, limits, keep_going)
        }));

        let ended = Instant::now();
        let wall_time = ended - now;
        job.usage += Usage {
            queue_time: now.saturating_duration_since(job.waiting_since),
            wall_time,
            cpu_time: if wall_time <= SHORT { wall_time } else { cpu_used().min(wall_time) },
            nodes: answer.as_ref().map_or(0, |answer| answer.nodes),
        };
        job.waiting_since = ended;
        match answer {
            Ok(answer) if answer.verdict == Verdict::Stopped && !timed_out => None,
            Ok(answer) => Some(Ok(answer.verdict)),
            Err(_) => {
                self.solver = Solver::new();
                Some(Err(Fault))
            }
        }
    }

    /// The CPU clock at `now`, from a reading at most `SHORT` old. It assumes that the thread has
    /// run ever since, so a case may be charged up to that much too little, and never too much.
    fn cpu_time_at(&mut self, now: Instant) -> Duration {
        if now.saturating_duration_since(self.read_at) > SHORT {
            (self.read_at, self.cpu_then) = (now, thread_cpu_time());
        }
        self.cpu_then + now.saturating_duration_since(self.read_at)
    }
}

/// The CPU time that this thread has used.
pub(crate) fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().expect("CPU time is never negative")
}
