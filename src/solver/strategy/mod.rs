//! Which argument runs when on a maze too large for a bitboard: the cheap ones first and once,
//! then the expensive ones in turns.

mod branch_and_cut;
mod builder;
mod dfs;
mod engines;
mod findings;
mod flow;
mod lengths;
mod mix;
mod problem;
mod residues;
mod short_lengths;
mod tables;
mod turns;
mod working_walk;

use findings::{Findings, Goal};
pub(super) use lengths::lengths;
use problem::Problem;

use super::budget::{Budget, Run};
use super::certify::Transcript;
use super::graph::{Graph, NONE};
use super::reduce::blocks::{Blocks, LengthBound};
use super::reduce::distance::{distances, shortest_path};
use super::target::Target;
use super::{Decision, LengthRange, Reason, Techniques, construct};
use crate::maze::Maze;
use crate::verify::certificate::Argument;

pub(super) fn solve(
    maze: &Maze,
    target: Target,
    techniques: Techniques,
    transcript: &mut Transcript,
    budget: &mut Budget,
) -> Run<Decision> {
    let mut graph = Graph::of(maze, budget)?;
    let mut path = budget.list(graph.size())?;
    shortest_path(&graph, &mut path, budget)?;
    let Some(shortest) = path.len().checked_sub(1) else { return Ok(Err(Reason::Unreachable)) };
    let (first, target) = match target.no_shorter_than(shortest) {
        Ok(later) => (target.least(), later),
        Err(reason) => return Ok(Err(reason)),
    };
    let no = |reason| if first < shortest { Reason::Combined } else { reason };
    let open = maze.open_bits().iter().map(|word| word.count_ones() as usize).sum();
    if target.least() >= open {
        return Ok(Err(no(Reason::TooFewCells)));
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
        transcript.note([Argument::Near, Argument::Blocks]);
    }
    if bound.by_cells < target.least() {
        return Ok(Err(no(Reason::TooFewCells)));
    }
    if bound.by_colours < target.least() {
        return Ok(Err(no(Reason::ColourCount)));
    }
    let range = LengthRange { from: shortest, to: bound.by_colours };
    let mut findings = Findings::new(maze, Goal::OneOf(target), range, None, budget)?;
    findings.transcript = std::mem::take(transcript);
    let mut problem = Problem::new(graph, shortest, path, techniques, &mut findings, budget)?;
    let engines = engines::chosen(&problem, budget)?;
    turns::take_turns(&mut problem, engines, budget)?;
    *transcript = findings.transcript;
    Ok(findings.walk.ok_or_else(|| no(findings.reason.expect("an engine closed the lengths"))))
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
