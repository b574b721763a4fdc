//! The flow bound as an engine.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::bounds::flow::flow_bound;
use crate::solver::budget::{Budget, Run};

/// The passes over the maze that the first try is expected to take. Each later one gets four times
/// as many.
const FIRST_PASSES: u64 = 8;
/// A try is given up at this many times its expected work.
const OVERRUN: u64 = 8;

/// It mostly ends far within its turn; if not, it begins afresh with a longer one.
#[derive(Default)]
pub(super) struct FlowEngine {
    tries: u32,
}

impl Engine for FlowEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(FIRST_PASSES << (2 * self.tries))
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let nodes = OVERRUN * self.next_cost(problem);
        self.tries += 1;
        budget.scope(|budget| {
            let find = |budget: &mut Budget| {
                flow_bound(&problem.graph, problem.best(), problem.open_span(), budget)
            };
            let Some(bound) = budget.turn(nodes, find)? else { return Ok(Step::Continues) };
            if let Some(bound) = bound
                && problem.rule_out_above(bound.most, Reason::DegreeBound)
            {
                let Problem { graph, skeleton, findings, .. } = problem;
                findings.transcript.record(budget, || Ok(bound.argument(graph, skeleton)));
            }
            Ok(Step::Retires)
        })
    }
}
