//! Takes in two unused cells of opposite colour, however far apart, by two alternating paths
//! between them. The loops that this splits off the walk are spliced back in.

use fastrand::Rng;

use super::splice::splice;
use crate::solver::alternating::Alternating;
use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph, Path};

/// Tries in a row that may fail.
const PATIENCE: usize = 4;

/// Lengthens `path` towards `steps` steps, until it stops gaining.
pub(in crate::solver) fn augment(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let mut search = Alternating::new(graph, budget)?;
        // Many pairs at once share the cost of splicing; few at once are likelier to lose no loop.
        let (mut batch, mut failures) = (graph.size(), 0);
        while path.len() <= steps && failures < PATIENCE {
            batch = batch.min((steps + 1 - path.len()) / 2);
            let tried = budget.scope(|budget| {
                let mut cover = Cover::of(graph, path, budget)?;
                take_pairs(&mut cover, &mut search, batch, rng, budget)?;
                splice(&mut cover, budget)?;
                let mut tried = Path::new();
                cover.trace(&mut tried, budget)?;
                Ok(tried)
            })?;
            if tried.len() > path.len() {
                (batch, failures) = (2 * batch, 0);
            } else {
                (batch, failures) = (batch.div_ceil(4), failures + 1);
            }
            if tried.len() >= path.len() {
                *path = tried;
            }
        }
        Ok(())
    })
}

/// Takes in up to `pairs` pairs, within a few passes' worth of work.
fn take_pairs(
    cover: &mut Cover,
    search: &mut Alternating,
    mut pairs: usize,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    let graph = cover.graph;
    let mut sources = cover.scarcer_lacking_cells(budget)?;
    let deadline = budget.spent() + 2 * graph.size() as u64;
    // With many unused cells, most have a partner near by, and the rest can wait.
    let reach = 64 * graph.size() / (1 + sources.len()) + 64;
    let mut first_path = budget.list(reach.min(graph.size()) + 2)?;
    while pairs > 0 && !sources.is_empty() && budget.spent() < deadline {
        let source = sources.swap_remove(rng.usize(..sources.len()));
        let mut choosy = rng.fork();
        let is_partner = |cell: Cell| cover.lack(cell) == 2 && choosy.u8(..) > 64;
        let found = search.find(cover, source, reach, || rng.u8(..) & 3, is_partner, budget)?;
        let Some(partner) = found else { continue };
        first_path.clear();
        first_path.extend(search.edges_to(graph, partner));
        first_path.iter().for_each(|&(cell, side)| cover.toggle(cell, side));
        let is_partner = |cell| cell == partner;
        if search.find(cover, source, reach, || rng.u8(..) & 3, is_partner, budget)?.is_some() {
            search.edges_to(graph, partner).for_each(|(cell, side)| cover.toggle(cell, side));
            pairs -= 1;
        } else {
            first_path.iter().for_each(|&(cell, side)| cover.toggle(cell, side));
        }
    }
    Ok(())
}
