//! Shortens a walk by going straight to a cell that it reaches later: next door, or at the far end
//! of an unused corridor.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path, Side, each_side};

#[derive(Clone, Copy)]
pub(in crate::solver) struct ShortCut {
    /// The place on the walk where it begins, and the side on which it leaves.
    pub(in crate::solver) from: usize,
    pub(in crate::solver) side: Side,
    steps: usize,
    saving: usize,
}

impl ShortCut {
    /// The place on the walk where it ends.
    fn to(self) -> usize {
        self.from + self.steps + self.saving
    }
}

/// Visits the short cuts of `path`, in the order of their beginnings.
fn each_short_cut(
    graph: &Graph,
    path: &[Cell],
    budget: &mut Budget,
    mut visit: impl FnMut(ShortCut),
) -> Run<()> {
    budget.scope(|budget| {
        let place = super::places(graph, path, budget)?;
        for (from, &cell) in path.iter().enumerate() {
            budget.spend(1)?;
            for side in each_side(graph.links(cell)) {
                for (steps, (near, onward)) in (1..).zip(graph.along_corridor(cell, side)) {
                    budget.spend_on_scan(steps)?;
                    let to = place[graph.beside(near, onward) as usize];
                    if to != NONE {
                        if let saving @ 1.. = (to as usize).saturating_sub(from + steps) {
                            visit(ShortCut { from, side, steps, saving });
                        }
                        break;
                    }
                }
            }
        }
        Ok(())
    })
}

/// Visits, in order, as many short cuts as can be taken together: always the one that ends first.
pub(in crate::solver) fn separate_short_cuts(
    graph: &Graph,
    path: &[Cell],
    budget: &mut Budget,
    mut visit: impl FnMut(ShortCut),
) -> Run<()> {
    let mut pending = None::<ShortCut>;
    each_short_cut(graph, path, budget, |cut| {
        pending.take_if(|earlier| earlier.to() <= cut.from).into_iter().for_each(&mut visit);
        pending = pending.filter(|earlier| earlier.to() <= cut.to()).or(Some(cut));
    })?;
    pending.into_iter().for_each(visit);
    Ok(())
}

/// Takes every short cut that leaves `path` at least `steps` steps.
pub(in crate::solver) fn shorten(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let mut shorter: Path = budget.list(graph.size())?;
        let mut excess = path.len().saturating_sub(steps + 1);
        // The place on `path` up to which `shorter` stands for it.
        let mut done = 0;
        each_short_cut(graph, path, budget, |cut| {
            if cut.from >= done && cut.saving <= excess {
                shorter.extend_from_slice(&path[done..cut.from]);
                let along = graph.along_corridor(path[cut.from], cut.side);
                shorter.extend(along.take(cut.steps).map(|(cell, _)| cell));
                excess -= cut.saving;
                done = cut.to();
            }
        })?;
        shorter.extend_from_slice(&path[done..]);
        *path = shorter;
        Ok(())
    })
}
