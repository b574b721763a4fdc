//! Threads, fairness and accounting. Knows the solver; knows no protobuf and no async runtime.
//!
//! A [`Call`] hands [`Job`]s to the [`Pool`] and gets them back [`Solved`]. Workers take turns
//! among callers by the CPU time each has used. A case may have up to three tries, each from the
//! start: a few microseconds on the caller's own thread, about a millisecond on the express lane if
//! slow cases hold every worker, and then a worker until it ends.

mod backlog;
mod call;
mod fair;
mod job;
mod ordered;
mod runner;
#[cfg(test)]
mod tests;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(crate) use crate::{priority::Priority, usage::Usage};
pub(crate) use call::Call;
pub(crate) use fair::Share;
pub(crate) use job::{Fault, Job, Solved};
pub(crate) use ordered::{Answers, Feed};
pub(crate) use runner::thread_cpu_time;

use backlog::Lane;
use worker::Shared;

/// The size of a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) workers: NonZeroUsize,
    /// Adds one thread that gives waiting cases a short try while slow ones hold every worker.
    pub(crate) express_lane: bool,
    /// What one case may use.
    pub(crate) memory_limit: usize,
    /// What running cases may use together. Workers stay idle to keep to it, but one always runs.
    pub(crate) running_memory: usize,
}

impl Settings {
    /// Just these workers, for one caller who wants its answers in order.
    pub(crate) fn local(workers: NonZeroUsize, memory_limit: usize) -> Self {
        Self { workers, express_lane: false, memory_limit, running_memory: usize::MAX }
    }
}

/// What a pool is doing at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Load {
    pub(crate) queued: usize,
    pub(crate) busy_workers: usize,
}

/// A fixed set of threads that solve cases. Dropping it stops them, and abandons what is left.
pub(crate) struct Pool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    pub(crate) fn start(settings: Settings) -> io::Result<Self> {
        let mut pool = Self { shared: Arc::new(Shared::new(settings)), threads: Vec::new() };
        let workers = (0..settings.workers.get()).map(|n| (format!("worker-{n}"), Lane::Workers));
        let express = settings.express_lane.then(|| ("express-lane".to_owned(), Lane::Express));
        for (name, lane) in workers.chain(express) {
            let shared = Arc::clone(&pool.shared);
            pool.threads.push(thread::Builder::new().name(name).spawn(move || shared.work(lane))?);
        }
        Ok(pool)
    }

    /// Opens a call that draws on `share`. Past `deadline` its jobs are dropped unanswered.
    pub(crate) fn call(
        &self,
        share: &Arc<Share>,
        priority: Priority,
        deadline: Option<Instant>,
    ) -> Call {
        Call::new(Arc::clone(&self.shared), Arc::clone(share), priority, deadline)
    }

    /// Opens a call for plain threads: one feeds it cases, and one takes the answers in order.
    pub(crate) fn ordered(&self, time_limit: Duration) -> (Feed, Answers) {
        ordered::open(self.call(&Arc::new(Share::new(1)), Priority::Live, None), time_limit)
    }

    /// Changes what one case may use, for those that have yet to start.
    pub(crate) fn set_memory_limit(&self, bytes: usize) {
        self.shared.set_memory_limit(bytes);
    }

    pub(crate) fn load(&self) -> Load {
        self.shared.backlog.lock().load()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.close();
        for thread in self.threads.drain(..) {
            // A thread's own panic has been printed, and there is nothing more to do about it.
            let _ = thread.join();
        }
    }
}
