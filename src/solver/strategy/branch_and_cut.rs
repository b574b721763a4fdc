//! Branch and cut as an engine, a round at a step, and now and then a rounding of its solution.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::branch_and_cut::BranchAndCut;
use crate::solver::budget::{Budget, Run};

/// The nodes for each corridor of about three rounds, since fewer seldom decide.
const NODES_PER_CORRIDOR: u64 = 48;
/// Rounding may spend this many nodes for each hundred of the rounds', before and after the solution
/// is ripe. An unripe one has many loops, and rounds slowly and badly.
const ROUNDING_PERCENT: [u64; 2] = [15, 60];
/// The nodes for each corridor that rounding must earn before it first runs.
const FIRST_DEBT: u64 = 4;

#[derive(Default)]
pub(super) struct BranchAndCutEngine {
    search: Option<BranchAndCut>,
    /// The nodes that rounding has spent beyond its share.
    debt: u64,
}

impl Engine for BranchAndCutEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        NODES_PER_CORRIDOR * problem.skeleton.corridors.len() as u64
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let step = self.advance(problem, budget);
        if let (Some(search), false) = (&mut self.search, matches!(step, Ok(Step::Continues))) {
            search.discard_log(budget);
        }
        step
    }
}

impl BranchAndCutEngine {
    fn advance(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        // It can only refute a length together with all longer ones.
        let Some(aim) = problem.open().iter().find(|&length| length >= problem.best().len()) else {
            return Ok(Step::Retires);
        };
        let keeps_log = problem.findings.transcript.is_kept();
        let search = match &mut self.search {
            Some(search) => search,
            None => {
                self.debt = FIRST_DEBT * problem.skeleton.corridors.len() as u64;
                self.search.insert(BranchAndCut::new(&problem.skeleton, keeps_log, budget)?)
            }
        };
        let began = budget.spent();
        if let Some(most) = search.bound(&problem.skeleton, aim, budget)? {
            if problem.rule_out_above(most, Reason::LinearBound) && keeps_log {
                let argument = search.argument(budget);
                problem.findings.transcript.record(budget, || argument);
            }
            if most < aim {
                return Ok(Step::Retires);
            }
        }
        let bounded = budget.spent();
        if self.debt == 0 && search.has_solution() {
            budget.scope(|budget| offer_rounding(search, problem, budget))?;
        }
        let rounding = budget.spent() - bounded;
        if !problem.is_settled() {
            search.tighten(&problem.skeleton, &mut problem.rng, budget)?;
        }
        let earned = (budget.spent() - began - rounding)
            * ROUNDING_PERCENT[usize::from(search.is_ripe())]
            / 100;
        self.debt = (self.debt + rounding).saturating_sub(earned);
        Ok(Step::Continues)
    }
}

fn offer_rounding(search: &BranchAndCut, problem: &mut Problem, budget: &mut Budget) -> Run<()> {
    let best = problem.skeleton.corridors_of(&problem.graph, problem.best(), budget)?;
    match search.round(&problem.skeleton, &best, &mut problem.rng, budget)? {
        Some(walk) if problem.skeleton.steps(&walk) >= problem.best().len() => {
            problem.offer_corridors(&walk, budget)
        }
        _ => Ok(()),
    }
}
