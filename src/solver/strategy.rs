//! Which engine runs when: the cheap arguments first, then the dear ones in turns.

use fastrand::Rng;

use super::blocks::Blocks;
use super::budget::{Budget, Run};
use super::distance::shortest_path;
use super::graph::Graph;
use super::target::Target;
use super::{Proof, Reason, build, search};
use crate::maze::Maze;

pub(super) fn solve(maze: &Maze, target: Target, budget: &mut Budget) -> Run<Proof> {
    let mut graph = Graph::of(maze, budget)?;
    let mut path = budget.list(graph.size())?;
    shortest_path(&graph, &mut path, budget)?;
    if path.is_empty() {
        return Ok(Err(Reason::Unreachable));
    }
    let target = match target.no_shorter_than(path.len() - 1) {
        Ok(target) => target,
        Err(reason) => return Ok(Err(reason)),
    };
    build::grow(&graph, &mut path, target.least(), budget)?;
    if path.len() == target.least() + 1 {
        return Ok(Ok(graph.walk(&path)));
    }
    let room = budget.scope(|budget| {
        let mut blocks = Blocks::new(&graph, budget)?;
        let room = blocks.find(&graph, graph.start, |_| true, budget)?;
        graph.retain(|cell| blocks.in_chain(cell), budget)?;
        Ok(room.expect("there is a shortest walk"))
    })?;
    if room.by_cells < target.least() {
        return Ok(Err(Reason::TooFewCells));
    }
    if room.by_colours < target.least() {
        return Ok(Err(Reason::ColourCount));
    }
    let mut rng = Rng::with_seed(0);
    loop {
        let before = path.len();
        build::add_ears(&graph, &mut path, target.least(), &mut rng, budget)?;
        build::grow(&graph, &mut path, target.least(), budget)?;
        if path.len() == target.least() + 1 {
            return Ok(Ok(graph.walk(&path)));
        }
        if path.len() == before {
            break;
        }
    }
    let found = search::search(&graph, target, budget)?;
    Ok(found.map(|path| graph.walk(&path)).ok_or(Reason::SearchExhausted))
}
