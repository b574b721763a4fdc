//! One stream of jobs into the pool, and of results out of it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::backlog::Lane;
use super::runner::Runner;
use super::worker::Shared;
use super::{Job, Priority, Share, Solved};
use crate::solver::Limits;

/// A try on the caller's own thread: about the cost of waking a worker and being woken by it.
const QUICK_NODES: u64 = 512;

/// What the pool's threads see of a call.
pub(super) struct CallState {
    pub(super) share: Arc<Share>,
    pub(super) priority: Priority,
    deadline: Option<Instant>,
    cancelled: AtomicBool,
    outbox: Mutex<Outbox>,
}

#[derive(Default)]
struct Outbox {
    solved: Vec<Solved>,
    waker: Option<Waker>,
}

impl CallState {
    pub(super) fn new(share: Arc<Share>, priority: Priority, deadline: Option<Instant>) -> Self {
        let (cancelled, outbox) = Default::default();
        Self { share, priority, deadline, cancelled, outbox }
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.cancelled.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Hands over a run of results with one wake-up.
    pub(super) fn deliver(&self, solved: &mut Vec<Solved>) {
        if solved.is_empty() {
            return;
        }
        let mut outbox = self.outbox.lock();
        outbox.solved.append(solved);
        let waker = outbox.waker.take();
        drop(outbox);
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

/// Its owner bounds how many jobs are in the pool. Dropping it cancels them, running or not.
pub(crate) struct Call {
    pool: Arc<Shared>,
    state: Arc<CallState>,
}

impl Call {
    pub(super) fn new(
        pool: Arc<Shared>,
        share: Arc<Share>,
        priority: Priority,
        deadline: Option<Instant>,
    ) -> Self {
        Self { pool, state: Arc::new(CallState::new(share, priority, deadline)) }
    }

    /// Gives a job that was admitted just now a few microseconds on this thread, and returns it if
    /// that is not enough. Pass a solved one's CPU time on to [`Call::charge`].
    #[allow(clippy::result_large_err, reason = "both sides are the same case, and as large")]
    pub(crate) fn try_quickly(&self, mut job: Job) -> Result<Solved, Job> {
        thread_local!(static RUNNER: RefCell<Runner> = RefCell::new(Runner::new()));
        let limits =
            Limits::default().with_memory(self.pool.memory_limit()).with_nodes(QUICK_NODES);
        let now = job.waiting_since;
        match RUNNER.with_borrow_mut(|runner| runner.attempt(&mut job, limits, now, |_| true)) {
            Some(verdict) => Ok(job.solved(verdict)),
            None => Err(job),
        }
    }

    /// Counts CPU time that was spent on the caller's own thread against its share.
    pub(crate) fn charge(&self, cpu: Duration) {
        self.pool.backlog.lock().queue(Lane::Workers).charge_aside(&self.state.share, cpu);
    }

    /// Queues a run of jobs with one wake-up.
    pub(crate) fn submit(&self, jobs: impl Iterator<Item = Job>) {
        let mut backlog = self.pool.backlog.lock();
        if !self.state.is_abandoned() {
            backlog.add(&self.state, jobs);
            self.pool.wake(&backlog);
        }
    }

    /// Moves the jobs that have ended, in any order, to the empty `into`.
    pub(crate) fn poll_solved(&self, waker: &Waker, into: &mut Vec<Solved>) -> Poll<()> {
        let mut outbox = self.state.outbox.lock();
        if outbox.solved.is_empty() {
            outbox.waker = Some(waker.clone());
            return Poll::Pending;
        }
        std::mem::swap(&mut outbox.solved, into);
        Poll::Ready(())
    }

    pub(super) fn cancel(&self) {
        let mut backlog = self.pool.backlog.lock();
        self.state.cancelled.store(true, Relaxed);
        backlog.forget(&self.state);
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.cancel();
    }
}
