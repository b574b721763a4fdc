//! One walk that the builder works on, and how it has fared.

use super::Problem;
use super::mix::Mix;
use crate::solver::Techniques;
use crate::solver::budget::{Budget, Run};
use crate::solver::construct::{self, Aim, LocalSearch, Route, Switches};
use crate::solver::graph::{Cell, Path};
use crate::solver::reduce::distance::shortest_path;

/// The work of one round of local search, and of one search for augmenting paths, in passes.
pub(super) const ROUND_PASSES: u64 = 8;
const AUGMENTING_PASSES: u64 = 3;
/// A walk has stalled after this many rounds with no gain, if they are a third of its rounds.
const STALLED_ROUNDS: u32 = 6;
/// Ears are added again while they gain one part in this many.
const WORTHWHILE_EARS: usize = 64;

#[derive(Default)]
pub(super) struct WorkingWalk {
    pub(super) path: Path,
    rounds: u32,
    last_gain: u32,
    mix: Mix,
    holds_memory: bool,
}

impl WorkingWalk {
    pub(super) fn has_stalled(&self) -> bool {
        self.rounds - self.last_gain >= STALLED_ROUNDS.max(self.rounds / 3)
    }

    /// Goes on from `path`, as if that were a gain.
    pub(super) fn adopt(
        &mut self,
        path: &[Cell],
        problem: &Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        if !self.holds_memory {
            budget.hold(problem.graph.size() * size_of::<Cell>())?;
            (self.path, self.holds_memory) = (Path::with_capacity(problem.graph.size()), true);
        }
        budget.spend(1 + path.len() / 128)?;
        self.path.clear();
        self.path.extend_from_slice(path);
        self.last_gain = self.rounds;
        Ok(())
    }

    /// Begins afresh from `path`.
    pub(super) fn begin_with(
        &mut self,
        path: &[Cell],
        problem: &Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        (self.rounds, self.mix) = (0, Mix::default());
        self.adopt(path, problem, budget)
    }

    /// Builds a new walk, since a long one can wall off a part of the maze for good: from the
    /// shortest walk, or from an outline that gets up to this many nodes.
    pub(super) fn restart(
        &mut self,
        outline_nodes: Option<u64>,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        self.begin_with(&[], problem, budget)?;
        let (Problem { graph, rng, .. }, path) = (&mut *problem, &mut self.path);
        match outline_nodes {
            Some(nodes) => {
                construct::outline(graph, path, goal, nodes, rng, budget)?;
                construct::grow(graph, path, goal, budget)?;
            }
            None => shortest_path(graph, path, budget)?,
        }
        self.extend(goal, problem, budget)?;
        problem.keep(&self.path, budget)
    }

    /// The quick ways to lengthen a walk, until they gain little more.
    pub(super) fn extend(
        &mut self,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        let Problem { graph, rng, techniques, .. } = problem;
        let (path, mut before) = (&mut self.path, 0);
        while techniques.has(Techniques::EARS)
            && (before + before / WORTHWHILE_EARS + 1..=goal).contains(&path.len())
        {
            before = path.len();
            construct::add_ears(graph, path, goal, rng, budget)?;
            construct::grow(graph, path, goal, budget)?;
        }
        Ok(())
    }

    /// One round towards `goal` steps, by the method whose turn it is.
    pub(super) fn improve(
        &mut self,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        let (before, spent) = (self.path.len(), budget.spent());
        let method = self.mix.next(problem.techniques).expect("the builder has a method");
        match method {
            Techniques::EARS => self.extend(goal, problem, budget)?,
            Techniques::AUGMENTING => {
                let nodes = problem.passes(AUGMENTING_PASSES);
                construct::augment(
                    &problem.graph,
                    &mut self.path,
                    goal,
                    nodes,
                    &mut problem.rng,
                    budget,
                )?;
            }
            _ => self.search_locally(goal, problem.passes(ROUND_PASSES), problem, budget)?,
        }
        let gain = before.abs_diff(goal + 1).saturating_sub(self.path.len().abs_diff(goal + 1));
        self.mix.charge(method, gain, problem.passes(1).max(budget.spent() - spent));
        self.rounds += 1;
        if gain > 0 {
            self.last_gain = self.rounds;
        }
        if self.path.len() == before { Ok(()) } else { problem.keep(&self.path, budget) }
    }

    pub(super) fn search_locally(
        &mut self,
        goal: usize,
        nodes: u64,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        // A goal past the best walk may be a mere bound, whose remainder means nothing.
        let may_switch =
            goal < problem.best().len() && problem.techniques.has(Techniques::SWITCHING);
        let Problem { graph, skeleton, rng, techniques, switches, .. } = problem;
        let aim = Aim { steps: goal, switches: if may_switch { switches } else { Switches::NONE } };
        if !techniques.has(Techniques::WORM) || self.path.len() == goal + 1 {
            return Ok(());
        }
        budget.scope(|budget| {
            let deadline = budget.spent() + nodes;
            let mut route = Route::of(graph, skeleton, &self.path, budget)?;
            let mut search = LocalSearch::new(skeleton, budget)?;
            while route.steps != goal && budget.spent() < deadline {
                search.improve(graph, skeleton, &mut route, aim, rng, budget)?;
            }
            route.path(graph, skeleton, &mut self.path, budget)
        })
    }
}
