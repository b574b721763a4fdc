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
use scores::{Best, Scores, Spectrum};
use tables::Tables;

use super::budget::{Budget, Run};
use super::reduce::skeleton::Skeleton;
use super::target::Target;

/// The corridors of a longest walk.
pub(super) fn longest(skeleton: &Skeleton, plan: &Plan, budget: &mut Budget) -> Run<Vec<u32>> {
    budget.scope(|budget| {
        let tables = Tables::<Best>::fill(skeleton, plan, 1, 1, budget)?;
        let longest = tables.scores().each().next().expect("a state has a score");
        tables.corridors(longest, budget)
    })
}

/// The corridors of a walk that `target` accepts; `None` proves that there is none. No walk may be
/// shorter than `shortest` or longer than `longest`.
pub(super) fn exact(
    skeleton: &Skeleton,
    plan: &Plan,
    target: Target,
    [shortest, longest]: [usize; 2],
    budget: &mut Budget,
) -> Run<Option<Vec<u32>>> {
    let Some(most) = target.up_to(longest).last() else { return Ok(None) };
    // Swapping a state's fragments for its best ones gives another walk, so fragments further from
    // their state's best than the target is from the best walk are in no accepted walk.
    let (sign, reach) = match (longest - target.least(), most - shortest) {
        (from_longest, from_shortest) if from_longest <= from_shortest => (1, from_longest),
        (_, from_shortest) => (-1, from_shortest),
    };
    budget.scope(|budget| {
        let tables = Tables::<Spectrum>::fill(skeleton, plan, sign, reach / 2 + 1, budget)?;
        let mut wanted = target.up_to(longest).map(|length| sign * length as i32);
        let score = wanted.find(|&score| tables.scores().contains(score));
        score.map(|score| tables.corridors(score, budget)).transpose()
    })
}
