//! How a call reaches the pool and the memory budget, in its caller's name.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;

use super::wire::KeepGoing;
use crate::pool::{Extent, Flow, Interrupted, JobQueue, Ledger, Quota, Summary, Work, Worker};
use crate::server::access::Caller;
use crate::server::daemon::Daemon;
use crate::usage::Usage;

/// So many bytes take some tens of microseconds to read or compare, which a network thread can
/// spare. More go to the pool.
pub(super) const TINY: usize = 8 << 10;

#[derive(Clone)]
pub(super) struct CallContext {
    pub(super) daemon: Arc<Daemon>,
    pub(super) caller: Arc<Caller>,
    pub(super) flow: Flow,
    pub(super) ledger: Arc<dyn Ledger>,
}

impl CallContext {
    pub(super) fn quota(&self) -> Quota {
        self.daemon.budget.quota(&self.caller.holdings, self.flow.priority)
    }

    pub(super) fn queue<W: Work>(&self) -> JobQueue<W> {
        self.daemon.pool.queue(&self.flow, Arc::clone(&self.ledger))
    }

    /// Charges for work on a network thread, as the pool does for work on its own.
    pub(super) fn charge(&self, usage: Usage) {
        self.ledger.charge(usage.cpu_time, usage.nodes);
        self.daemon.pool.charge(&self.flow, usage.cpu_time);
    }

    /// Does `kind` of work on so many `bytes`: here if they are few, else in the pool.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        (kind, bytes): (&'static str, usize),
        work: impl FnMut(&mut Worker) -> Result<T, Interrupted> + Send + 'static,
    ) -> Result<(T, Usage), Status> {
        let summary = Summary { kind, size: Extent::Bytes(bytes) };
        self.complete(Chore { summary, work }, bytes <= TINY).await
    }

    /// Finds the fields of a message. Most have few however long they are, so it is tried here.
    pub(super) async fn scan<T: Send + 'static>(
        &self,
        bytes: usize,
        mut read: impl FnMut(KeepGoing) -> T + Send + 'static,
    ) -> Result<(T, Usage), Status> {
        let summary = Summary { kind: "read", size: Extent::Bytes(bytes) };
        let work = move |worker: &mut Worker| read_on(worker, &mut read);
        self.complete(Chore { summary, work }, true).await
    }

    /// Runs one piece of work to its end, after a first try here if `may_be_quick`.
    async fn complete<W: Work>(
        &self,
        mut work: W,
        may_be_quick: bool,
    ) -> Result<(W::Output, Usage), Status> {
        let (mut output, mut usage) = (None, Usage::default());
        if may_be_quick {
            (output, usage) = self.daemon.pool.first_try(&mut work, Instant::now());
            self.charge(usage);
        }
        if output.is_none() {
            let queue = self.queue();
            queue.submit([(0, work, usage)]);
            let finished = queue.finished().await.next().expect("there is at least one");
            (output, usage) = (Some(finished.output), finished.usage);
        }
        let output = output.and_then(Result::ok);
        Ok((output.ok_or_else(|| Status::internal("the daemon failed, which is a bug"))?, usage))
    }
}

/// Runs one of the readers in `wire` so that it can be paused.
pub(super) fn read_on<T>(
    worker: &mut Worker,
    read: impl FnOnce(KeepGoing) -> T,
) -> Result<T, Interrupted> {
    let mut outcome = Ok(());
    let result = read(&mut || {
        outcome = worker.check();
        outcome.is_ok()
    });
    outcome.map(|()| result)
}

/// A closure as work for the pool.
struct Chore<F> {
    summary: Summary,
    work: F,
}

impl<T: Send, F> Work for Chore<F>
where
    F: FnMut(&mut Worker) -> Result<T, Interrupted> + Send + 'static,
{
    type Output = T;

    fn run(&mut self, worker: &mut Worker) -> Result<T, Interrupted> {
        (self.work)(worker)
    }

    /// Its request's reservation covers it.
    fn bytes(&self) -> usize {
        0
    }

    fn summary(&self) -> Summary {
        self.summary
    }
}
