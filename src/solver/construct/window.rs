//! A square part of the maze, and a walk abridged to it, so that a move of the local search costs
//! no more in a large maze than in a small one.

use std::ops::Range;

use fastrand::Rng;

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, Path};

/// About how many cells of the walk a window holds.
const CELLS: Range<usize> = 800..4000;

pub(super) struct Window {
    /// The cells inside that have a link.
    pub(super) cells: Vec<Cell>,
    is_inside: Vec<bool>,
    /// Both ends of each stretch that was abridged, in order of cell, with the places left out.
    stretches: Vec<(Cell, Range<usize>)>,
}

impl Window {
    pub(super) fn new(graph: &Graph, budget: &mut Budget) -> Run<Self> {
        let is_inside = budget.table(graph.size(), false)?;
        Ok(Self { cells: budget.list(graph.size())?, is_inside, stretches: Vec::new() })
    }

    #[inline]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.is_inside[cell as usize]
    }

    /// Moves the window onto a random cell of `path`, and writes the abridged walk to `abridged`:
    /// of each stretch outside it keeps the first cell and the last.
    pub(super) fn abridge(
        &mut self,
        graph: &Graph,
        path: &[Cell],
        abridged: &mut Path,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<()> {
        self.cells.drain(..).for_each(|cell| self.is_inside[cell as usize] = false);
        let wanted = rng.usize(CELLS);
        let reach = if path.len() <= wanted {
            graph.size()
        } else {
            (wanted * graph.size() / path.len()).isqrt() / 2
        };
        for (index, cell) in
            graph.square_around(path[rng.usize(..path.len())], reach as u32).enumerate()
        {
            budget.spend_on_scan(index)?;
            if graph.links(cell) != 0 {
                self.cells.push(cell);
                self.is_inside[cell as usize] = true;
            }
        }
        abridged.clear();
        self.stretches.clear();
        let mut place = 0;
        for run in path.chunk_by(|&a, &b| self.is_inside[a as usize] == self.is_inside[b as usize])
        {
            budget.spend(1 + run.len() / 16)?;
            match run {
                [first, _, .., last] if !self.is_inside[*first as usize] => {
                    abridged.extend([first, last]);
                    let between = place + 1..place + run.len() - 1;
                    self.stretches.extend([(*first, between.clone()), (*last, between)]);
                }
                _ => abridged.extend_from_slice(run),
            }
            place += run.len();
        }
        self.stretches.sort_unstable_by_key(|stretch| stretch.0);
        Ok(())
    }

    /// Writes out the whole of `abridged`, which was made from `path` and may have changed inside.
    pub(super) fn restore(&self, path: &[Cell], abridged: &[Cell], whole: &mut Path) {
        whole.clear();
        let mut cells = abridged.iter().copied();
        while let Some(cell) = cells.next() {
            whole.push(cell);
            if !self.contains(cell)
                && let Ok(found) = self.stretches.binary_search_by_key(&cell, |stretch| stretch.0)
            {
                let between = self.stretches[found].1.clone();
                if path[between.start - 1] == cell {
                    whole.extend_from_slice(&path[between]);
                } else {
                    whole.extend(path[between].iter().rev());
                }
                whole.extend(cells.next());
            }
        }
    }
}
