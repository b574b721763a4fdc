//! Which argument runs when on a maze too large for a bitboard: the cheap ones first and once,
//! then the dear ones in turns.

mod builder;
mod engines;
mod planner;
mod turns;

use fastrand::Rng;
use turns::Step;

use super::budget::{Budget, Run};
use super::graph::{Cell, Graph, NONE, Path};
use super::reduce::blocks::{Blocks, LengthBound};
use super::reduce::distance::{distances, shortest_path};
use super::reduce::skeleton::Skeleton;
use super::target::Target;
use super::{Proof, Reason, Techniques, construct};
use crate::maze::Maze;

/// A case with the cells that no accepted walk uses cut away, and what is known of it so far.
pub(super) struct Problem {
    graph: Graph,
    skeleton: Skeleton,
    target: Target,
    /// The shortest walk's steps, and a number that no walk passes.
    span: [usize; 2],
    /// A walk that is still too short.
    path: Path,
    rng: Rng,
}

impl Problem {
    /// The nodes of a few passes over what is left of the maze.
    fn passes(&self, count: u64) -> u64 {
        count * (self.span[1] + self.graph.size() / 8) as u64
    }

    fn yes(&self, path: &[Cell]) -> Step {
        Step::Decided(Ok(self.graph.walk(path)))
    }

    /// Tries to make a walk of an accepted length out of one that is longer than the least.
    fn fit(&mut self, corridors: &[u32], budget: &mut Budget) -> Run<Option<Step>> {
        budget.scope(|budget| {
            budget.hold(self.graph.size() * size_of::<Cell>())?;
            let mut path = self.skeleton.path(&self.graph, corridors, budget)?;
            let steps = self.target.up_to(path.len() - 1).last().expect("the walk is long enough");
            // If no short cuts add up to the excess, take more and grow again.
            for undershoot in [0, 4, 16, 64, 256] {
                construct::shorten(
                    &self.graph,
                    &mut path,
                    steps.saturating_sub(undershoot),
                    budget,
                )?;
                construct::add_ears(&self.graph, &mut path, steps, &mut self.rng, budget)?;
                construct::grow(&self.graph, &mut path, steps, budget)?;
                if path.len() == steps + 1 {
                    return Ok(Some(self.yes(&path)));
                }
            }
            Ok(None)
        })
    }
}

pub(super) fn solve(
    maze: &Maze,
    target: Target,
    techniques: Techniques,
    budget: &mut Budget,
) -> Run<Proof> {
    let mut graph = Graph::of(maze, budget)?;
    let mut path = budget.list(graph.size())?;
    shortest_path(&graph, &mut path, budget)?;
    let Some(shortest) = path.len().checked_sub(1) else { return Ok(Err(Reason::Unreachable)) };
    let target = match target.no_shorter_than(shortest) {
        Ok(target) => target,
        Err(reason) => return Ok(Err(reason)),
    };
    let open = maze.open_bits().iter().map(|word| word.count_ones() as usize).sum();
    if target.least() >= open {
        return Ok(Err(Reason::TooFewCells));
    }
    if techniques.has(Techniques::GROWTH) {
        construct::grow(&graph, &mut path, target.least(), budget)?;
    }
    if path.len() == target.least() + 1 {
        return Ok(Ok(graph.walk(&path)));
    }
    let mut bound = keep_chain(&mut graph, budget)?;
    if let Some(most) = target.up_to(bound.by_colours).last()
        && techniques.has(Techniques::NEARNESS)
        && keep_within(&mut graph, most, budget)?
    {
        bound = keep_chain(&mut graph, budget)?;
    }
    if bound.by_cells < target.least() {
        return Ok(Err(Reason::TooFewCells));
    }
    if bound.by_colours < target.least() {
        return Ok(Err(Reason::ColourCount));
    }
    let skeleton = Skeleton::of(&graph, budget)?;
    let span = [shortest, bound.by_colours];
    let mut problem = Problem { graph, skeleton, target, span, path, rng: Rng::with_seed(0) };
    let runners = engines::chosen(&problem, techniques);
    turns::take_turns(&mut problem, runners, budget)
}

/// Cuts the graph down to its chain of blocks.
fn keep_chain(graph: &mut Graph, budget: &mut Budget) -> Run<LengthBound> {
    budget.scope(|budget| {
        let mut blocks = Blocks::new(graph, budget)?;
        let bound = blocks.find(graph, graph.start, |_| true, budget)?;
        graph.retain(|cell| blocks.in_chain(cell), budget)?;
        Ok(bound.expect("the shortest walk is never cut"))
    })
}

/// Cuts the cells that lie further from the start and the door together than `most` steps allow,
/// and says whether there were any.
fn keep_within(graph: &mut Graph, most: usize, budget: &mut Budget) -> Run<bool> {
    budget.scope(|budget| {
        let from_start = distances(graph, graph.start, most, budget)?;
        let to_door = distances(graph, graph.door, most, budget)?;
        let is_near = |cell| match [from_start[cell as usize], to_door[cell as usize]] {
            [NONE, _] | [_, NONE] => false,
            [first, second] => (first + second) as usize <= most,
        };
        graph.retain(is_near, budget)
    })
}
