//! Branch and cut: a linear program bounds the longest walk, rows against stray loops and odd
//! crossings tighten it, and fixing corridors one way or the other closes what gap is left.
//!
//! It tells whether some walk has at least the steps asked for, and does so for wide mazes too.

mod cuts;
mod gradient;
mod program;
mod row;

use fastrand::Rng;
use program::{Bound, Program};

use super::budget::{Budget, Run};
use super::reduce::skeleton::Skeleton;

const FIRST_ITERATIONS: usize = 60;

/// How the search ends.
pub(super) enum Finding {
    /// Every walk is too short.
    AllShorter,
    /// The corridors of a walk that is long enough.
    LongEnough(Vec<u32>),
}

/// A corridor fixed as used or unused.
struct Choice {
    corridor: u32,
    used: bool,
    /// Whether the other way is refuted already.
    is_forced: bool,
}

pub(super) struct BranchAndCut {
    program: Program,
    steps: usize,
    choices: Vec<Choice>,
    /// How many corridors to fix at once. It doubles while the bound holds up.
    stride: usize,
    /// The last round's bound, less `steps`.
    slack: f32,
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
    pub(super) fn new(skeleton: &Skeleton, steps: usize, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            program: Program::new(skeleton, budget)?,
            steps,
            choices: budget.list(skeleton.corridors.len())?,
            stride: 4,
            slack: f32::INFINITY,
            idle_rounds: 0,
            stalls: 0,
            refuted: 0,
            patience: 6,
        })
    }

    /// One round: improves the solution, then backtracks, or adds rows and fixes more corridors.
    pub(super) fn advance(
        &mut self,
        skeleton: &Skeleton,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Option<Finding>> {
        // Longer rounds carry multipliers further across a large maze.
        self.program.improve(FIRST_ITERATIONS + 10 * self.idle_rounds, budget)?;
        self.idle_rounds += 1;
        let earlier_slack = self.slack;
        let branches_are_left = budget.scope(|budget| {
            let bound = self.program.bound(skeleton, budget)?;
            self.slack = bound.slack(self.steps);
            Ok(bound.refutes(self.steps).then(|| self.backtrack(bound)))
        })?;
        if let Some(any) = branches_are_left {
            return Ok((!any).then_some(Finding::AllShorter));
        }
        if let Some(corridors) = self.rounded_walk(skeleton, budget)? {
            return Ok(Some(Finding::LongEnough(corridors)));
        }
        self.program.drop_idle_rows(budget);
        // The search for rows is by chance, so it is repeated while the bound stands still.
        for _ in 0..=self.stalls {
            cuts::add_cuts(skeleton, &mut self.program, rng, budget)?;
        }
        // Rows alone prove most NOs, so branching waits until they stop paying.
        self.stalls += usize::from((earlier_slack - self.slack).abs() < 0.05 * self.slack + 0.01);
        if self.stalls >= self.patience || self.choices.iter().any(|choice| !choice.is_forced) {
            budget.scope(|budget| self.fix_more(rng, budget))?;
        }
        Ok(None)
    }

    /// Turns to the next branch that is not refuted. False if there is none.
    fn backtrack(&mut self, mut bound: Bound) -> bool {
        self.stride = 1;
        self.refuted += 1;
        while let Some(choice) = self.choices.pop() {
            self.program.ranges[choice.corridor as usize] = [0.0, 1.0];
            bound.free(choice.corridor, choice.used);
            // If the bound refutes without the choice, it refutes the other way too.
            if !choice.is_forced && !bound.refutes(self.steps) {
                self.fix(Choice { used: !choice.used, is_forced: true, ..choice });
                if self.refuted > self.patience {
                    self.restart();
                }
                return true;
            }
        }
        false
    }

    /// Undoes every free choice, in case an early one was bad. Patience grows, so that one run
    /// is complete in the end.
    fn restart(&mut self) {
        let proved = self.choices.iter().take_while(|choice| choice.is_forced).count();
        for choice in self.choices.drain(proved..) {
            self.program.ranges[choice.corridor as usize] = [0.0, 1.0];
        }
        (self.refuted, self.patience) = (0, self.patience + self.patience / 2);
    }

    /// Fixes some corridors that are partly used, the most used first.
    fn fix_more(&mut self, rng: &mut Rng, budget: &mut Budget) -> Run<()> {
        let mut open = budget.list(self.program.usage.len())?;
        for (corridor, usage) in (0..).zip(&mut self.program.usage) {
            budget.spend_on_scan(corridor as usize)?;
            if (0.1..0.9).contains(usage) {
                open.push((*usage + 0.2 * rng.f32(), corridor));
            }
            // A round ends at the best solution nearest to its start, so lean that towards 0 or 1.
            *usage = (0.5 + 2.5 * (*usage - 0.5)).clamp(0.0, 1.0);
        }
        let count = self.stride.min(open.len().div_ceil(20));
        if count > 0 {
            let most_used_first = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0);
            open.select_nth_unstable_by(count - 1, most_used_first);
            open[..count].sort_unstable_by(most_used_first);
            for &(_, corridor) in &open[..count] {
                self.fix(Choice { corridor, used: true, is_forced: false });
            }
            self.stride = 2 * count;
        }
        Ok(())
    }

    fn fix(&mut self, choice: Choice) {
        self.program.ranges[choice.corridor as usize] = [f32::from(u8::from(choice.used)); 2];
        self.choices.push(choice);
        (self.idle_rounds, self.stalls) = (0, 0);
    }

    /// The walk that the corridors more used than not lead along, if they do and it is long enough.
    fn rounded_walk(&self, skeleton: &Skeleton, budget: &mut Budget) -> Run<Option<Vec<u32>>> {
        let [mut junction, door] = skeleton.terminals;
        let (mut walk, mut steps) = (Vec::new(), 0);
        while junction != door {
            budget.spend(1)?;
            let is_onward = |&corridor: &&u32| {
                self.program.usage[*corridor as usize] > 0.5 && Some(corridor) != walk.last()
            };
            let mut onward =
                skeleton.junctions[junction as usize].corridors().iter().filter(is_onward);
            // With no fork so far, no junction can come twice.
            let (Some(&next), None) = (onward.next(), onward.next()) else { return Ok(None) };
            let corridor = &skeleton.corridors[next as usize];
            junction ^= corridor.ends[0] ^ corridor.ends[1];
            steps += corridor.steps as usize;
            walk.push(next);
        }
        Ok((steps >= self.steps).then_some(walk))
    }
}
