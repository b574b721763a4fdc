//! Where the pool's threads leave one queue's finished jobs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;

use super::job::Job;
use super::share::{Flow, Ledger};

/// What the pool knows of a queue. Its address is the queue's identity.
pub(super) struct Outbox {
    pub(super) flow: Flow,
    pub(super) ledger: Option<Arc<dyn Ledger>>,
    is_closed: AtomicBool,
    finished: Mutex<Vec<Job>>,
    /// One for a taker that is a task, and one for a taker that is a thread.
    wakes_task: Notify,
    wakes_thread: Condvar,
}

impl Outbox {
    pub(super) fn new(flow: Flow, ledger: Option<Arc<dyn Ledger>>) -> Self {
        let (is_closed, finished, wakes_task, wakes_thread) = Default::default();
        Self { flow, ledger, is_closed, finished, wakes_task, wakes_thread }
    }

    /// Whether no more jobs will come, because nobody wants them or because all have come.
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub(super) fn close(&self) {
        let _finished = self.finished.lock();
        self.is_closed.store(true, Relaxed);
        self.wakes_thread.notify_one();
    }

    /// Hands over a run of jobs with one wake-up.
    pub(super) fn deliver(&self, jobs: &mut Vec<Job>) {
        if !jobs.is_empty() {
            self.finished.lock().append(jobs);
            self.wakes_task.notify_one();
            self.wakes_thread.notify_one();
        }
    }

    /// Waits for at least one job. Dropping the future loses none.
    pub(super) async fn take(&self) -> Vec<Job> {
        loop {
            let jobs = std::mem::take(&mut *self.finished.lock());
            if !jobs.is_empty() {
                return jobs;
            }
            self.wakes_task.notified().await;
        }
    }

    /// Blocks until there is a job, the outbox is closed, or it is time to `give_up`.
    pub(super) fn take_by(&self, give_up: Instant) -> Vec<Job> {
        let mut finished = self.finished.lock();
        let is_quiet = |jobs: &mut Vec<Job>| jobs.is_empty() && !self.is_closed();
        self.wakes_thread.wait_while_until(&mut finished, is_quiet, give_up);
        std::mem::take(&mut finished)
    }
}
