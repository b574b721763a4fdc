//! What work cost.

use std::ops::AddAssign;
use std::time::Duration;

/// What a case cost, over all its tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Usage {
    pub(crate) queue_time: Duration,
    pub(crate) wall_time: Duration,
    /// By the thread's CPU clock; for a try that ends within 50 µs, its wall time.
    pub(crate) cpu_time: Duration,
    pub(crate) nodes: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.queue_time += more.queue_time;
        self.wall_time += more.wall_time;
        self.cpu_time += more.cpu_time;
        self.nodes += more.nodes;
    }
}
