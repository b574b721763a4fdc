//! Lengthens a walk by long detours through unused cells, which reach rooms behind narrow doors.

use fastrand::Rng;

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path};

/// One pass along `path`, to at most `steps` steps. From each cell a depth-first search spans the
/// unused cells that no earlier one has met; the branch that rejoins the walk with most gain is taken.
pub(in crate::solver) fn add_ears(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let place = super::places(graph, path, budget)?;
        let mut parent = budget.table(graph.size(), NONE)?;
        let mut longer: Path = budget.list(graph.size())?;
        let mut lacking = (steps + 1).saturating_sub(path.len());
        let mut from = 0;
        while let Some(&root) = path.get(from) {
            longer.push(root);
            let (mut cell, mut depth) = (root, 0);
            // The gain, the detour's last cell, and the place where it rejoins.
            let mut best = (0, root, from + 1);
            // When little is lacking, a deep search would pass the short detours by.
            let deepest = lacking + rng.usize(..32);
            loop {
                budget.spend(1)?;
                let is_new = |&next: &Cell| place[next as usize] & parent[next as usize] == NONE;
                let onward = graph.neighbours(cell).filter(is_new).filter(|_| depth < deepest);
                let most_hemmed_in = onward.min_by_key(|&next| {
                    (graph.neighbours(next).filter(is_new).count(), rng.u8(..))
                });
                if let Some(next) = most_hemmed_in {
                    parent[next as usize] = cell;
                    (cell, depth) = (next, depth + 1);
                    for to in graph.neighbours(cell).map(|next| place[next as usize] as usize) {
                        let gain = (from + depth + 1).saturating_sub(to);
                        if to > from && gain > best.0 && gain <= lacking {
                            best = (gain, cell, to);
                        }
                    }
                } else if cell == root {
                    break;
                } else {
                    (cell, depth) = (parent[cell as usize], depth - 1);
                }
            }
            let (gain, mut cell, to) = best;
            let detour = longer.len();
            while cell != root {
                budget.spend_on_scan(longer.len())?;
                longer.push(cell);
                cell = parent[cell as usize];
            }
            longer[detour..].reverse();
            lacking -= gain;
            from = to;
        }
        *path = longer;
        Ok(())
    })
}
