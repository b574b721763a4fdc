//! What goes into the pool and what comes out.

use std::time::{Duration, Instant};

use crate::maze::Case;
use crate::solver::Verdict;
use crate::usage::Usage;

/// A case on its way through the pool.
#[derive(Debug)]
pub(crate) struct Job {
    pub(super) tag: u64,
    pub(super) case: Case,
    pub(super) time_limit: Duration,
    /// When it was admitted, or its last try ended.
    pub(super) waiting_since: Instant,
    pub(super) usage: Usage,
}

impl Job {
    /// `tag` rises through a call, and comes back with the answer. `time_limit` is CPU time.
    pub(crate) fn new(tag: u64, case: Case, time_limit: Duration, admitted: Instant) -> Self {
        Self { tag, case, time_limit, waiting_since: admitted, usage: Usage::default() }
    }

    /// What its tries have cost so far.
    pub(crate) fn usage(&self) -> Usage {
        self.usage
    }

    /// The most memory that a job or its answer holds while it waits.
    pub(crate) fn bytes_for(case: &Case) -> usize {
        // A bit a cell for the maze, and two for the walk in a vector that may be half empty.
        size_of::<Self>() + size_of::<Solved>() + case.maze().cells() * 5 / 8
    }

    pub(super) fn solved(self, verdict: Result<Verdict, Fault>) -> Solved {
        Solved { tag: self.tag, case: self.case, verdict, usage: self.usage }
    }
}

/// A job that has ended.
#[derive(Debug)]
pub(crate) struct Solved {
    pub(crate) tag: u64,
    pub(crate) case: Case,
    /// [`Verdict::Stopped`] means that the case used all its CPU time.
    pub(crate) verdict: Result<Verdict, Fault>,
    pub(crate) usage: Usage,
}

/// The solver panicked, which cost this case alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver failed on this case, which is a bug")]
pub(crate) struct Fault;
