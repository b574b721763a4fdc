//! Whom work is for: a caller's share of the pool, and where the cost is written down.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::priority::Priority;

/// Live work counts as this many times the weight of batch work. It is finite so that batch work
/// is never starved.
const LIVE_WEIGHT: u64 = 16;

/// One caller's claim on the workers, which all its calls draw on.
#[derive(Debug)]
pub(crate) struct Share {
    name: String,
    weight: AtomicU32,
    /// For each priority. Changed only under the scheduler's lock.
    virtual_time: [AtomicU64; 2],
}

impl Share {
    /// With a weight of 1.
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), weight: AtomicU32::new(1), virtual_time: Default::default() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// `weight` is at least 1.
    pub(crate) fn set_weight(&self, weight: u32) {
        self.weight.store(weight, Relaxed);
    }
}

/// Is told what work costs as it runs, so that work which never ends in an answer counts too.
pub(crate) trait Ledger: Send + Sync {
    fn charge(&self, cpu_time: Duration, nodes: u64);
}

/// One caller's work of one priority: what the scheduler is fair to.
#[derive(Clone, Debug)]
pub(crate) struct Flow {
    pub(crate) share: Arc<Share>,
    pub(crate) priority: Priority,
}

impl PartialEq for Flow {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.share, &other.share) && self.priority == other.priority
    }
}

impl Flow {
    /// CPU time over weight, in nanoseconds. The flow with the least is served next.
    pub(super) fn virtual_time(&self) -> u64 {
        self.share.virtual_time[self.priority as usize].load(Relaxed)
    }

    /// Virtual time never goes back.
    pub(super) fn advance_to(&self, virtual_time: u64) {
        self.share.virtual_time[self.priority as usize].fetch_max(virtual_time, Relaxed);
    }

    /// The virtual time that so much CPU time costs this flow.
    pub(super) fn price(&self, cpu_time: Duration) -> u64 {
        let urgency = if self.priority == Priority::Live { LIVE_WEIGHT } else { 1 };
        cpu_time.as_nanos() as u64 / (urgency * u64::from(self.share.weight.load(Relaxed)))
    }
}
