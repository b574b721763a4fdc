//! The engine of dynamic programming: plans until carrying the plan out is cheap beside planning more.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::branch_dp::{self, Assessment, LengthWindow, Plan, WindowTables};
use crate::solver::budget::{Budget, Run};
use crate::verify::certificate::Extreme;

/// The nodes for each corridor that the first, greedy plan takes.
const PLANNING_NODES: u64 = 48;
/// A plan is carried out once that costs at most this many times the next annealing.
const READINESS: u64 = 8;
/// Annealing seldom wins more than this factor, so a plan that costs far more waits.
const MOST_ANNEALING_GAIN: u64 = 256;
/// Filling the tables is given up at this many times its estimate, which then grows twice as much.
const OVERRUN: u64 = 8;

/// A maze is narrow if its plan costs at most this many nodes a corridor. The tables then mostly
/// finish first, so their work is charged one node in `NARROW_DISCOUNT`.
const NARROW_NODES: u64 = 700;
const NARROW_DISCOUNT: u64 = 6;
/// Before it has a plan, a maze is guessed to be narrow if it has at most this many corridors for a
/// hundred steps of its bound. Open floor has 200.
const NARROW_CORRIDORS_PERCENT: u64 = 125;
/// With fewer corridors than this, the other engines are quicker even if it is narrow.
const FEW_CORRIDORS: u64 = 300;

#[derive(Default)]
pub(super) struct TablesEngine(Option<Planned>);

struct Planned {
    plan: Plan,
    assessment: Assessment,
    /// What the assessment is multiplied by, since it has proved too low.
    doubt: f64,
    /// The nodes for the next annealing.
    effort: u64,
    /// Whether the longest walk has been worked out.
    knows_longest: bool,
}

impl Engine for TablesEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        match &self.0 {
            None => PLANNING_NODES * problem.skeleton.corridors.len() as u64,
            Some(planned) if planned.is_ready() => planned.estimate(),
            Some(planned) => {
                planned.effort.saturating_add(planned.estimate() / MOST_ANNEALING_GAIN)
            }
        }
    }

    fn discount(&self, problem: &Problem) -> u64 {
        let corridors = problem.skeleton.corridors.len() as u64;
        let bound = problem.findings.bound().unwrap_or(0) as u64;
        let is_narrow = match &self.0 {
            None => 100 * corridors <= NARROW_CORRIDORS_PERCENT * bound,
            Some(planned) => planned.estimate() <= NARROW_NODES * corridors,
        };
        if is_narrow && corridors >= FEW_CORRIDORS { NARROW_DISCOUNT } else { 1 }
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let nodes = self.next_cost(problem);
        match &mut self.0 {
            None => {
                budget.hold(Plan::bytes(&problem.skeleton))?;
                let Some(plan) = Plan::greedy(&problem.skeleton, &mut problem.rng, budget)? else {
                    return Ok(Step::Retires);
                };
                let assessment = plan.assess(budget)?;
                self.0 = Some(Planned {
                    plan,
                    assessment,
                    doubt: 1.0,
                    effort: nodes,
                    knows_longest: false,
                });
            }
            Some(planned) if planned.is_ready() => {
                let nodes = nodes.saturating_mul(OVERRUN);
                if !budget.scope(|budget| planned.carry_out(problem, nodes, budget))? {
                    planned.doubt *= 2.0 * OVERRUN as f64;
                }
            }
            Some(planned) => planned.replan(problem, budget)?,
        }
        Ok(Step::Continues)
    }
}

impl Planned {
    fn estimate(&self) -> u64 {
        (self.assessment.cost * self.doubt) as u64
    }

    fn is_ready(&self) -> bool {
        self.estimate() <= self.effort.saturating_mul(READINESS) && self.assessment.is_workable
    }

    fn replan(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<()> {
        budget.scope(|budget| {
            let mut plan = self.plan.copy(budget)?;
            plan.anneal(self.effort, &mut problem.rng, budget)?;
            let assessment = plan.assess(budget)?;
            if assessment.cost < self.assessment.cost {
                (self.plan, self.assessment) = (plan, assessment);
            }
            self.effort = self.effort.saturating_mul(2);
            Ok(())
        })
    }

    /// False if filling the tables needs more than `nodes`. The longest walk comes first: it is much
    /// quicker to find than sets of lengths, and mostly enough.
    fn carry_out(&mut self, problem: &mut Problem, nodes: u64, budget: &mut Budget) -> Run<bool> {
        let plan = &self.plan;
        if !self.knows_longest {
            let longest = |budget: &mut Budget| branch_dp::longest(&problem.skeleton, plan, budget);
            let Some(corridors) = budget.turn(nodes, longest)? else { return Ok(false) };
            self.knows_longest = true;
            if problem.rule_out_above(problem.skeleton.steps(&corridors), Reason::LongestWalk) {
                problem
                    .findings
                    .transcript
                    .record(budget, || Ok(LengthWindow::LONGEST_ALONE.argument(plan)));
            }
            if !problem.is_settled() {
                problem.offer_corridors(&corridors, budget)?;
            }
            return Ok(true);
        }
        let window = next_window(problem);
        let fill =
            |budget: &mut Budget| WindowTables::fill(&problem.skeleton, plan, window, budget);
        let Some(tables) = budget.turn(nodes, fill)? else { return Ok(false) };
        if problem.rule_out(|length| tables.has(length) == Some(false), Reason::NoSuchLength) {
            problem.findings.transcript.record(budget, || Ok(window.argument(plan)));
        }
        // Longest first, since a walk's short cuts show many of the lengths below it.
        let mut limit = usize::MAX;
        while let Some(length) = problem.open().below(limit).filter(|_| !problem.is_settled()) {
            budget.spend(1)?;
            if tables.has(length) == Some(true) {
                problem.offer_corridors(&tables.corridors(length, budget)?, budget)?;
            }
            limit = length;
        }
        Ok(true)
    }
}

/// A narrow window with some of the open lengths. Gaps lie mostly near the two extremes, so each
/// extreme gets the lengths that are nearer to it, unless one window over all is hardly wider.
fn next_window(problem: &Problem) -> LengthWindow {
    let (shortest, longest) = (problem.shortest, problem.best().len() - 1);
    let ([least, most], middle) = (problem.open_span(), shortest.midpoint(longest));
    let from_longest = |length| LengthWindow { extreme: Extreme::Longest, slack: longest - length };
    let from_shortest =
        |length| LengthWindow { extreme: Extreme::Shortest, slack: length - shortest };
    match (problem.open().below(middle), problem.open().iter().find(|&length| length >= middle)) {
        (None, _) => from_longest(least),
        (_, None) => from_shortest(most),
        (Some(low), Some(high)) if 2 * (high - low) < longest - shortest => from_longest(least),
        (_, Some(high)) => from_longest(high),
    }
}
