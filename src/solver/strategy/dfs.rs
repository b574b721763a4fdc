//! The pruned DFS as an engine, begun afresh with twice the work until it is done.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::budget::{Budget, Run};
use crate::solver::dfs::search;
use crate::verify::certificate::Argument;

/// The passes over the maze that the first try may take.
const FIRST_PASSES: u64 = 16;

#[derive(Default)]
pub(super) struct DfsEngine {
    tries: u32,
}

impl Engine for DfsEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(FIRST_PASSES << self.tries)
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let (nodes, target) = (self.next_cost(problem), problem.target());
        match budget.turn(nodes, |budget| search(&problem.graph, target, budget))? {
            Some(Some(path)) => problem.offer(&path, budget)?,
            Some(None) => {
                let is_accepted = |length| target.at_least(length) == length;
                problem.rule_out(is_accepted, Reason::SearchExhausted);
                problem.findings.transcript.note([Argument::Search]);
            }
            None => self.tries += 1,
        }
        Ok(Step::Continues)
    }
}
