//! Who is granted memory, and who waits.

use std::pin::Pin;
use std::sync::Arc;

use futures_util::FutureExt;

use super::memory::{MemoryBudget, Need, Quota, Reservation};
use crate::priority::Priority::{self, Batch, Live};

const MIB: usize = 1 << 20;

type Pending = Pin<Box<dyn Future<Output = Reservation>>>;

fn budget(capacity: usize) -> Arc<MemoryBudget> {
    MemoryBudget::new(capacity, Need { bytes: 32 * MIB, cases: 4 })
}

fn new_caller(budget: &Arc<MemoryBudget>, priority: Priority) -> Quota {
    budget.quota(&Arc::default(), priority)
}

/// Joins the waiters if it is not granted.
fn ask(quota: &Quota, bytes: usize, cases: usize) -> Result<Reservation, Pending> {
    let quota = quota.clone();
    let mut pending: Pending = Box::pin(async move { quota.reserve(Need { bytes, cases }).await });
    pending.as_mut().now_or_never().ok_or(pending)
}

/// All that is granted without a wait.
fn fill(quota: &Quota, bytes: usize, cases: usize) -> Vec<Reservation> {
    std::iter::from_fn(|| ask(quota, bytes, cases).ok()).collect()
}

#[test]
fn batch_work_fills_half_a_callers_queue_and_each_call_may_always_have_one_case() {
    let (budget, caller) = (budget(64 * MIB), Arc::default());
    let held = [Batch, Live, Live].map(|priority| fill(&budget.quota(&caller, priority), 100, 1));
    assert_eq!(held.each_ref().map(Vec::len), [2, 2, 1]);
    drop(held);
    assert_eq!(budget.used(), 0);
}

#[test]
fn callers_that_stall_leave_room_for_others_and_small_calls_never_wait() {
    let budget = budget(32 * MIB);
    let stalled: Vec<_> = (0..6).map(|_| fill(&new_caller(&budget, Live), 2 * MIB, 0)).collect();
    assert_eq!(Vec::from_iter(stalled.iter().map(Vec::len)), [8, 4, 2, 0, 0, 0]);
    let _small = fill(&new_caller(&budget, Live), 200 << 10, 0);
    assert!(budget.used() <= 32 * MIB);
    assert!(ask(&new_caller(&budget, Live), 200 << 10, 0).is_ok());
}

#[test]
fn a_large_need_is_not_starved_by_smaller_ones_and_one_past_the_budget_runs_alone() {
    let budget = budget(32 * MIB);
    let busy = new_caller(&budget, Live);
    let mut held = fill(&busy, 2 * MIB, 0);
    let mut large = ask(&new_caller(&budget, Live), 100 * MIB, 0).err().unwrap();
    while held.len() > 2 {
        assert!(large.as_mut().now_or_never().is_none());
        held.pop();
        assert!(ask(&busy, 2 * MIB, 0).is_err());
    }
    assert!(large.now_or_never().is_some());
}

#[test]
fn a_waiter_that_leaves_or_memory_that_is_kept_stops_nobody_for_good() {
    let budget = budget(8 * MIB);
    let _kept = budget.keep(8 * MIB);
    let first = ask(&new_caller(&budget, Live), 2 * MIB, 0).ok().unwrap();
    let [left, stayed] =
        [(); 2].map(|()| ask(&new_caller(&budget, Live), 2 * MIB, 0).err().unwrap());
    drop((left, first));
    assert!(stayed.now_or_never().is_some());
}
