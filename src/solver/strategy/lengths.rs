//! Works out a whole maze's lengths: the cheap arguments first, then the engines in turns.

use std::cell::Cell;

use super::findings::{Findings, Goal};
use super::problem::{Problem, keep};
use super::short_lengths::ShortLengthsEngine;
use super::turns::Contender;
use super::{engines, turns};
use crate::maze::Maze;
use crate::solver::bitboard::{self, Failures};
use crate::solver::budget::{Budget, Halt, Run};
use crate::solver::graph::Graph;
use crate::solver::reduce::distance::shortest_path;
use crate::solver::target::Target;
use crate::solver::{
    Completion, LengthRange, Lengths, LengthsProgress, Reason, Techniques, Wanted, construct,
};

/// Beside the shares in [`engines`].
const SHORT_LENGTHS_SHARE: u64 = 8;

pub(in crate::solver) fn lengths(
    maze: &Maze,
    wanted: Wanted,
    techniques: Techniques,
    failures: &mut Failures,
    progress: &Cell<LengthsProgress>,
    budget: &mut Budget,
) -> Lengths {
    // A walk has the parity of the straight distance, and enters no more cells than there are.
    let (start, door) = (maze.start(), maze.door());
    let from = start.0.abs_diff(door.0) + start.1.abs_diff(door.1);
    let range = LengthRange { from, to: from + (maze.cells() - 1 - from) / 2 * 2 };
    let listed = |ranges| (wanted == Wanted::Every).then_some(ranges);
    let mut known = Lengths {
        shortest: None,
        longest: None,
        bound: Some(range.to),
        walk: None,
        possible: listed(Vec::new()),
        unknown: listed(vec![range]),
        completion: Completion::Complete,
        nodes: 0,
        engines: Default::default(),
    };
    let findings = Findings::new(maze, Goal::Lengths(wanted), range, Some(progress), budget);
    let outcome = findings.and_then(|mut findings| {
        let outcome = settle(&mut findings, techniques, failures, budget);
        known.shortest = findings.shortest;
        known.bound = findings.bound();
        known.possible = listed(findings.possible.ranges());
        known.unknown = listed(findings.open.ranges());
        let is_settled = findings.is_settled();
        known.walk = findings.walk;
        if is_settled { Ok(()) } else { outcome }
    });
    known.longest = known.walk.as_ref().map(|walk| walk.steps());
    known.completion = match outcome {
        Ok(()) => Completion::Complete,
        Err(Halt::OutOfMemory) => Completion::OutOfMemory,
        Err(Halt::Stopped | Halt::TurnOver) => Completion::Stopped,
    };
    (known.nodes, known.engines) = (budget.spent(), budget.take_engine_nodes());
    known
}

fn settle(
    findings: &mut Findings,
    techniques: Techniques,
    failures: &mut Failures,
    budget: &mut Budget,
) -> Run<()> {
    let mut graph = Graph::of(findings.maze, budget)?;
    let mut path = budget.list(graph.size())?;
    shortest_path(&graph, &mut path, budget)?;
    let Some(shortest) = path.len().checked_sub(1) else {
        findings.rule_out_above(0, Reason::Unreachable);
        return Ok(());
    };
    findings.rule_out_below(shortest);
    keep(findings, &graph, &path, budget)?;
    findings.shortest = Some(shortest);
    let bound = super::keep_chain(&mut graph, budget)?.by_colours;
    findings.rule_out_above(bound, Reason::ColourCount);
    if techniques.has(Techniques::GROWTH) {
        construct::grow(&graph, &mut path, bound, budget)?;
        keep(findings, &graph, &path, budget)?;
    }
    if techniques.has(Techniques::BITBOARD) {
        search_bitboard(findings, failures, budget)?;
    }
    if findings.is_settled() {
        return Ok(());
    }
    let mut problem = Problem::new(graph, shortest, path, techniques, findings, budget)?;
    let mut engines = engines::chosen(&problem, budget)?;
    if techniques.has(Techniques::NEARNESS)
        && matches!(problem.findings.goal, Goal::Lengths(Wanted::Every))
    {
        engines.push(Contender::new(
            "short_lengths",
            ShortLengthsEngine::default(),
            SHORT_LENGTHS_SHARE,
        ));
    }
    turns::take_turns(&mut problem, engines, budget)
}

/// Asks the bitboard search for the open lengths, longest first, for as long as it answers.
fn search_bitboard(
    findings: &mut Findings,
    failures: &mut Failures,
    budget: &mut Budget,
) -> Run<()> {
    while let Some(steps) = findings.open.most() {
        match bitboard::solve(findings.maze, Target::exactly(steps), failures, budget)? {
            Some(Ok(walk)) => findings.record(walk, budget)?,
            Some(Err(reason)) => _ = findings.rule_out(|length| length == steps, reason),
            None => break,
        }
    }
    Ok(())
}
