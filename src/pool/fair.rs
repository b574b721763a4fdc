//! Whose turn it is: start-time fair queueing by CPU time among callers, and within a caller live
//! calls before batch ones, each in rotation.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::backlog::{CallId, Lane};
use crate::priority::Priority;

/// How far work done off the workers can put a caller behind the others. That work takes no worker
/// from them, so without a bound it could keep the caller's long cases waiting for ever.
const MOST_DEBT_ASIDE: Duration = Duration::from_millis(100);

/// One caller's claim on the pool, which all its calls draw on.
#[derive(Debug)]
pub(crate) struct Share {
    weight: AtomicU32,
    /// Nanoseconds of CPU over the weight, for each lane. Changed only under the backlog's lock.
    used: [AtomicU64; 2],
}

impl Share {
    /// `weight` is at least 1.
    pub(crate) fn new(weight: u32) -> Self {
        Self { weight: AtomicU32::new(weight), used: Default::default() }
    }

    pub(crate) fn weight(&self) -> u32 {
        self.weight.load(Relaxed)
    }

    pub(crate) fn set_weight(&self, weight: u32) {
        self.weight.store(weight, Relaxed);
    }

    fn price(&self, cpu: Duration) -> u64 {
        cpu.as_nanos() as u64 / u64::from(self.weight())
    }
}

/// A call's place among its caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(Priority, u64);

/// The calls that wait for one lane.
pub(super) struct FairQueue {
    lane: Lane,
    waiting: Vec<(Arc<Share>, BTreeMap<Ticket, CallId>)>,
    /// Where a caller that has been idle joins, so that idleness earns no credit.
    floor: u64,
    tickets: u64,
}

impl FairQueue {
    pub(super) fn new(lane: Lane) -> Self {
        Self { lane, waiting: Vec::new(), floor: 0, tickets: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Puts a call behind its caller's others of that priority.
    pub(super) fn push(&mut self, share: &Arc<Share>, priority: Priority, call: CallId) -> Ticket {
        self.used(share).fetch_max(self.floor, Relaxed);
        self.tickets += 1;
        let ticket = Ticket(priority, self.tickets);
        match self.position(share) {
            Some(at) => _ = self.waiting[at].1.insert(ticket, call),
            None => self.waiting.push((Arc::clone(share), BTreeMap::from([(ticket, call)]))),
        }
        ticket
    }

    pub(super) fn remove(&mut self, share: &Arc<Share>, ticket: Ticket) {
        let Some(at) = self.position(share) else { return };
        self.waiting[at].1.remove(&ticket);
        if self.waiting[at].1.is_empty() {
            self.waiting.remove(at);
        }
    }

    /// The call whose turn it is. It keeps its place until it is removed.
    pub(super) fn next(&mut self) -> Option<CallId> {
        let callers = self.waiting.iter().map(|(share, calls)| (self.used(share), calls));
        let (used, calls) = callers.min_by_key(|(used, _)| used.load(Relaxed))?;
        self.floor = self.floor.max(used.load(Relaxed));
        calls.values().next().copied()
    }

    /// Charges for time on this lane.
    pub(super) fn charge(&mut self, share: &Arc<Share>, cpu: Duration) {
        let price = share.price(cpu);
        let used = self.used(share).fetch_add(price, Relaxed) + price;
        // Time that nobody waited for is no debt.
        if self.is_empty() {
            self.floor = self.floor.max(used);
        }
    }

    /// Charges for time spent elsewhere.
    pub(super) fn charge_aside(&mut self, share: &Share, cpu: Duration) {
        if !self.is_empty() && !cpu.is_zero() {
            let used = self.used(share).load(Relaxed).max(self.floor) + share.price(cpu);
            self.used(share)
                .fetch_max(used.min(self.floor + share.price(MOST_DEBT_ASIDE)), Relaxed);
        }
    }

    fn used<'a>(&self, share: &'a Share) -> &'a AtomicU64 {
        &share.used[self.lane as usize]
    }

    fn position(&self, share: &Arc<Share>) -> Option<usize> {
        self.waiting.iter().position(|(other, _)| Arc::ptr_eq(other, share))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASE: Duration = Duration::from_millis(10);

    /// Serves `turns` cases of calls that never run dry, and lists whose they were.
    fn serve(queue: &mut FairQueue, shares: &[&Arc<Share>], turns: usize) -> Vec<CallId> {
        let turn = |_| {
            let call = queue.next().unwrap();
            queue.charge(shares[call], CASE);
            call
        };
        (0..turns).map(turn).collect()
    }

    #[test]
    fn turns_follow_the_weights() {
        let (light, heavy) = (Arc::new(Share::new(1)), Arc::new(Share::new(4)));
        let mut queue = FairQueue::new(Lane::Workers);
        queue.push(&light, Priority::Live, 0);
        queue.push(&heavy, Priority::Batch, 1);
        let turns = serve(&mut queue, &[&light, &heavy], 100);
        assert_eq!(turns.iter().filter(|&&call| call == 0).count(), 20);
    }

    #[test]
    fn neither_idleness_nor_uncontested_work_is_remembered() {
        let (early, late) = (Arc::new(Share::new(1)), Arc::new(Share::new(1)));
        let mut queue = FairQueue::new(Lane::Workers);
        queue.charge(&early, Duration::from_secs(60));
        queue.push(&late, Priority::Live, 1);
        queue.push(&early, Priority::Live, 0);
        assert_eq!(serve(&mut queue, &[&early, &late], 4), [1, 0, 1, 0]);
    }

    #[test]
    fn work_aside_is_charged_up_to_a_bound() {
        let (quick, slow) = (Arc::new(Share::new(1)), Arc::new(Share::new(1)));
        let mut queue = FairQueue::new(Lane::Workers);
        queue.push(&slow, Priority::Live, 1);
        queue.charge_aside(&quick, Duration::from_secs(3600));
        queue.push(&quick, Priority::Live, 0);
        let turns = serve(&mut queue, &[&quick, &slow], 100);
        assert_eq!(turns.iter().position(|&call| call == 0), Some(11));
    }
}
