//! The solver's two questions, as work for the pool.

use std::cell::Cell;
use std::time::Duration;

use super::job::{Extent, Summary, Work};
use super::worker::{Interrupted, Worker};
use crate::maze::{Case, Maze};
use crate::solver::{Answer, BITBOARD_CELLS, Lengths, LengthsProgress, Wanted, Watch};

/// Decides a case. `Verdict::Stopped` means that it used all its CPU time.
#[derive(Debug)]
pub(crate) struct SolveWork {
    pub(crate) case: Case,
    pub(crate) time_limit: Duration,
    /// Give a NO its certificate.
    pub(crate) certificate: bool,
    /// Pass a NO through the certificate checker.
    pub(crate) verify: bool,
}

impl Work for SolveWork {
    type Output = Answer;

    fn run(&mut self, worker: &mut Worker) -> Result<Answer, Interrupted> {
        worker.search(self.time_limit, |solver, limits, watch| {
            let limits = limits.with_certificate(self.certificate).with_verification(self.verify);
            let answer = solver.solve_watched(&self.case, limits, watch);
            let nodes = answer.nodes;
            (answer, nodes)
        })
    }

    fn bytes(&self) -> usize {
        bytes_for(self.case.maze())
    }

    fn summary(&self) -> Summary {
        summary("solve", self.case.maze())
    }

    fn is_brief(&self) -> bool {
        self.case.maze().cells().max(self.case.steps() as usize) <= BITBOARD_CELLS
    }
}

/// Works out a maze's lengths, as far as its CPU time allows.
pub(crate) struct LengthsWork {
    pub(crate) maze: Maze,
    pub(crate) wanted: Wanted,
    pub(crate) time_limit: Duration,
    observer: Box<dyn FnMut(LengthsProgress) + Send>,
}

impl LengthsWork {
    pub(crate) fn new(maze: Maze, wanted: Wanted, time_limit: Duration) -> Self {
        Self { maze, wanted, time_limit, observer: Box::new(drop) }
    }

    /// Has `observer` told how far the work has come, every hundred microseconds or so.
    pub(crate) fn observed_by(
        self,
        observer: impl FnMut(LengthsProgress) + Send + 'static,
    ) -> Self {
        Self { observer: Box::new(observer), ..self }
    }
}

/// A watch that first runs a closure.
struct Observing<'a, F>(F, &'a mut dyn Watch);

impl<F: FnMut()> Watch for Observing<'_, F> {
    fn keep_going(&mut self, memory_held: usize) -> bool {
        (self.0)();
        self.1.keep_going(memory_held)
    }
}

impl Work for LengthsWork {
    type Output = Lengths;

    fn run(&mut self, worker: &mut Worker) -> Result<Lengths, Interrupted> {
        worker.search(self.time_limit, |solver, limits, watch| {
            let progress = Cell::default();
            let watch = &mut Observing(|| (self.observer)(progress.get()), watch);
            let lengths = solver.lengths_watched(&self.maze, self.wanted, limits, watch, &progress);
            let nodes = lengths.nodes();
            (lengths, nodes)
        })
    }

    fn bytes(&self) -> usize {
        bytes_for(&self.maze)
    }

    fn summary(&self) -> Summary {
        summary("lengths", &self.maze)
    }
}

/// A bit a cell for the maze, and two for a walk in a vector that may be half empty.
fn bytes_for(maze: &Maze) -> usize {
    maze.cells() * 5 / 8
}

fn summary(kind: &'static str, maze: &Maze) -> Summary {
    Summary { kind, size: Extent::Maze { rows: maze.rows(), columns: maze.columns() } }
}
