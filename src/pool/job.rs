//! What goes into the pool and what comes out.

use std::any::Any;
use std::time::Instant;

use super::worker::{Fault, Interrupted, Worker};
use crate::usage::Usage;

/// Anything that the pool can run.
pub(crate) trait Work: Send + 'static {
    type Output: Send;

    /// After [`Interrupted`] it may be called again, and must then start over.
    fn run(&mut self, worker: &mut Worker) -> Result<Self::Output, Interrupted>;

    /// About the most that it and its output hold while they wait, beyond their own sizes.
    /// Running the work must not change it.
    fn bytes(&self) -> usize;

    fn summary(&self) -> Summary;

    /// Whether work like this mostly takes microseconds, and at worst a few milliseconds.
    fn is_brief(&self) -> bool {
        false
    }
}

/// What an operator is shown of some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    /// A verb, such as `solve`.
    pub(crate) kind: &'static str,
    pub(crate) size: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Maze { rows: usize, columns: usize },
    Bytes(usize),
}

/// Work that has ended.
pub(crate) struct Finished<W: Work> {
    /// As it was submitted.
    pub(crate) tag: u64,
    pub(crate) work: W,
    pub(crate) output: Result<W::Output, Fault>,
    /// Over all its attempts.
    pub(crate) usage: Usage,
}

/// Work of any type, on its way through the pool.
pub(super) struct Job {
    pub(super) tag: u64,
    pub(super) admitted: Instant,
    /// When it was admitted, or its last attempt ended.
    pub(super) waiting_since: Instant,
    pub(super) usage: Usage,
    pub(super) restarts: u32,
    /// The most that an attempt has held.
    pub(super) memory: usize,
    pub(super) task: Box<dyn Task>,
}

impl Job {
    pub(super) fn new<W: Work>(tag: u64, work: W, usage: Usage, admitted: Instant) -> Self {
        let task = Box::new(Slot { work, output: Err(Fault) });
        Self { tag, admitted, waiting_since: admitted, usage, restarts: 0, memory: 0, task }
    }

    /// `W` is the type that it was made with.
    pub(super) fn finish<W: Work>(self) -> Finished<W> {
        let slot = (self.task as Box<dyn Any>).downcast::<Slot<W>>();
        let Slot { work, output } = *slot.expect("a queue takes one type of work");
        Finished { tag: self.tag, work, output, usage: self.usage }
    }
}

/// [`Work`] that keeps its own output, so that one scheduler can hold all types of it.
pub(super) trait Task: Any + Send {
    fn run(&mut self, worker: &mut Worker) -> Result<(), Interrupted>;
    fn summary(&self) -> Summary;
}

struct Slot<W: Work> {
    work: W,
    /// It stays a fault if the work panics.
    output: Result<W::Output, Fault>,
}

impl<W: Work> Task for Slot<W> {
    fn run(&mut self, worker: &mut Worker) -> Result<(), Interrupted> {
        self.output = Ok(self.work.run(worker)?);
        Ok(())
    }

    fn summary(&self) -> Summary {
        self.work.summary()
    }
}
