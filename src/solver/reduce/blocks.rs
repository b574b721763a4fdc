//! Cut cells: splits the maze into the chain of biconnected blocks that leads to the door.
//!
//! A walk that left the chain would have to come back through the cut cell by which it left, so
//! no walk uses a cell outside it. Every walk crosses each block of the chain once, from one cut
//! cell to the next, so bounds on the blocks add up.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Sides};

/// What the chain allows a walk from some cell to the door.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct LengthBound {
    /// The most steps, by the count of cells.
    pub(in crate::solver) by_cells: usize,
    /// The most steps, by the count of each colour in each block.
    pub(in crate::solver) by_colours: usize,
}

/// A cell as the depth-first search met it. Visits are numbered in that order.
#[derive(Clone, Copy)]
struct Visit {
    cell: Cell,
    parent: u32,
    /// While searching, the earliest visit that the subtree has an edge to. Then, the first visit
    /// of the block that holds the edge to the parent.
    low_or_block: u32,
    untried: Sides,
    /// Whether the colour differs from the root's.
    odd: bool,
    heads_chain_block: bool,
}

/// Tables for finding the chain, again and again.
pub(in crate::solver) struct Blocks {
    visit_of: Vec<u32>,
    visits: Vec<Visit>,
    /// For a block's first visit, its cells of the root's colour and of the other.
    colours: Vec<[u32; 2]>,
}

impl Blocks {
    pub(in crate::solver) fn new(graph: &Graph, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            visit_of: budget.table(graph.size(), NONE)?,
            visits: budget.list(graph.size())?,
            colours: budget.list(graph.size())?,
        })
    }

    /// Finds the chain from `root` among the cells that are `free`. `None` if the door is cut off.
    pub(in crate::solver) fn find(
        &mut self,
        graph: &Graph,
        root: Cell,
        free: impl Fn(Cell) -> bool,
        budget: &mut Budget,
    ) -> Run<Option<LengthBound>> {
        self.search(graph, root, free, budget)?;
        let mut at = match self.visit_of[graph.door as usize] {
            NONE => return Ok(None),
            door => door as usize,
        };
        self.colours.clear();
        self.colours.push([0; 2]);
        for index in 1..self.visits.len() {
            budget.spend_on_scan(index)?;
            let Visit { parent, low_or_block: low, odd, .. } = self.visits[index];
            let block = if low >= parent {
                index as u32
            } else {
                self.visits[parent as usize].low_or_block
            };
            self.visits[index].low_or_block = block;
            self.colours.push([0; 2]);
            self.colours[block as usize][usize::from(odd)] += 1;
        }
        let mut bound = LengthBound { by_cells: 0, by_colours: 0 };
        while at != 0 {
            budget.spend(1)?;
            let head = self.visits[at].low_or_block as usize;
            self.visits[head].heads_chain_block = true;
            let entry = self.visits[head].parent as usize;
            // Past the entry the walk takes cells of the other colour and of the entry's in turn.
            let own = usize::from(self.visits[entry].odd);
            let (same, other) = (self.colours[head][own], self.colours[head][1 - own]);
            let ends_on_other = u32::from(self.visits[at].odd != self.visits[entry].odd);
            bound.by_cells += (same + other) as usize;
            bound.by_colours += (2 * other.min(same + ends_on_other) - ends_on_other) as usize;
            at = entry;
        }
        Ok(Some(bound))
    }

    /// Whether `cell` is in the chain that was found last.
    pub(in crate::solver) fn in_chain(&self, cell: Cell) -> bool {
        match self.visit_of[cell as usize] {
            NONE => false,
            0 => true,
            at => self.visits[self.visits[at as usize].low_or_block as usize].heads_chain_block,
        }
    }

    /// Hopcroft and Tarjan's search, with the parent links for a stack.
    fn search(
        &mut self,
        graph: &Graph,
        root: Cell,
        free: impl Fn(Cell) -> bool,
        budget: &mut Budget,
    ) -> Run<()> {
        while let Some(visit) = self.visits.pop() {
            budget.spend_on_scan(self.visits.len())?;
            self.visit_of[visit.cell as usize] = NONE;
        }
        let mut at = self.enter(graph, root, NONE, false);
        loop {
            let visit = &mut self.visits[at as usize];
            if visit.untried == 0 {
                budget.spend(1)?;
                let Visit { parent, low_or_block: low, .. } = *visit;
                let Some(above) = self.visits.get_mut(parent as usize) else { return Ok(()) };
                above.low_or_block = above.low_or_block.min(low);
                at = parent;
                continue;
            }
            let next = graph.beside(visit.cell, visit.untried.trailing_zeros() as u8);
            visit.untried &= visit.untried - 1;
            match self.visit_of[next as usize] {
                NONE if free(next) => {
                    budget.spend(1)?;
                    let odd = !visit.odd;
                    at = self.enter(graph, next, at, odd);
                }
                seen => visit.low_or_block = visit.low_or_block.min(seen),
            }
        }
    }

    fn enter(&mut self, graph: &Graph, cell: Cell, parent: u32, odd: bool) -> u32 {
        let index = self.visits.len() as u32;
        self.visit_of[cell as usize] = index;
        let untried = graph.links(cell);
        let visit =
            Visit { cell, parent, low_or_block: index, untried, odd, heads_chain_block: false };
        self.visits.push(visit);
        index
    }
}
