//! Branch and cut: a linear program bounds the longest walk, rows against stray loops and odd
//! crossings tighten it, and fixing corridors one way or the other closes what gap is left.
//!
//! It tells whether some walk has at least the steps that it aims at, and does so for wide mazes too.

mod cycles;
mod gradient;
mod program;
mod region;
mod row;
mod separation;
mod tree;

use fastrand::Rng;
use program::Program;
use row::Family;
use separation::Separator;
use tree::SearchTree;

use super::budget::{Budget, Run};
use super::certify::LeftOut;
use super::reduce::skeleton::Skeleton;
use crate::verify::certificate::Argument;

const FIRST_ITERATIONS: usize = 60;
/// Each round without a new choice is longer by this, to carry multipliers further across the maze.
const MORE_ITERATIONS: usize = 5;
const FIRST_STRIDE: usize = 4;
const FIRST_PATIENCE: usize = 6;

pub(super) struct BranchAndCut {
    program: Program,
    separator: Separator,
    tree: SearchTree,
    /// How many corridors to fix at once. It doubles while the bound holds up.
    stride: usize,
    /// The last round's bound. `None` if it refuted its branch.
    last_bound: Option<f64>,
    /// Rounds since the choices last changed.
    idle_rounds: usize,
    /// Those of them that hardly moved the bound.
    stalls: usize,
    /// Refuted branches since the search last began at the root.
    refuted: usize,
    /// How many stalls end the work at the root, and how many refuted branches lead back to it.
    patience: usize,
}

impl BranchAndCut {
    pub(super) fn new(skeleton: &Skeleton, keeps_log: bool, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            program: Program::new(skeleton, budget)?,
            separator: Separator::new(skeleton, budget)?,
            tree: SearchTree::new(skeleton.corridors.len(), keeps_log, budget)?,
            stride: FIRST_STRIDE,
            last_bound: None,
            idle_rounds: 0,
            stalls: 0,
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
        self.program.improve(FIRST_ITERATIONS + MORE_ITERATIONS * self.idle_rounds, budget)?;
        self.idle_rounds += 1;
        let bound = budget.scope(|budget| self.program.bound(skeleton, budget))?;
        if !bound.refutes(aim) {
            let (steps, slack) = (bound.steps(), bound.steps() - aim as f64);
            let earlier = self.last_bound.replace(steps).unwrap_or(f64::INFINITY);
            self.stalls += usize::from((earlier - steps).abs() < 0.05 * slack + 0.01);
            return Ok(self.tree.most_steps(bound.least_refuted() - 1));
        }
        if !self.tree.backtrack(bound, aim, &mut self.program, budget) {
            return Ok(self.tree.most_steps(0));
        }
        (self.stride, self.last_bound, self.idle_rounds, self.stalls) = (1, None, 0, 0);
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

    /// The second half of a round: adds rows and fixes more corridors, unless the solution is a
    /// walk of `aim` steps or more. Then it gives that walk's corridors.
    pub(super) fn tighten(
        &mut self,
        skeleton: &Skeleton,
        aim: usize,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Option<Vec<u32>>> {
        if self.last_bound.is_none() {
            return Ok(None);
        }
        if let Some(corridors) = self.rounded_walk(skeleton, aim, budget)? {
            self.tree.return_to_root(&mut self.program, budget);
            return Ok(Some(corridors));
        }
        self.program.drop_idle_rows(budget);
        for family in [Family::Subtour, Family::OddCut] {
            let rows = self.separator.broken_rows(
                family,
                skeleton,
                &self.program.iterate.usage,
                budget,
            )?;
            rows.into_iter().try_for_each(|row| self.program.add(row, budget))?;
        }
        // Rows alone prove most NOs, so branching waits until they stop paying.
        if self.stalls >= self.patience || !self.tree.is_at_root() {
            budget.scope(|budget| self.fix_more(rng, budget))?;
        }
        Ok(None)
    }

    /// Fixes some corridors that are partly used, the most used first.
    fn fix_more(&mut self, rng: &mut Rng, budget: &mut Budget) -> Run<()> {
        let mut open = budget.list(self.program.iterate.usage.len())?;
        for (corridor, usage) in (0..).zip(&mut self.program.iterate.usage) {
            budget.spend_on_scan(corridor as usize)?;
            if (0.1..0.9).contains(usage) {
                open.push((*usage + 0.2 * rng.f32(), corridor));
            }
            // A round ends at the best solution nearest to its start, so lean that towards 0 or 1.
            *usage = (0.5 + 2.5 * (*usage - 0.5)).clamp(0.0, 1.0);
        }
        open.retain(|&(_, corridor)| self.program.is_free(corridor));
        let count = self.stride.min(open.len().div_ceil(20));
        if count > 0 {
            let most_used_first = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0);
            open.select_nth_unstable_by(count - 1, most_used_first);
            open[..count].sort_unstable_by(most_used_first);
            for &(_, corridor) in &open[..count] {
                self.tree.choose(corridor, true, &mut self.program);
            }
            (self.stride, self.idle_rounds, self.stalls) = (2 * count, 0, 0);
        }
        Ok(())
    }

    /// The walk that the corridors more used than not lead along, if they do and it is long enough.
    fn rounded_walk(
        &self,
        skeleton: &Skeleton,
        aim: usize,
        budget: &mut Budget,
    ) -> Run<Option<Vec<u32>>> {
        let [mut junction, door] = skeleton.terminals;
        let (mut walk, mut steps) = (Vec::new(), 0);
        while junction != door {
            budget.spend(1)?;
            let is_onward = |&corridor: &&u32| {
                self.program.iterate.usage[*corridor as usize] > 0.5
                    && Some(corridor) != walk.last()
            };
            let mut onward =
                skeleton.junctions[junction as usize].corridors().iter().filter(is_onward);
            // With no fork so far, no junction can come twice.
            let (Some(&next), None) = (onward.next(), onward.next()) else { return Ok(None) };
            let corridor = &skeleton.corridors[next as usize];
            junction = corridor.beyond(junction);
            steps += corridor.steps as usize;
            walk.push(next);
        }
        Ok((steps >= aim).then_some(walk))
    }
}
