//! The engine that constructs walks: detours, augmenting paths and local search in rotation.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::Path;
use crate::solver::reduce::distance::shortest_path;
use crate::solver::{Techniques, construct};

/// In open mazes a fresh start mostly succeeds, and sooner than roaming with a long walk.
const FIRST_FRESH_STARTS: usize = 3;

#[derive(Clone, Copy)]
enum Stage {
    Extend,
    Roam,
    BeginAfresh,
}

pub(super) struct Builder {
    techniques: Techniques,
    stage: Stage,
    fresh_starts: usize,
}

impl Builder {
    pub(super) fn new(techniques: Techniques) -> Self {
        Self { techniques, stage: Stage::Extend, fresh_starts: 0 }
    }

    fn next_stage(&self, problem: &Problem) -> Stage {
        let steps = problem.target.least();
        // A fresh walk is some percent short of one that has roamed, so it cannot win by less.
        let is_far_off = problem.path.len() < steps - steps / 64;
        let has_other_lengths = problem.target.at_least(steps + 1) <= problem.span[1];
        match self.stage {
            Stage::Roam => Stage::Extend,
            _ if self.fresh_starts < FIRST_FRESH_STARTS => Stage::BeginAfresh,
            Stage::Extend if is_far_off || has_other_lengths => Stage::BeginAfresh,
            _ => Stage::Roam,
        }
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

    /// Builds a new walk, since a long one can wall off a part of the maze for good. A periodic
    /// door's lengths take turns here, as the least may lie in a gap.
    fn begin_afresh(
        &mut self,
        problem: &mut Problem,
        best: &mut Path,
        budget: &mut Budget,
    ) -> Run<()> {
        self.fresh_starts += 1;
        let lengths = problem.target.up_to(problem.span[1]).take(self.fresh_starts.isqrt() + 1);
        let steps =
            problem.rng.choice(lengths.collect::<Vec<_>>()).expect("no bound refutes the target");
        budget.scope(|budget| {
            let mut path = budget.list(problem.graph.size())?;
            shortest_path(&problem.graph, &mut path, budget)?;
            self.extend(problem, &mut path, steps, budget)?;
            if path.len() == steps + 1
                || (best.len()..=problem.target.least()).contains(&path.len())
            {
                *best = path;
            }
            Ok(())
        })
    }
}

impl Engine for Builder {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(match self.stage {
            Stage::Extend => 4,
            Stage::Roam => 80,
            Stage::BeginAfresh => 8,
        })
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        budget.spend(1)?;
        let (nodes, steps) = (self.next_cost(problem), problem.target.least());
        let mut path = std::mem::take(&mut problem.path);
        let outcome = match self.stage {
            Stage::Extend => self.extend(problem, &mut path, steps, budget),
            Stage::BeginAfresh => self.begin_afresh(problem, &mut path, budget),
            Stage::Roam if self.techniques.has(Techniques::WORM) => {
                construct::worm(&problem.graph, &mut path, steps, nodes, &mut problem.rng, budget)
            }
            Stage::Roam => Ok(()),
        };
        problem.path = path;
        self.stage = self.next_stage(problem);
        outcome?;
        let steps = problem.path.len() - 1;
        Ok(if problem.target.at_least(steps) == steps {
            problem.yes(&problem.path)
        } else {
            Step::Continues
        })
    }

    fn can_refute(&self) -> bool {
        false
    }
}
