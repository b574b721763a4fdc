//! A thread's CPU clock, which is read as seldom as will do.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// Reading the CPU clock costs as much as a contest case, so work this short goes by wall time.
pub(super) const SHORT: Duration = Duration::from_micros(50);

/// The CPU time that this thread has used.
pub(crate) fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().expect("CPU time is never negative")
}

/// One reading, which serves all work that starts within [`SHORT`] of it.
#[derive(Clone, Copy)]
pub(super) struct ClockReading {
    cpu_time: Duration,
    pub(super) fresh_until: Instant,
}

impl ClockReading {
    pub(super) fn at(now: Instant) -> Self {
        Self { cpu_time: thread_cpu_time(), fresh_until: now + SHORT }
    }

    /// The clock at a `time` when this was fresh. It assumes that the thread has run ever since the
    /// reading, so work may be charged up to [`SHORT`] too little, and never too much.
    pub(super) fn cpu_time_at(self, time: Instant) -> Duration {
        self.cpu_time + SHORT.saturating_sub(self.fresh_until - time)
    }
}
