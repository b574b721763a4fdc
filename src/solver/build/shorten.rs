//! Shortens a walk by stepping straight to a neighbour that it reaches later.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Graph, Path};

/// Takes every short cut that leaves `path` at least `steps` steps.
pub(in crate::solver) fn shorten(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let place = super::places(graph, path, budget)?;
        let mut shorter: Path = budget.list(graph.size())?;
        let mut excess = path.len().saturating_sub(steps + 1);
        let mut from = 0;
        while let Some(&cell) = path.get(from) {
            budget.spend(1)?;
            shorter.push(cell);
            let later = graph.neighbours(cell).map(|next| place[next as usize] as usize);
            let to = later.filter(|&to| to <= from + 1 + excess).fold(from + 1, usize::max);
            excess -= to - (from + 1);
            from = to;
        }
        *path = shorter;
        Ok(())
    })
}
