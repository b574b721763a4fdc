//! Branch and cut as an engine, a round at a step.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::branch_and_cut::{BranchAndCut, Finding};
use crate::solver::budget::{Budget, Run};

#[derive(Default)]
pub(super) struct BranchAndCutEngine(Option<(BranchAndCut, usize)>);

impl Engine for BranchAndCutEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        // Three rounds, since fewer seldom decide.
        64 * problem.skeleton.corridors.len() as u64
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let (search, steps) = match &mut self.0 {
            Some(search) => search,
            None => {
                let steps = problem.target().least();
                self.0.insert((BranchAndCut::new(&problem.skeleton, steps, budget)?, steps))
            }
        };
        match search.advance(&problem.skeleton, &mut problem.rng, budget)? {
            None => return Ok(Step::Continues),
            Some(Finding::AllShorter) => {
                _ = problem.rule_out_above(*steps - 1, Reason::LinearBound)
            }
            Some(Finding::LongEnough(corridors)) => problem.offer_corridors(&corridors, budget)?,
        }
        Ok(Step::Retires)
    }
}
