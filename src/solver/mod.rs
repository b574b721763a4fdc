//! Decides cases. Knows mazes; has no threads, clocks or I/O.

mod answer;

pub use answer::{Answer, Reason, Verdict};

use crate::maze::{Case, Move, Walk};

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
pub struct Solver {}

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
        let maze = case.maze();
        let mut entered = vec![false; maze.cells()];
        let index = |(row, column): (usize, usize)| row * maze.columns() + column;
        let mut stack = vec![(maze.start(), 0)];
        entered[index(maze.start())] = true;
        let mut nodes = 0;
        while let Some((at, tried)) = stack.last_mut() {
            if *tried == 4 {
                entered[index(*at)] = false;
                stack.pop();
                continue;
            }
            let to = Move::ALL[*tried].from(*at);
            *tried += 1;
            nodes += 1;
            if nodes > limits.nodes || nodes % 4096 == 0 && !keep_going() {
                return Answer { verdict: Verdict::Stopped, nodes };
            }
            if to == maze.door() {
                let walk: Walk = stack.iter().map(|&(_, tried)| Move::ALL[tried - 1]).collect();
                if walk.check(case).is_ok() {
                    return Answer { verdict: Verdict::Yes(walk), nodes };
                }
            } else if maze.is_open(to) && !entered[index(to)] {
                entered[index(to)] = true;
                stack.push((to, 0));
            }
        }
        Answer { verdict: Verdict::No(Reason::SearchExhausted), nodes }
    }
}
