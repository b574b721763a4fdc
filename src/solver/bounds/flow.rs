//! The most edges that can be chosen with at most two at a cell, and one at the start and the door.
//!
//! A walk is such a choice, so it has no more steps. Edges join the two colours, which makes this a
//! maximum flow: the choice is largest when no alternating path joins two cells that lack an edge.

use crate::solver::alternating::Alternating;
use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph};
use crate::solver::reduce::skeleton::Skeleton;
use crate::verify::certificate::{Argument, TreeNode};

/// A bound, and the cut of the flow's network that shows it.
pub(in crate::solver) struct FlowBound {
    /// No walk has more steps.
    pub(in crate::solver) most: usize,
    search: Alternating,
    source_colour: usize,
}

/// Bounds the steps of a walk, and stops once the bound is below `least`. `None` if it cannot fall
/// below `most`. Starts from `path`, best a long one.
pub(in crate::solver) fn flow_bound(
    graph: &Graph,
    path: &[Cell],
    [least, most]: [usize; 2],
    budget: &mut Budget,
) -> Run<Option<FlowBound>> {
    let mut cover = Cover::of(graph, path, budget)?;
    let mut search = Alternating::new(graph, budget)?;
    let mut chosen = path.len() - 1;
    let sources = cover.scarcer_lacking_cells(budget)?;
    let lacking_cell = || graph.cells().find(|&cell| cover.lack(cell) > 0);
    let source_colour = match sources.first() {
        Some(&source) => graph.colour(source),
        None => lacking_cell().map_or(0, |cell| 1 - graph.colour(cell)),
    };
    let mut lacking: usize = sources.iter().map(|&cell| cover.lack(cell)).sum();
    for source in sources {
        while cover.lack(source) > 0 && chosen < most && chosen + lacking >= least {
            let lacks = |cell| cover.lack(cell) > 0;
            let Some(end) = search.find(&cover, source, usize::MAX, || 0, lacks, budget)? else {
                // No alternating path leaves what the search met, so no later one can cross it,
                // and it stays as it is.
                search.close_off();
                lacking -= cover.lack(source);
                break;
            };
            search.edges_to(graph, end).for_each(|(cell, side)| cover.toggle(cell, side));
            chosen += 1;
            lacking -= 1;
        }
    }
    Ok((chosen + lacking < most).then_some(FlowBound {
        most: chosen + lacking,
        search,
        source_colour,
    }))
}

impl FlowBound {
    /// The cut as multipliers of 1: on the sources' colour outside what is closed off, and on the
    /// other colour inside. Taking a corridor whole or not at all can only lower their bound.
    pub(in crate::solver) fn argument(&self, graph: &Graph, skeleton: &Skeleton) -> Argument {
        let is_cut =
            |cell| (graph.colour(cell) == self.source_colour) != self.search.is_closed_off(cell);
        let degrees =
            skeleton.junctions.iter().map(|junction| is_cut(junction.cell).into()).collect();
        Argument::Weights {
            scale: 1,
            cuts: Vec::new(),
            tree: vec![TreeNode::Leaf { degrees, cuts: Vec::new() }],
        }
    }
}
