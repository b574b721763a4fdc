//! The most edges that can be chosen with at most two at a cell, and one at the start and the door.
//!
//! A walk is such a choice, so it has no more steps. Edges join the two colours, which makes this a
//! flow: the choice is largest when no alternating path joins two cells that lack an edge.

use crate::solver::alternating::Alternating;
use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph};

/// Whether every walk has fewer than `steps` steps. Starts from `path`, best a long one.
pub(in crate::solver) fn flow_refutes(
    graph: &Graph,
    path: &[Cell],
    steps: usize,
    budget: &mut Budget,
) -> Run<bool> {
    budget.scope(|budget| {
        let mut cover = Cover::of(graph, path, budget)?;
        let mut search = Alternating::new(graph, budget)?;
        let mut chosen = path.len() - 1;
        let sources = cover.scarcer_lacking_cells(budget)?;
        let mut lacking: usize = sources.iter().map(|&cell| cover.lack(cell)).sum();
        for source in sources {
            while cover.lack(source) > 0 && (chosen + 1..=chosen + lacking).contains(&steps) {
                let lacks = |cell| cover.lack(cell) > 0;
                let Some(end) = search.find(&cover, source, usize::MAX, || 0, lacks, budget)?
                else {
                    // No alternating path leaves what the search met, so no later one can cross
                    // it, and it stays as it is.
                    search.close_off();
                    lacking -= cover.lack(source);
                    break;
                };
                search.edges_to(graph, end).for_each(|(cell, side)| cover.toggle(cell, side));
                chosen += 1;
                lacking -= 1;
            }
        }
        Ok(chosen < steps)
    })
}
