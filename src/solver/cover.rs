//! A choice of edges with at most two at each cell: a walk, and perhaps loops and loose ends.

use super::budget::{Budget, Run};
use super::graph::{Cell, Graph, Path, Side, Sides, count_sides};

pub(super) struct Cover<'a> {
    pub(super) graph: &'a Graph,
    chosen: Vec<Sides>,
}

impl<'a> Cover<'a> {
    /// The edges of `path`.
    pub(super) fn of(graph: &'a Graph, path: &[Cell], budget: &mut Budget) -> Run<Self> {
        let mut cover = Self { graph, chosen: budget.table(graph.size(), 0)? };
        for (index, step) in path.windows(2).enumerate() {
            budget.spend_on_scan(index)?;
            cover.toggle(step[0], graph.side_towards(step[0], step[1]));
        }
        Ok(cover)
    }

    #[inline]
    pub(super) fn sides(&self, cell: Cell) -> Sides {
        self.chosen[cell as usize]
    }

    #[inline]
    pub(super) fn has(&self, cell: Cell, side: Side) -> bool {
        self.sides(cell) >> side & 1 == 1
    }

    /// How many more edges the cell could take.
    #[inline]
    pub(super) fn lack(&self, cell: Cell) -> usize {
        2 - usize::from(self.graph.is_end(cell)) - count_sides(self.sides(cell))
    }

    /// The cells that could take more edges, of the colour that has fewer such cells.
    pub(super) fn scarcer_lacking_cells(&self, budget: &mut Budget) -> Run<Vec<Cell>> {
        let mut lacking =
            [budget.list(self.graph.size() / 2 + 1)?, budget.list(self.graph.size() / 2 + 1)?];
        for cell in 0..self.graph.size() as Cell {
            budget.spend_on_scan(cell as usize)?;
            if self.lack(cell) > 0 && self.graph.links(cell) != 0 {
                lacking[self.graph.colour(cell)].push(cell);
            }
        }
        let [black, white] = lacking;
        Ok(if black.len() <= white.len() { black } else { white })
    }

    #[inline]
    pub(super) fn toggle(&mut self, cell: Cell, side: Side) {
        self.chosen[cell as usize] ^= 1 << side;
        self.chosen[self.graph.beside(cell, side) as usize] ^= 1 << (side ^ 1);
    }

    /// Toggles the four edges of the square that has `corner` and its two neighbours on these sides.
    #[inline]
    pub(super) fn toggle_square(&mut self, corner: Cell, along: Side, across: Side) {
        self.toggle(corner, along);
        self.toggle(corner, across);
        self.toggle(self.graph.beside(corner, along), across);
        self.toggle(self.graph.beside(corner, across), along);
    }

    /// The cells from `first` along chosen edges, to a loose end or once around a loop.
    pub(super) fn follow(&self, first: Cell) -> impl Iterator<Item = Cell> + '_ {
        let mut behind: Sides = 0;
        std::iter::successors(Some(first), move |&cell| {
            let onward = self.sides(cell) & !behind;
            let side = onward.trailing_zeros() as Side;
            behind = 1 << ((side ^ 1) & 3);
            Some(self.graph.beside(cell, side)).filter(|&next| onward != 0 && next != first)
        })
    }

    /// Replaces `path` by the cover's walk. If the budget halts this, `path` is left as it was.
    pub(super) fn trace(&self, path: &mut Path, budget: &mut Budget) -> Run<()> {
        budget.scope(|budget| {
            let mut traced = budget.list(self.graph.size())?;
            for cell in self.follow(self.graph.start) {
                budget.spend_on_scan(traced.len())?;
                traced.push(cell);
            }
            *path = traced;
            Ok(())
        })
    }
}
