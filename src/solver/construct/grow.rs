//! Lengthens a walk two steps at a time, by pushing an edge out over two unused cells.

use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph, Path, Side};

/// Grows `path` to `steps` steps, or as far towards that as such detours go.
pub(in crate::solver) fn grow(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let mut cover = Cover::of(graph, path, budget)?;
        let mut lacking = (steps + 1).saturating_sub(path.len());
        let mut edges: Vec<(Cell, Side)> = budget.list(lacking.min(graph.size()) + 1)?;
        for step in path.windows(2) {
            edges.push((step[0], graph.side_towards(step[0], step[1])));
            while let Some((cell, along)) = edges.pop().filter(|_| lacking > 0) {
                budget.spend(1)?;
                let far = graph.beside(cell, along);
                let is_unused = |from, side| {
                    graph.has_link(from, side) && cover.sides(graph.beside(from, side)) == 0
                };
                let has_room = |&side: &Side| is_unused(cell, side) && is_unused(far, side);
                if let Some(across) = [along ^ 2, along ^ 3].into_iter().find(has_room) {
                    cover.toggle_square(cell, along, across);
                    lacking -= 2;
                    // The outermost edge goes on first: long straight fingers pack tightly.
                    edges.extend([
                        (far, across),
                        (cell, across),
                        (graph.beside(cell, across), along),
                    ]);
                }
            }
        }
        cover.trace(path, budget)
    })
}
