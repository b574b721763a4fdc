//! Alternating paths: unchosen and chosen edges in turn. Toggling one gives each of its two ends
//! one more edge and leaves every other cell with as many as it had.

use super::budget::{Budget, Run};
use super::cover::Cover;
use super::graph::{Cell, Graph, Side, each_side};

/// Marks a cell that later searches need not enter.
const BARREN: u32 = u32::MAX;

/// Tables for one breadth-first search after another.
pub(super) struct Alternating {
    /// The number of the last search that met each cell.
    met_in: Vec<u32>,
    search: u32,
    came_from: Vec<Side>,
    /// The cells that the last search met, in order.
    met: Vec<Cell>,
}

impl Alternating {
    pub(super) fn new(graph: &Graph, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            met_in: budget.table(graph.size(), 0)?,
            search: 0,
            came_from: budget.table(graph.size(), 0)?,
            met: budget.list(graph.size())?,
        })
    }

    /// The nearest cell of the other colour that `accept`s, meeting at most about `reach` cells.
    /// `twist` is asked for a number below 4 that varies the order in which sides are tried.
    pub(super) fn find(
        &mut self,
        cover: &Cover,
        source: Cell,
        reach: usize,
        mut twist: impl FnMut() -> Side,
        mut accept: impl FnMut(Cell) -> bool,
        budget: &mut Budget,
    ) -> Run<Option<Cell>> {
        let graph = cover.graph;
        self.search += 1;
        self.met.clear();
        if !self.meet(source, 0) {
            return Ok(None);
        }
        // Layers alternate: cells of the source's colour leave by unchosen edges, the others by chosen.
        let (mut layer, mut by_chosen) = (0..1, false);
        while !layer.is_empty() && layer.start < reach {
            budget.spend(layer.len().div_ceil(2))?;
            for at in layer.clone() {
                let cell = self.met[at];
                let sides = cover.sides(cell) ^ if by_chosen { 0 } else { graph.links(cell) };
                let twist = twist();
                for side in
                    each_side((sides << 4 | sides) >> twist & 15).map(|side| (side + twist) & 3)
                {
                    let next = graph.beside(cell, side);
                    if self.meet(next, side ^ 1) && !by_chosen && accept(next) {
                        return Ok(Some(next));
                    }
                }
            }
            (layer, by_chosen) = (layer.end..self.met.len(), !by_chosen);
        }
        Ok(None)
    }

    /// The edges of the path that the last search found to `end`.
    pub(super) fn edges_to<'a>(
        &'a self,
        graph: &'a Graph,
        end: Cell,
    ) -> impl Iterator<Item = (Cell, Side)> + 'a {
        let edge =
            |cell: Cell| (cell != self.met[0]).then(|| (cell, self.came_from[cell as usize]));
        std::iter::successors(edge(end), move |&(cell, side)| edge(graph.beside(cell, side)))
    }

    /// Keeps later searches out of all that the last one met.
    pub(super) fn close_off(&mut self) {
        self.met.iter().for_each(|&cell| self.met_in[cell as usize] = BARREN);
    }

    pub(super) fn is_closed_off(&self, cell: Cell) -> bool {
        self.met_in[cell as usize] == BARREN
    }

    #[inline]
    fn meet(&mut self, cell: Cell, from: Side) -> bool {
        let is_new = self.met_in[cell as usize] < self.search;
        if is_new {
            self.met_in[cell as usize] = self.search;
            self.came_from[cell as usize] = from;
            self.met.push(cell);
        }
        is_new
    }
}
