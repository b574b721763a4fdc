//! What work cost.

use std::ops::AddAssign;
use std::time::Duration;

/// What a piece of work cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// How long it waited for a thread.
    pub queue_time: Duration,
    /// How long it ran, by the wall clock.
    pub wall_time: Duration,
    /// How long it ran, by its thread's CPU clock; if that is under 50 µs, by the wall clock.
    pub cpu_time: Duration,
    /// The solver's own count of its work.
    pub nodes: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.queue_time += more.queue_time;
        self.wall_time += more.wall_time;
        self.cpu_time += more.cpu_time;
        self.nodes += more.nodes;
    }
}
