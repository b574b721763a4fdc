//! Branch and cut: a linear program bounds the longest walk, rows against stray loops and odd
//! crossings tighten it, and fixing corridors one way or the other closes what gap is left.
//!
//! It tells whether some walk has at least the steps that it aims at, and does so for wide mazes too.

mod branching;
mod cycles;
mod gradient;
mod polish;
mod program;
mod region;
mod row;
mod separation;
mod tree;

use fastrand::Rng;
use program::LinearProgram;
use row::Family;
use separation::Separator;
use tree::SearchTree;

use super::budget::{Budget, Run};
use super::certify::LeftOut;
use super::reduce::skeleton::Skeleton;
use super::rounding;
use crate::verify::certificate::Argument;

/// The iterations of a round.
const FIRST_ITERATIONS: usize = 60;
/// Each further round in a branch is longer by this, to carry multipliers further across the maze.
const MORE_ITERATIONS: usize = 5;
/// A round has stalled if it moved the bound by less than this share of its excess over the aim,
const STALL_SHARE: f64 = 0.05;
/// where the excess counts as no less and no more than these many steps.
const STALL_EXCESS: [f64; 2] = [0.2, 4.0];
/// Stalled rounds that end the work at the root.
const ROOT_STALLS: usize = 6;
/// Refuted branches that lead back to the root, the first time.
const FIRST_PATIENCE: usize = 6;
/// Below the root a round has stalled if the bound can fall by less than this share of its excess,
const CONVERGED_SHARE: f64 = 0.3;
/// or after this many rounds.
const MOST_BRANCH_ROUNDS: usize = 6;

pub(super) struct BranchAndCut {
    program: LinearProgram,
    separator: Separator,
    tree: SearchTree,
    branch: BranchWork,
    /// How many corridors to fix at once. It doubles while the bound holds up.
    stride: usize,
    /// Refuted branches since the search last began at the root.
    refuted: usize,
    /// How many of those lead back to the root.
    patience: usize,
}

/// The work on the present branch.
#[derive(Default)]
struct BranchWork {
    rounds: usize,
    stalls: usize,
    /// The last round's bound.
    bound: Option<f64>,
}

impl BranchAndCut {
    pub(super) fn new(skeleton: &Skeleton, keeps_log: bool, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            program: LinearProgram::new(skeleton, budget)?,
            separator: Separator::new(skeleton, budget)?,
            tree: SearchTree::new(skeleton.corridors.len(), keeps_log, budget)?,
            branch: BranchWork::default(),
            stride: 1,
            refuted: 0,
            patience: FIRST_PATIENCE,
        })
    }

    /// The first half of a round: improves the solution, and leaves its branch if no walk there has
    /// `aim` steps or more. It may give a length that no walk passes; one below `aim` ends the search.
    pub(super) fn bound(
        &mut self,
        skeleton: &Skeleton,
        aim: usize,
        budget: &mut Budget,
    ) -> Run<Option<usize>> {
        self.program.improve(FIRST_ITERATIONS + MORE_ITERATIONS * self.branch.rounds, budget)?;
        self.branch.rounds += 1;
        let bound = budget.scope(|budget| self.program.bound(skeleton, budget))?;
        if !bound.refutes(aim) {
            let steps = bound.steps();
            let earlier = self.branch.bound.replace(steps).unwrap_or(f64::INFINITY);
            let excess = (steps - aim as f64).clamp(STALL_EXCESS[0], STALL_EXCESS[1]);
            let is_stalled = if self.tree.is_at_root() {
                (earlier - steps).abs() < STALL_SHARE * excess
            } else {
                // The bound falls to about the solution's own steps.
                steps - self.program.value(skeleton) < CONVERGED_SHARE * (steps - aim as f64)
                    || self.branch.rounds > MOST_BRANCH_ROUNDS
            };
            self.branch.stalls += usize::from(is_stalled);
            return Ok(self.tree.most_steps(bound.least_refuted() - 1));
        }
        if !self.tree.backtrack(bound, aim, &mut self.program, budget) {
            return Ok(self.tree.most_steps(0));
        }
        (self.stride, self.branch) = (1, BranchWork::default());
        self.refuted += 1;
        // An early choice may have been bad. Patience grows, so that one run is complete in the end.
        if self.refuted > self.patience {
            self.tree.return_to_root(&mut self.program, budget);
            (self.refuted, self.patience) = (0, self.patience + self.patience / 2);
        }
        Ok(None)
    }

    /// The argument for the length that [`BranchAndCut::bound`] has just given.
    pub(super) fn argument(&mut self, budget: &mut Budget) -> Result<Argument, LeftOut> {
        self.tree.argument(&self.program, budget)
    }

    pub(super) fn discard_log(&mut self, budget: &mut Budget) {
        self.tree.log.discard(budget);
    }

    /// Whether the solution belongs to a branch that is not refuted.
    pub(super) fn has_solution(&self) -> bool {
        self.branch.bound.is_some()
    }

    /// Whether the solution has about stopped changing, and so is near to the best walks.
    pub(super) fn is_ripe(&self) -> bool {
        self.branch.stalls > 0 || !self.tree.is_at_root()
    }

    /// The corridors of a walk near the solution and no shorter than `best`, if one is found.
    pub(super) fn round(
        &self,
        skeleton: &Skeleton,
        best: &[u32],
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Option<Vec<u32>>> {
        budget.scope(|budget| {
            let relaxation = self.program.relaxation(skeleton, budget)?;
            rounding::round(skeleton, &self.separator.faces, &relaxation, best, rng, budget)
        })
    }

    /// The second half of a round: adds rows and, once those stop paying, fixes more corridors.
    pub(super) fn tighten(
        &mut self,
        skeleton: &Skeleton,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<()> {
        if !self.has_solution() {
            return Ok(());
        }
        self.program.drop_idle_rows(budget);
        for family in [Family::Subtour, Family::OddCut] {
            let rows =
                self.separator.broken_rows(family, skeleton, self.program.usage(), budget)?;
            rows.into_iter().try_for_each(|row| self.program.add(row, budget))?;
        }
        if self.branch.stalls < if self.tree.is_at_root() { ROOT_STALLS } else { 1 } {
            return Ok(());
        }
        let corridors = budget.scope(|budget| {
            branching::candidates(skeleton, &self.program, self.stride, rng, budget)
        })?;
        for &corridor in &corridors {
            self.tree.choose(
                corridor,
                self.program.usage()[corridor as usize] > 0.4,
                &mut self.program,
            );
        }
        if !corridors.is_empty() {
            (self.stride, self.branch) = (2 * corridors.len(), BranchWork::default());
        }
        Ok(())
    }
}
