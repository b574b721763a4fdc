//! Dynamic programming over a branch decomposition: exact, and quick where the maze is narrow.
//!
//! Corridors are joined into ever larger parts. Inside a part a walk is a set of fragments, and the
//! rest of the maze sees only which boundary junctions they use and how their ends are paired. So
//! one entry for each such state, with the lengths that it can have, loses nothing.

mod arena;
mod boundary;
mod pairs;
mod plan;
mod scores;
mod state;
mod tables;

pub(super) use plan::{Assessment, Plan};
use scores::{Best, ScoreSet, Spectrum};
use tables::Tables;

use super::budget::{Budget, Run};
use super::reduce::skeleton::Skeleton;
use crate::verify::certificate::{Argument, Extreme};

/// The corridors of a longest walk.
pub(super) fn longest(skeleton: &Skeleton, plan: &Plan, budget: &mut Budget) -> Run<Vec<u32>> {
    budget.scope(|budget| {
        let tables = Tables::<Best>::fill(skeleton, plan, 1, 1, budget)?;
        let longest = tables.scores().each().next().expect("a state has a score");
        tables.corridors(longest, budget)
    })
}

/// The lengths within `slack` steps of the longest walk, or of the shortest.
#[derive(Clone, Copy)]
pub(super) struct LengthWindow {
    pub(super) extreme: Extreme,
    pub(super) slack: usize,
}

impl LengthWindow {
    pub(super) const LONGEST_ALONE: Self = Self { extreme: Extreme::Longest, slack: 0 };

    pub(super) fn argument(self, plan: &Plan) -> Argument {
        Argument::Table { extreme: self.extreme, slack: self.slack as u32, joins: plan.joins() }
    }

    fn sign(self) -> i32 {
        if self.extreme == Extreme::Longest { 1 } else { -1 }
    }
}

/// Which lengths of a window the walks have, with a walk for each.
pub(super) struct WindowTables<'a> {
    tables: Tables<'a, Spectrum>,
    window: LengthWindow,
}

impl<'a> WindowTables<'a> {
    /// Swapping a state's fragments for its best ones gives another walk, so fragments further from
    /// their state's best than the window is wide are in no walk within it. They are dropped.
    pub(super) fn fill(
        skeleton: &Skeleton,
        plan: &'a Plan,
        window: LengthWindow,
        budget: &mut Budget,
    ) -> Run<Self> {
        let tables = Tables::fill(skeleton, plan, window.sign(), window.slack / 2 + 1, budget)?;
        Ok(Self { tables, window })
    }

    /// Whether a walk has `length` steps. `None` if the window ends short of that.
    pub(super) fn has(&self, length: usize) -> Option<bool> {
        let (scores, score) = (self.tables.scores(), self.window.sign() * length as i32);
        let best = scores.each().next().expect("a state has a score");
        (best - score <= self.window.slack as i32).then(|| scores.contains(score))
    }

    /// The corridors of a walk with a length that [`WindowTables::has`].
    pub(super) fn corridors(&self, length: usize, budget: &mut Budget) -> Run<Vec<u32>> {
        self.tables.corridors(self.window.sign() * length as i32, budget)
    }
}
