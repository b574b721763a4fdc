//! The memory for all that is not running: requests, queued work, answers and kept tests.
//!
//! There is no deadlock, because whoever waits for bytes holds none that it needs to go on: a
//! request is given all that it can grow into at once, and later only gives some back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::oneshot;

use crate::priority::Priority;

/// A call that holds nothing never waits for this much. It is less than its transport's buffers.
const ALWAYS_GRANTED: usize = 32 << 10;

/// Up to this a need is small: it passes large ones that wait, and may use the headroom.
const SMALL: usize = 256 << 10;

/// So much memory, and so many cases that a worker has yet to finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Need {
    pub(crate) bytes: usize,
    pub(crate) cases: usize,
}

/// A running total, which changes only under the budget's lock.
#[derive(Default)]
struct Holding {
    bytes: AtomicUsize,
    cases: AtomicUsize,
}

impl Holding {
    fn get(&self) -> Need {
        Need { bytes: self.bytes.load(Relaxed), cases: self.cases.load(Relaxed) }
    }

    fn replace(&self, old: Need, new: Need) {
        self.bytes.store(self.bytes.load(Relaxed) - old.bytes + new.bytes, Relaxed);
        self.cases.store(self.cases.load(Relaxed) - old.cases + new.cases, Relaxed);
    }
}

/// What one caller holds, for each priority.
#[derive(Default)]
pub(crate) struct Holdings([Holding; 2]);

pub(crate) struct MemoryBudget {
    capacity: usize,
    /// What one caller may hold.
    caller_limit: Need,
    state: Mutex<BudgetState>,
}

#[derive(Default)]
struct BudgetState {
    /// For calls, which give it back as they go on.
    reserved: usize,
    /// For no call, and for as long as its holder likes.
    kept: usize,
    /// The oldest first. None of them can be granted.
    waiters: Vec<Waiter>,
    /// The least that a caller holds whose large need does not fit. Callers that hold as much wait
    /// behind it, so that it is not starved.
    line: Option<usize>,
}

struct Waiter {
    quota: Quota,
    need: Need,
    grant: oneshot::Sender<Reservation>,
}

impl MemoryBudget {
    pub(crate) fn new(capacity: usize, caller_limit: Need) -> Arc<Self> {
        Arc::new(Self { capacity, caller_limit, state: Mutex::default() })
    }

    /// Opens a call's quota.
    pub(crate) fn quota(self: &Arc<Self>, caller: &Arc<Holdings>, priority: Priority) -> Quota {
        let (budget, caller) = (Arc::clone(self), Arc::clone(caller));
        Quota(Arc::new(QuotaState { budget, caller, priority, own: Holding::default() }))
    }

    /// Counts memory that has been allocated already, and outlives its call.
    pub(crate) fn keep(self: &Arc<Self>, bytes: usize) -> KeptMemory {
        self.state.lock().kept += bytes;
        KeptMemory { budget: Arc::clone(self), bytes }
    }

    /// The same for memory that is only nice to have, if there is plenty.
    pub(crate) fn keep_if_spare(self: &Arc<Self>, bytes: usize) -> Option<KeptMemory> {
        let mut state = self.state.lock();
        let (kept, quarter) = (state.kept + bytes, self.capacity / 4);
        if state.line.is_some() || kept > 2 * quarter || kept + state.reserved > 3 * quarter {
            return None;
        }
        state.kept += bytes;
        Some(KeptMemory { budget: Arc::clone(self), bytes })
    }

    pub(crate) fn used(&self) -> usize {
        let state = self.state.lock();
        state.reserved + state.kept
    }

    /// Grants `need` if it can be. If a large one must wait for memory, it starts a line.
    fn try_grant(&self, state: &mut BudgetState, quota: &Quota, need: Need) -> Option<Reservation> {
        if !self.is_within_limit(quota, need) {
            return None;
        }
        let callers = quota.of_priority().get().bytes;
        let free = self.capacity.saturating_sub(state.kept + state.reserved);
        let headroom = SMALL.max(self.capacity / 8);
        // With next to nothing reserved, anything is granted. Else a need that is larger than
        // the whole budget would wait for ever.
        let is_alone = state.reserved <= headroom;
        let is_granted = match need.bytes {
            0 => true,
            bytes if bytes <= ALWAYS_GRANTED && quota.is_empty() => true,
            1..=SMALL => is_alone || need.bytes <= free && (quota.is_empty() || callers < free),
            _ if callers > 0 && state.line.is_some_and(|line| callers >= line) => false,
            // A caller takes more only while it holds less than is free, so that those that stall
            // leave some for the rest.
            _ if is_alone || need.bytes + headroom <= free && callers < free => true,
            _ => {
                state.line = Some(state.line.map_or(callers, |line| line.min(callers)));
                false
            }
        };
        is_granted.then(|| {
            quota.record(state, Need::default(), need);
            Reservation { quota: quota.clone(), held: need }
        })
    }

    /// A call's first bytes and its first case are within its caller's limit, so that no call waits
    /// for another. Batch work may fill half, which leaves room for live work.
    fn is_within_limit(&self, quota: &Quota, need: Need) -> bool {
        let [live, batch] = quota.0.caller.0.each_ref().map(Holding::get);
        let is_within = |part: fn(Need) -> usize| {
            let (more, most) = (part(need), part(self.caller_limit));
            more == 0
                || part(quota.0.own.get()) == 0
                || part(live) + part(batch) + more <= most
                    && (quota.0.priority == Priority::Live
                        || part(batch) + more <= most.div_ceil(2))
        };
        is_within(|need| need.bytes) && is_within(|need| need.cases)
    }

    fn serve_waiters(&self, mut state: MutexGuard<BudgetState>) {
        state.line = None;
        let mut granted = Vec::new();
        for waiter in std::mem::take(&mut state.waiters) {
            if !waiter.grant.is_closed() {
                match self.try_grant(&mut state, &waiter.quota, waiter.need) {
                    Some(reservation) => granted.push((waiter.grant, reservation)),
                    None => state.waiters.push(waiter),
                }
            }
        }
        // A reservation that nobody takes is dropped, which needs the lock.
        drop(state);
        granted.into_iter().for_each(|(grant, reservation)| _ = grant.send(reservation));
    }
}

/// One call's way to the budget.
#[derive(Clone)]
pub(crate) struct Quota(Arc<QuotaState>);

struct QuotaState {
    budget: Arc<MemoryBudget>,
    caller: Arc<Holdings>,
    priority: Priority,
    own: Holding,
}

impl Quota {
    /// Waits until `need` can be granted.
    pub(crate) async fn reserve(&self, need: Need) -> Reservation {
        let budget = &self.0.budget;
        let granted = {
            let mut state = budget.state.lock();
            if let Some(reservation) = budget.try_grant(&mut state, self, need) {
                return reservation;
            }
            let (grant, granted) = oneshot::channel();
            state.waiters.push(Waiter { quota: self.clone(), need, grant });
            granted
        };
        granted.await.expect("a waiter is kept until it is granted")
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.own.get() == Need::default()
    }

    fn of_priority(&self) -> &Holding {
        &self.0.caller.0[self.0.priority as usize]
    }

    fn record(&self, state: &mut BudgetState, old: Need, new: Need) {
        state.reserved = state.reserved - old.bytes + new.bytes;
        self.of_priority().replace(old, new);
        self.0.own.replace(old, new);
    }
}

/// Memory that a call has been granted. Dropping it gives that back.
pub(crate) struct Reservation {
    quota: Quota,
    held: Need,
}

impl Reservation {
    /// Holds `need` instead, whether or not there is room: for giving some back, and for what has
    /// turned out a little larger than it was estimated.
    pub(crate) fn resize(&mut self, need: Need) {
        let budget = &self.quota.0.budget;
        let mut state = budget.state.lock();
        self.quota.record(&mut state, std::mem::replace(&mut self.held, need), need);
        budget.serve_waiters(state);
    }

    /// Holds `bytes` more if there is room now.
    pub(crate) fn try_grow(&mut self, bytes: usize) -> bool {
        let budget = &self.quota.0.budget;
        let mut state = budget.state.lock();
        let has_room = state.kept + state.reserved + bytes <= budget.capacity;
        if has_room {
            self.quota.record(&mut state, Need::default(), Need { bytes, cases: 0 });
            self.held.bytes += bytes;
        }
        has_room
    }

    pub(crate) fn bytes(&self) -> usize {
        self.held.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(Need::default());
    }
}

/// Memory that belongs to no call. Dropping it gives that back.
pub(crate) struct KeptMemory {
    budget: Arc<MemoryBudget>,
    bytes: usize,
}

impl KeptMemory {
    /// Whether it may be kept for long: it is little, or what else is kept leaves room for calls.
    pub(crate) fn is_affordable(&self) -> bool {
        let others = self.budget.state.lock().kept - self.bytes;
        self.bytes <= ALWAYS_GRANTED || others <= self.budget.capacity / 4 * 3
    }
}

impl Drop for KeptMemory {
    fn drop(&mut self) {
        let mut state = self.budget.state.lock();
        state.kept -= self.bytes;
        self.budget.serve_waiters(state);
    }
}
