//! Decides cases. Knows mazes; has no threads, clocks or I/O.

mod alternating;
mod answer;
mod bitboard;
mod bounds;
mod branch_and_cut;
mod branch_dp;
mod budget;
mod construct;
mod cover;
mod dfs;
mod engine_nodes;
mod graph;
mod lengths;
mod reduce;
mod sets;
mod strategy;
mod target;
mod techniques;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Reason, Verdict};
pub(crate) use engine_nodes::EngineNodes;
pub use lengths::{Completion, LengthRange, Lengths, LengthsProgress, Wanted};

use std::cell::Cell;

use budget::{Budget, Halt, Run};
use target::Target;
use techniques::Techniques;

use crate::maze::{Case, Maze, Walk};

/// A walk, or the argument that there is none.
type Proof = Result<Walk, Reason>;

/// What one case may use. Both are counted by the solver, so runs repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    nodes: u64,
    memory: usize,
}

impl Default for Limits {
    /// Any number of nodes, and 512 MiB.
    fn default() -> Self {
        Self { nodes: u64::MAX, memory: 512 << 20 }
    }
}

impl Limits {
    /// Stops after about this many nodes; one takes some tens of nanoseconds. The limit does not
    /// steer the search: a case decided under it gets the same answer without it.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }

    /// Holds at most this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }
}

/// Decides cases one after another, and keeps a small table between them to save allocating it.
/// No answer depends on the cases before it.
#[derive(Debug, Default)]
pub struct Solver {
    failures: bitboard::Failures,
    techniques: Techniques,
}

impl Solver {
    /// A solver for one thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decides `case` within `limits`.
    pub fn solve(&mut self, case: &Case, limits: Limits) -> Answer {
        self.solve_while(case, limits, || true)
    }

    /// As [`Solver::solve`], calling `keep_going` every hundred microseconds or so, and stopping
    /// once it returns false. A case that ends sooner never calls it.
    ///
    /// # Panics
    ///
    /// If the checker rejects a walk that an engine found, which would be a bug.
    pub fn solve_while(
        &mut self,
        case: &Case,
        limits: Limits,
        mut keep_going: impl FnMut() -> bool,
    ) -> Answer {
        let mut budget = Budget::new(limits.nodes, limits.memory, &mut keep_going);
        let verdict = match self.prove(case, &mut budget) {
            Ok(Ok(walk)) => match walk.check(case) {
                Ok(()) => Verdict::Yes(walk),
                Err(fault) => panic!("the checker rejected the solver's walk: {fault}"),
            },
            Ok(Err(reason)) => Verdict::No(reason),
            Err(Halt::OutOfMemory) => Verdict::OutOfMemory,
            Err(Halt::Stopped | Halt::TurnOver) => Verdict::Stopped,
        };
        Answer { verdict, nodes: budget.spent(), engines: budget.take_engine_nodes() }
    }

    /// Works out which lengths the walks through `maze` can have, or as much of that as `limits`
    /// allow.
    ///
    /// ```
    /// use tempter::{LengthRange, Limits, Maze, Solver, Wanted};
    ///
    /// let maze = Maze::from_rows(&["S..", "...", "..D"])?;
    /// let lengths = Solver::new().lengths(&maze, Wanted::Every, Limits::default());
    /// assert_eq!(lengths.possible(), Some(&[LengthRange { from: 4, to: 8 }][..]));
    /// assert_eq!(lengths.has(7), Some(false));
    /// # Ok::<(), tempter::CaseError>(())
    /// ```
    pub fn lengths(&mut self, maze: &Maze, wanted: Wanted, limits: Limits) -> Lengths {
        self.lengths_while(maze, wanted, limits, |_| true)
    }

    /// As [`Solver::lengths`], calling `keep_going` as [`Solver::solve_while`] does, with how far
    /// the work has come.
    ///
    /// # Panics
    ///
    /// If the checker rejects a walk that an engine found, which would be a bug.
    pub fn lengths_while(
        &mut self,
        maze: &Maze,
        wanted: Wanted,
        limits: Limits,
        mut keep_going: impl FnMut(LengthsProgress) -> bool,
    ) -> Lengths {
        let progress = Cell::default();
        let mut keep_going = || keep_going(progress.get());
        let mut budget = Budget::new(limits.nodes, limits.memory, &mut keep_going);
        strategy::lengths(maze, wanted, self.techniques, &mut self.failures, &progress, &mut budget)
    }

    fn prove(&mut self, case: &Case, budget: &mut Budget) -> Run<Proof> {
        let target = match Target::of(case) {
            Ok(target) => target,
            Err(reason) => return Ok(Err(reason)),
        };
        if self.techniques.has(Techniques::BITBOARD)
            && let Some(proof) = bitboard::solve(case.maze(), target, &mut self.failures, budget)?
        {
            return Ok(proof);
        }
        strategy::solve(case.maze(), target, self.techniques, budget)
    }
}
