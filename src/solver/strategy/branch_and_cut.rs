//! Branch and cut as an engine, a round at a step.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::branch_and_cut::BranchAndCut;
use crate::solver::budget::{Budget, Run};

/// The nodes for each corridor of about three rounds, since fewer seldom decide.
const NODES_PER_CORRIDOR: u64 = 48;

#[derive(Default)]
pub(super) struct BranchAndCutEngine(Option<BranchAndCut>);

impl Engine for BranchAndCutEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        NODES_PER_CORRIDOR * problem.skeleton.corridors.len() as u64
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let step = self.round(problem, budget);
        if let (Some(search), false) = (&mut self.0, matches!(step, Ok(Step::Continues))) {
            search.discard_log(budget);
        }
        step
    }
}

impl BranchAndCutEngine {
    fn round(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        // It can only refute a length together with all longer ones.
        let best = problem.best().len() - 1;
        let Some(aim) = problem.open().iter().find(|&length| length > best) else {
            return Ok(Step::Retires);
        };
        let search = match &mut self.0 {
            Some(search) => search,
            None => {
                let keeps_log = problem.findings.transcript.is_kept();
                self.0.insert(BranchAndCut::new(&problem.skeleton, keeps_log, budget)?)
            }
        };
        if let Some(most) = search.bound(&problem.skeleton, aim, budget)? {
            if problem.rule_out_above(most, Reason::LinearBound)
                && problem.findings.transcript.is_kept()
            {
                let argument = search.argument(budget);
                problem.findings.transcript.record(budget, || argument);
            }
            if most < aim {
                return Ok(Step::Retires);
            }
        }
        if let Some(corridors) = search.tighten(&problem.skeleton, aim, &mut problem.rng, budget)? {
            problem.offer_corridors(&corridors, budget)?;
        }
        Ok(Step::Continues)
    }
}
