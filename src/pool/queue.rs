//! One line of jobs into the pool, and of results out of it.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Instant;

use super::job::{Finished, Job, Work};
use super::outbox::Outbox;
use super::threads::Crew;
use crate::usage::Usage;

/// Its jobs start in order, and it takes turns with its flow's other queues. Its owner bounds how
/// many jobs are in the pool. Dropping it cancels them, started or not.
pub(crate) struct JobQueue<W> {
    crew: Arc<Crew>,
    outbox: Arc<Outbox>,
    work: PhantomData<fn(W)>,
}

impl<W> JobQueue<W> {
    pub(super) fn new(crew: Arc<Crew>, outbox: Outbox) -> Self {
        Self { crew, outbox: Arc::new(outbox), work: PhantomData }
    }

    /// Drops the jobs that have not finished, and takes no more.
    pub(super) fn cancel(&self) {
        self.crew.change(|scheduler| scheduler.cancel(&self.outbox));
    }
}

impl<W: Work> JobQueue<W> {
    /// Queues work with one wake-up. Each has a tag, greater than the last, and its usage so far.
    pub(crate) fn submit(&self, work: impl IntoIterator<Item = (u64, W, Usage)>) {
        let now = Instant::now();
        let jobs = work.into_iter().map(|(tag, work, usage)| Job::new(tag, work, usage, now));
        let jobs = jobs.collect();
        self.crew.change(|scheduler| scheduler.add(&self.outbox, jobs));
    }

    /// Waits for at least one job to finish, in any order. Dropping the future loses none.
    pub(crate) async fn finished(&self) -> impl Iterator<Item = Finished<W>> + use<W> {
        self.outbox.take().await.into_iter().map(Job::finish)
    }

    /// The same for a plain thread. There are none if it is time to `give_up`, or after a cancel.
    pub(super) fn finished_by(&self, give_up: Instant) -> impl Iterator<Item = Finished<W>> {
        self.outbox.take_by(give_up).into_iter().map(Job::finish)
    }
}

impl<W> Drop for JobQueue<W> {
    fn drop(&mut self) {
        self.cancel();
    }
}
