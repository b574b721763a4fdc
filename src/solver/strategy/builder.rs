//! The engine that constructs walks: detours, augmenting paths and local search in rotation.

use super::Problem;
use super::findings::Goal;
use super::turns::{Engine, Step};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::Path;
use crate::solver::reduce::distance::shortest_path;
use crate::solver::{Techniques, construct};

pub(super) struct Builder {
    techniques: Techniques,
    rounds: u32,
}

impl Builder {
    pub(super) fn new(techniques: Techniques) -> Self {
        Self { techniques, rounds: 0 }
    }

    /// The quick ways to lengthen a walk, until they gain no more.
    fn extend(
        &self,
        problem: &mut Problem,
        path: &mut Path,
        steps: usize,
        budget: &mut Budget,
    ) -> Run<()> {
        let Problem { graph, rng, .. } = problem;
        let mut before = 0;
        while self.techniques.has(Techniques::EARS) && before < path.len() && path.len() <= steps {
            before = path.len();
            construct::add_ears(graph, path, steps, rng, budget)?;
            construct::grow(graph, path, steps, budget)?;
        }
        if self.techniques.has(Techniques::AUGMENTING) {
            construct::augment(graph, path, steps, rng, budget)?;
        }
        Ok(())
    }

    /// Rounds of fresh starts come first, and then take turns with local search.
    fn roams(&self) -> bool {
        self.rounds > 3 && self.rounds.is_multiple_of(2) && self.techniques.has(Techniques::WORM)
    }
}

impl Engine for Builder {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(if self.roams() { 80 } else { 8 })
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        budget.spend(1)?;
        let nodes = self.next_cost(problem);
        let choices = problem.open().count().min(self.rounds.isqrt() as usize + 1);
        let choice = problem.rng.usize(..choices);
        let steps = match problem.findings.goal {
            Goal::OneOf(_) => problem.open().iter().nth(choice),
            Goal::Lengths(_) => problem.open().iter().nth_back(choice),
        };
        let steps = steps.expect("a length is open");
        budget.scope(|budget| {
            let mut path = budget.list(problem.graph.size())?;
            if problem.best().len() <= steps && (self.rounds == 0 || self.roams()) {
                path.extend_from_slice(problem.best());
            } else {
                shortest_path(&problem.graph, &mut path, budget)?;
            }
            if self.roams() {
                construct::worm(&problem.graph, &mut path, steps, nodes, &mut problem.rng, budget)?;
            }
            self.extend(problem, &mut path, steps, budget)?;
            problem.offer(&path, budget)
        })?;
        self.rounds += 1;
        Ok(Step::Continues)
    }

    fn can_refute(&self) -> bool {
        false
    }
}
