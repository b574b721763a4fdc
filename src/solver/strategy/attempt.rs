//! One walk that the builder works on, and how it has fared.

use super::Problem;
use crate::solver::Techniques;
use crate::solver::budget::{Budget, Run};
use crate::solver::construct::{self, LocalSearch, Route};
use crate::solver::graph::{Cell, Path};
use crate::solver::reduce::distance::shortest_path;

/// The work of one round of local search, and of one search for augmenting paths, in passes.
pub(super) const ROUND_PASSES: u64 = 16;
const AUGMENTING_PASSES: u64 = 4;
/// While augmenting gains nothing, it sits out ever more rounds, up to this many.
const LONGEST_REST: u32 = 8;
/// An attempt has stalled after this many rounds with no gain, if they are a third of its rounds.
const STALLED_ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Attempt {
    pub(super) path: Path,
    rounds: u32,
    last_gain: u32,
    /// The rounds that augmenting sits out, and the round in which it comes back.
    rest: u32,
    rests_until: u32,
    holds_memory: bool,
}

impl Attempt {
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

    /// Begins afresh, since a long walk can wall off a part of the maze for good: from the shortest
    /// walk, or from an outline that gets this many nodes a junction.
    pub(super) fn restart(
        &mut self,
        outline_effort: Option<u64>,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        (self.rounds, self.rest, self.rests_until) = (0, 0, 0);
        self.adopt(&[], problem, budget)?;
        let Problem { graph, rng, .. } = problem;
        match outline_effort {
            Some(effort) => {
                construct::outline(graph, &mut self.path, goal + goal / 16, effort, rng, budget)
            }
            None => shortest_path(graph, &mut self.path, budget),
        }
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
            && before + before / 512 < path.len()
            && path.len() <= goal
        {
            before = path.len();
            construct::add_ears(graph, path, goal, rng, budget)?;
            construct::grow(graph, path, goal, budget)?;
        }
        problem.keep(&self.path, budget)
    }

    /// One round of augmenting paths and local search towards `goal` steps.
    pub(super) fn improve(
        &mut self,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        let before = self.path.len();
        if problem.techniques.has(Techniques::AUGMENTING)
            && self.rounds >= self.rests_until
            && before <= goal
        {
            let nodes = problem.passes(AUGMENTING_PASSES);
            construct::augment(
                &problem.graph,
                &mut self.path,
                goal,
                nodes,
                &mut problem.rng,
                budget,
            )?;
            self.rest =
                if self.path.len() > before { 0 } else { (2 * self.rest + 1).min(LONGEST_REST) };
            self.rests_until = self.rounds + 1 + self.rest;
        }
        self.search_locally(goal, problem.passes(ROUND_PASSES), problem, budget)?;
        self.rounds += 1;
        if self.path.len() != before {
            self.last_gain = self.rounds;
        }
        problem.keep(&self.path, budget)
    }

    pub(super) fn search_locally(
        &mut self,
        goal: usize,
        nodes: u64,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        let Problem { graph, skeleton, rng, techniques, .. } = problem;
        if !techniques.has(Techniques::WORM) || self.path.len() == goal + 1 {
            return Ok(());
        }
        budget.scope(|budget| {
            let deadline = budget.spent() + nodes;
            let mut route = Route::of(graph, skeleton, &self.path, budget)?;
            let mut search = LocalSearch::new(skeleton, budget)?;
            while route.steps != goal && budget.spent() < deadline {
                search.improve(graph, skeleton, &mut route, goal, rng, budget)?;
            }
            route.path(graph, skeleton, &mut self.path, budget)
        })
    }
}
