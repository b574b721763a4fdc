//! The corridors that are fixed on the way to the present branch, and the proof so far.

use super::program::{DualBound, LinearProgram, SCALE};
use crate::solver::budget::{Budget, Run};
use crate::solver::certify::{LeftOut, TreeLog};
use crate::verify::certificate::Argument;

/// A corridor fixed as used or unused.
struct Choice {
    corridor: u32,
    used: bool,
    /// Whether the other way is refuted already.
    is_forced: bool,
    /// Where the log's nodes for this choice and those below it begin.
    place: usize,
}

pub(super) struct SearchTree {
    choices: Vec<Choice>,
    /// No walk in a refuted branch has more steps.
    refuted_above: usize,
    is_exhausted: bool,
    pub(super) log: TreeLog,
}

impl SearchTree {
    pub(super) fn new(corridors: usize, keeps_log: bool, budget: &mut Budget) -> Run<Self> {
        let (choices, log) = (budget.list(corridors)?, TreeLog::new(keeps_log));
        Ok(Self { choices, refuted_above: 0, is_exhausted: false, log })
    }

    /// Whether the present branch is the only one that is not refuted.
    pub(super) fn is_at_root(&self) -> bool {
        self.choices.iter().all(|choice| choice.is_forced)
    }

    /// A length that no walk passes, given the present branch's bound, if the tree tells one.
    pub(super) fn most_steps(&self, branch: usize) -> Option<usize> {
        self.is_at_root().then_some(branch.max(self.refuted_above))
    }

    /// `corridor` must be free.
    pub(super) fn choose(&mut self, corridor: u32, used: bool, program: &mut LinearProgram) {
        program.fix(corridor, Some(used));
        self.choices.push(Choice { corridor, used, is_forced: false, place: self.log.end() });
    }

    /// Turns to the next branch, given that `bound` refutes `aim` in this one. False if there is none.
    pub(super) fn backtrack(
        &mut self,
        mut bound: DualBound,
        aim: usize,
        program: &mut LinearProgram,
        budget: &mut Budget,
    ) -> bool {
        self.refuted_above = self.refuted_above.max(aim - 1);
        // A choice that the bound refutes without is dropped, since it refutes the other way too.
        while let Some(choice) = self.choices.last() {
            bound.free(choice.corridor, choice.used);
            if !bound.refutes(aim) {
                break;
            }
            self.undo(program, budget);
        }
        program.write_leaf(&mut self.log, budget);
        while let Some(choice) = self.choices.pop() {
            if !choice.is_forced {
                self.log.branch(choice.place, choice.corridor, choice.used, budget);
                program.fix(choice.corridor, Some(!choice.used));
                self.choices.push(Choice { used: !choice.used, is_forced: true, ..choice });
                return true;
            }
            program.fix(choice.corridor, None);
        }
        self.is_exhausted = true;
        false
    }

    /// Undoes every choice that is not proved.
    pub(super) fn return_to_root(&mut self, program: &mut LinearProgram, budget: &mut Budget) {
        let proved = self.choices.iter().take_while(|choice| choice.is_forced).count();
        while self.choices.len() > proved {
            self.undo(program, budget);
        }
    }

    /// The argument for the last [`SearchTree::most_steps`], or for the exhausted tree.
    pub(super) fn argument(
        &mut self,
        program: &LinearProgram,
        budget: &mut Budget,
    ) -> Result<Argument, LeftOut> {
        let end = self.log.end();
        if !self.is_exhausted {
            program.write_leaf(&mut self.log, budget);
        }
        let argument = self.log.argument(SCALE as u32);
        self.log.truncate(end, budget);
        argument
    }

    fn undo(&mut self, program: &mut LinearProgram, budget: &mut Budget) {
        if let Some(choice) = self.choices.pop() {
            program.fix(choice.corridor, None);
            self.log.truncate(choice.place, budget);
        }
    }
}
