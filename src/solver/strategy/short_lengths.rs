//! The engine for the short lengths that are left open when every length is wanted.
//!
//! Few cells are near enough to serve a short walk, so such a length is quick to decide as a case
//! of its own, where the engines for the whole maze would be slow to.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::budget::{Budget, Run};
use crate::solver::certify::Transcript;
use crate::solver::target::Target;

/// The work allowed for a length, in passes. It doubles each time that it is not enough.
const FIRST_PASSES: u64 = 16;
/// A length is short if the best walk is this many times as long.
const SHORT: usize = 3;

#[derive(Default)]
pub(super) struct ShortLengthsEngine {
    failures: u32,
}

impl ShortLengthsEngine {
    fn choices(problem: &Problem) -> impl Iterator<Item = usize> {
        problem.open().iter().take_while(|length| SHORT * length < problem.best().len())
    }
}

impl Engine for ShortLengthsEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        match Self::choices(problem).next() {
            Some(_) => problem.passes(FIRST_PASSES << self.failures.min(24)),
            // It waits, since a longer best walk makes more lengths short.
            None => u64::MAX,
        }
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let (nodes, count) = (self.next_cost(problem), Self::choices(problem).count());
        let choice = problem.rng.usize(..count.max(1));
        let Some(steps) = Self::choices(problem).nth(choice) else { return Ok(Step::Retires) };
        let (maze, target, techniques) =
            (problem.findings.maze, Target::exactly(steps), problem.techniques);
        let decide = |budget: &mut Budget| {
            super::solve(maze, target, techniques, &mut Transcript::default(), budget)
        };
        budget.scope(|budget| {
            match budget.scope(|budget| budget.turn(nodes, decide))? {
                Some(Ok(walk)) => {
                    let path = problem.graph.path(&walk, budget)?;
                    problem.keep(&path, budget)?;
                }
                Some(Err(reason)) => _ = problem.rule_out(|length| length == steps, reason),
                None => self.failures += 1,
            }
            Ok(Step::Continues)
        })
    }

    /// It cannot refute the long lengths.
    fn can_refute(&self) -> bool {
        false
    }
}
