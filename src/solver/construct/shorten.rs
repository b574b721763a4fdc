//! Shortens a walk by going straight to a cell that it reaches later: next door, or at the far end
//! of an unused corridor.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Graph, NONE, Path, each_side};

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
            budget.spend(2)?;
            shorter.push(cell);
            // The saving, the side to leave on, and the place where the short cut ends.
            let mut best = (0, 0, from + 1);
            for side in each_side(graph.links(cell)) {
                for (length, (near, onward)) in (1..).zip(graph.along_corridor(cell, side)) {
                    budget.spend_on_scan(length)?;
                    let to = place[graph.beside(near, onward) as usize];
                    if to != NONE {
                        let saving = (to as usize).saturating_sub(from + length);
                        if saving <= excess && saving > best.0 {
                            best = (saving, side, to as usize);
                        }
                        break;
                    }
                }
            }
            let (saving, side, to) = best;
            if saving > 0 {
                shorter.extend(
                    graph
                        .along_corridor(cell, side)
                        .take(to - from - saving)
                        .skip(1)
                        .map(|step| step.0),
                );
            }
            excess -= saving;
            from = to;
        }
        *path = shorter;
        Ok(())
    })
}
