//! The engine of dynamic programming: plans until carrying the plan out is cheap beside planning more.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::branch_dp::{self, Assessment, Plan};
use crate::solver::budget::{Budget, Run};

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
            None => 48 * problem.skeleton.corridors.len() as u64,
            Some(planned) if planned.is_ready() => planned.estimate(),
            // Annealing seldom wins more than a few hundredfold, so a dear plan waits.
            Some(planned) => planned.effort.saturating_add(planned.estimate() / 256),
        }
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
                match budget
                    .turn(nodes.saturating_mul(8), |budget| planned.carry_out(problem, budget))?
                {
                    Some(step) => return Ok(step),
                    None => planned.doubt *= 16.0,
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
        self.estimate() <= self.effort.saturating_mul(8) && self.assessment.is_workable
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

    /// The longest walk first: it is much quicker to find than every length, and mostly enough.
    fn carry_out(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        if !self.knows_longest {
            let corridors = branch_dp::longest(&problem.skeleton, &self.plan, budget)?;
            problem.rule_out_above(problem.skeleton.steps(&corridors), Reason::LongestWalk);
            self.knows_longest = true;
            problem.offer_corridors(&corridors, budget)?;
            return Ok(Step::Continues);
        }
        let (target, span) = (problem.target(), [problem.shortest, problem.best().len() - 1]);
        match branch_dp::exact(&problem.skeleton, &self.plan, target, span, budget)? {
            Some(corridors) => problem.offer_corridors(&corridors, budget)?,
            None => {
                _ = problem
                    .rule_out(|length| target.at_least(length) == length, Reason::NoSuchLength)
            }
        }
        Ok(Step::Continues)
    }
}
