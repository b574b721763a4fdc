//! Merges the loops of a cover into its walk, wherever two of them run side by side.

use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, DOWN, NONE, RIGHT};
use crate::solver::sets::Sets;

/// Two opposite edges of a square that lie on different strands are swapped for the square's
/// other two, which makes one strand of both. Loops that touch nothing so are left.
pub(super) fn splice(cover: &mut Cover, budget: &mut Budget) -> Run<()> {
    let graph = cover.graph;
    budget.scope(|budget| {
        let mut strand_of = budget.table(graph.size(), NONE)?;
        let mut on_loops: Vec<Cell> = budget.list(graph.size())?;
        let mut count = 0;
        for (index, first) in
            std::iter::once(graph.start).chain(0..graph.size() as Cell).enumerate()
        {
            budget.spend_on_scan(index)?;
            if strand_of[first as usize] == NONE && cover.sides(first) != 0 {
                for (index, cell) in cover.follow(first).enumerate() {
                    budget.spend_on_scan(index)?;
                    strand_of[cell as usize] = count;
                    on_loops.extend((count > 0).then_some(cell));
                }
                count += 1;
            }
        }
        let mut strands = Sets::new(count as usize, budget)?;
        // A merge can make room for another, so go round until there is none.
        loop {
            let before = count;
            for &cell in &on_loops {
                budget.spend(1)?;
                for (along, across) in [(DOWN, 2), (DOWN, 3), (RIGHT, 0), (RIGHT, 1)] {
                    if !cover.has(cell, along) || !graph.has_link(cell, across) {
                        continue;
                    }
                    let opposite = graph.beside(cell, across);
                    if cover.has(opposite, along)
                        && strands
                            .unite(strand_of[cell as usize], strand_of[opposite as usize])
                            .is_some()
                    {
                        cover.toggle_square(cell, along, across);
                        count -= 1;
                    }
                }
            }
            if count == before || count == 1 {
                return Ok(());
            }
        }
    })
}
