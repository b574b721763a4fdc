//! What the engines have found out so far, and which lengths are still in question.
//!
//! Deciding a case, listing every length and finding the longest walk differ only in which lengths
//! are *open*, and in what a walk does to them. So one set of engines serves all three.

use std::cell::Cell;

use crate::maze::{Maze, Walk};
use crate::solver::budget::{Budget, Run};
use crate::solver::certify::Transcript;
use crate::solver::lengths::{LengthSet, Witness};
use crate::solver::target::Target;
use crate::solver::{LengthRange, LengthsProgress, Reason, Wanted};

#[derive(Clone, Copy)]
pub(in crate::solver) enum Goal {
    /// One walk of an accepted length, or a proof that there is none.
    OneOf(Target),
    Lengths(Wanted),
}

pub(in crate::solver) struct Findings<'a> {
    pub(super) maze: &'a Maze,
    pub(super) goal: Goal,
    /// The lengths that matter to the goal, and have neither a walk nor a refutation.
    pub(in crate::solver) open: LengthSet,
    /// With [`Wanted::Every`], the lengths that have a witness.
    pub(in crate::solver) possible: LengthSet,
    /// For a case, an accepted walk. Otherwise the longest so far, checked.
    pub(in crate::solver) walk: Option<Walk>,
    pub(in crate::solver) shortest: Option<usize>,
    /// Why the lengths that were ruled out so far are impossible.
    pub(super) reason: Option<Reason>,
    pub(super) transcript: Transcript,
    progress: Option<&'a Cell<LengthsProgress>>,
}

impl<'a> Findings<'a> {
    /// Opens the goal's lengths among `range`, which must have all that a walk could.
    pub(in crate::solver) fn new(
        maze: &'a Maze,
        goal: Goal,
        range: LengthRange,
        progress: Option<&'a Cell<LengthsProgress>>,
        budget: &mut Budget,
    ) -> Run<Self> {
        let mut open;
        let mut possible = LengthSet::default();
        match goal {
            Goal::OneOf(target) => {
                let to = target.up_to(range.to).last().unwrap_or(target.least());
                open = LengthSet::empty(LengthRange { from: target.least(), to }, budget)?;
                for (index, length) in target.up_to(range.to).enumerate() {
                    budget.spend_on_scan(index)?;
                    open.insert(length);
                }
            }
            Goal::Lengths(wanted) => {
                open = LengthSet::full(range, budget)?;
                if wanted == Wanted::Every {
                    possible = LengthSet::empty(range, budget)?;
                }
            }
        }
        let (reason, transcript) = (None, Transcript::default());
        let findings = Self {
            maze,
            goal,
            open,
            possible,
            walk: None,
            shortest: None,
            reason,
            transcript,
            progress,
        };
        findings.report();
        Ok(findings)
    }

    pub(in crate::solver) fn is_settled(&self) -> bool {
        self.open.count() == 0 || matches!(self.goal, Goal::OneOf(_)) && self.walk.is_some()
    }

    /// No walk that matters is longer. `None` if there is none.
    pub(in crate::solver) fn bound(&self) -> Option<usize> {
        self.open.most().max(self.walk.as_ref().map(Walk::steps))
    }

    /// Closes the open lengths that `is_impossible`, and says whether there were any.
    pub(super) fn rule_out(
        &mut self,
        is_impossible: impl FnMut(usize) -> bool,
        reason: Reason,
    ) -> bool {
        self.close(|open| open.remove_where(is_impossible), reason)
    }

    pub(super) fn rule_out_above(&mut self, bound: usize, reason: Reason) -> bool {
        self.close(|open| open.remove_above(bound), reason)
    }

    pub(super) fn rule_out_below(&mut self, shortest: usize) -> bool {
        self.close(|open| open.remove_below(shortest), Reason::TooFar)
    }

    /// Takes a walk of an open length.
    pub(super) fn record(&mut self, walk: Walk, budget: &mut Budget) -> Run<()> {
        let steps = walk.steps();
        if let Goal::Lengths(wanted) = self.goal {
            Witness::check(self.maze, &walk, budget)?;
            match wanted {
                Wanted::Every => self.add_possible(steps),
                Wanted::Longest => self.open.remove_below(steps + 1),
            }
        }
        if self.walk.as_ref().is_none_or(|longest| longest.steps() < steps) {
            self.walk = Some(walk);
        }
        self.report();
        Ok(())
    }

    /// Takes a length that a [`Witness`] has accepted, no longer than the longest walk recorded.
    pub(super) fn add_possible(&mut self, length: usize) {
        let is_unrefuted = self.open.contains(length) || self.possible.contains(length);
        assert!(is_unrefuted, "a walk has {length} steps, which an engine refuted");
        self.open.remove(length);
        self.possible.insert(length);
    }

    fn close(&mut self, remove: impl FnOnce(&mut LengthSet), reason: Reason) -> bool {
        let (before, least) = (self.open.count(), self.open.least());
        remove(&mut self.open);
        let any = self.open.count() < before;
        if any {
            let covers_all = reason.covers_longer()
                && matches!(self.goal, Goal::OneOf(target) if least == Some(target.least()) && self.open.count() == 0);
            let differs = self.reason.is_some_and(|earlier| earlier != reason);
            self.reason = Some(if differs && !covers_all { Reason::Combined } else { reason });
            self.report();
        }
        any
    }

    pub(super) fn report(&self) {
        if let Some(progress) = self.progress {
            progress.set(LengthsProgress {
                longest: self.walk.as_ref().map_or(0, Walk::steps),
                bound: self.bound().unwrap_or(0),
                unknown: self.open.count(),
            });
        }
    }
}
