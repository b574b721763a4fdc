//! Branch and cut as an engine, a round at a step. Now and then it rounds its solution to a walk,
//! or polishes a district of the best walk.

use std::ops::Range;

use fastrand::Rng;

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::branch_and_cut::BranchAndCut;
use crate::solver::budget::{Budget, Halt, Run};
use crate::solver::reduce::skeleton::Skeleton;
use crate::solver::{Reason, Techniques};

/// The nodes for each corridor of about three rounds, since fewer seldom decide.
const NODES_PER_CORRIDOR: u64 = 48;
/// It settles most cases that last until its first turn, so later turns are charged one node in this many.
const STARTED_DISCOUNT: u64 = 2;
/// Rounding may spend this many nodes for each hundred of the rounds', before and after the solution
/// is ripe. An unripe one has many loops, and rounds slowly and badly.
const ROUNDING_PERCENT: [u64; 2] = [15, 60];
/// The nodes for each corridor that rounding must earn before it first runs.
const FIRST_DEBT: u64 = 4;
/// The junctions of a district. A maze of no more than the largest is not polished.
const DISTRICT_SIZES: Range<usize> = 600..2400;
/// Once the solution is ripe, polishing may spend as many nodes as the rest. Each run of this many
/// tries that gain nothing charges it once more,
const FRUITLESS_TRIES: u64 = 8;
/// up to this many times.
const MOST_SURCHARGE: u64 = 8;

#[derive(Default)]
pub(super) struct BranchAndCutEngine {
    search: Option<BranchAndCut>,
    /// The nodes that rounding has spent beyond its share.
    debt: u64,
    /// The nodes that polishing has earned. It is below zero after a costly try.
    polishing_credit: i64,
    /// Its tries since the last that gained.
    fruitless_tries: u64,
}

impl Engine for BranchAndCutEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        NODES_PER_CORRIDOR * problem.skeleton.corridors.len() as u64
    }

    fn discount(&self, _: &Problem) -> u64 {
        if self.search.is_some() { STARTED_DISCOUNT } else { 1 }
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
        let (began, cells) = (budget.spent(), problem.best().len());
        let may_polish = problem.skeleton.junctions.len() > DISTRICT_SIZES.end
            && problem.techniques.has(Techniques::POLISHING);
        if may_polish && self.polishing_credit > 0 && search.has_solution() {
            let size = problem.rng.usize(DISTRICT_SIZES);
            match offer(problem, budget, |skeleton, best, rng, budget| {
                search.polish(skeleton, best, size, rng, budget)
            }) {
                // The bound matters more, and needs no memory for a district.
                Err(Halt::OutOfMemory) => {
                    problem.techniques = problem.techniques.without(Techniques::POLISHING)
                }
                outcome => outcome?,
            }
            let has_gained = problem.best().len() > cells;
            self.fruitless_tries = if has_gained { 0 } else { self.fruitless_tries + 1 };
            let surcharge = (1 + self.fruitless_tries / FRUITLESS_TRIES).min(MOST_SURCHARGE);
            self.polishing_credit -= (surcharge * (budget.spent() - began)) as i64;
            return Ok(Step::Continues);
        }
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
            offer(problem, budget, |skeleton, best, rng, budget| {
                search.round(skeleton, best, rng, budget)
            })?;
        }
        let rounding = budget.spent() - bounded;
        if !problem.is_settled() {
            search.tighten(&problem.skeleton, &mut problem.rng, budget)?;
        }
        let earned = (budget.spent() - began - rounding)
            * ROUNDING_PERCENT[usize::from(search.is_ripe())]
            / 100;
        self.debt = (self.debt + rounding).saturating_sub(earned);
        if search.is_ripe() {
            self.polishing_credit += (budget.spent() - began) as i64;
        }
        Ok(Step::Continues)
    }
}

/// Offers the walk that `make` makes from the best one, if it is longer.
fn offer(
    problem: &mut Problem,
    budget: &mut Budget,
    make: impl FnOnce(&Skeleton, &[u32], &mut Rng, &mut Budget) -> Run<Option<Vec<u32>>>,
) -> Run<()> {
    budget.scope(|budget| {
        let best = problem.skeleton.corridors_of(&problem.graph, problem.best(), budget)?;
        match make(&problem.skeleton, &best, &mut problem.rng, budget)? {
            Some(walk) if problem.skeleton.steps(&walk) >= problem.best().len() => {
                problem.offer_corridors(&walk, budget)
            }
            _ => Ok(()),
        }
    })
}
