//! The memory that all callers' queues share.
//!
//! A caller may take more only while it holds less than is free, so those that do not read leave
//! some for the rest. Waiters stand in no line, so one that cannot be served stops no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tokio::sync::Notify;

pub(super) struct QueueMemory {
    free: AtomicUsize,
    freed: Notify,
}

impl QueueMemory {
    pub(super) fn new(bytes: usize) -> Arc<Self> {
        Arc::new(Self { free: AtomicUsize::new(bytes), freed: Notify::new() })
    }

    pub(super) fn open_account(self: &Arc<Self>) -> Arc<Account> {
        Arc::new(Account { shared: Arc::clone(self), held: AtomicUsize::new(0) })
    }
}

/// What one caller holds.
pub(super) struct Account {
    shared: Arc<QueueMemory>,
    held: AtomicUsize,
}

impl Account {
    pub(super) fn try_take(self: &Arc<Self>, bytes: usize) -> Option<Portion> {
        let left = |free: usize| free.checked_sub(bytes).filter(|_| self.held.load(SeqCst) < free);
        self.shared.free.try_update(SeqCst, SeqCst, left).ok()?;
        self.held.fetch_add(bytes, SeqCst);
        Some(Portion { account: Arc::clone(self), bytes })
    }

    /// Never ends if there are not so many `bytes` in all.
    pub(super) async fn take(self: &Arc<Self>, bytes: usize) -> Portion {
        loop {
            let freed = self.shared.freed.notified();
            if let Some(portion) = self.try_take(bytes) {
                return portion;
            }
            freed.await;
        }
    }
}

/// Dropping it gives the bytes back.
pub(super) struct Portion {
    account: Arc<Account>,
    bytes: usize,
}

impl Drop for Portion {
    fn drop(&mut self) {
        let Account { shared, held } = &*self.account;
        held.fetch_sub(self.bytes, SeqCst);
        shared.free.fetch_add(self.bytes, SeqCst);
        shared.freed.notify_waiters();
    }
}
