//! The flow bound as an engine.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::bounds::flow::flow_refutes;
use crate::solver::budget::{Budget, Run};

/// It mostly ends far within its turn; if not, it begins afresh with a longer one.
#[derive(Default)]
pub(super) struct FlowEngine {
    tries: u32,
}

impl Engine for FlowEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(8 << (2 * self.tries))
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let nodes = 8 * self.next_cost(problem);
        self.tries += 1;
        let steps = problem.target().least();
        let refutes =
            |budget: &mut Budget| flow_refutes(&problem.graph, problem.best(), steps, budget);
        let Some(is_refuted) = budget.turn(nodes, refutes)? else { return Ok(Step::Continues) };
        if is_refuted {
            problem.rule_out_above(steps - 1, Reason::DegreeBound);
        }
        Ok(Step::Retires)
    }
}
