//! Chooses the corridors to branch on.
//!
//! In open floor the solution is fractional only because many walks are equally long, and fixing a
//! corridor there changes nothing. So corridors count by what rests on them.

use fastrand::Rng;

use super::program::LinearProgram;
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// Usage this near to 0 or 1 is settled.
const SETTLED: f32 = 0.05;
/// What any unsettled corridor counts for, so that there is always one to choose.
const LEAST_STAKE: f32 = 0.01;
/// At most one in this many of the unsettled corridors is fixed at once.
const SPARSENESS: usize = 20;

/// Up to `most` free corridors that are partly used, the most promising first.
pub(super) fn candidates(
    skeleton: &Skeleton,
    program: &LinearProgram,
    most: usize,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<Vec<u32>> {
    let (usage, stakes) = (program.usage(), program.stakes(budget)?);
    let doubt = |share: f32| share.min(1.0 - share);
    let mut scored = budget.list(usage.len())?;
    for (index, corridor) in (0..).zip(&skeleton.corridors) {
        budget.spend_on_scan(index as usize)?;
        if doubt(usage[index as usize]) > SETTLED && program.is_free(index) {
            budget.spend(1)?;
            let inner_ends = corridor.ends.iter().filter(|end| !skeleton.terminals.contains(end));
            let visits =
                inner_ends.map(|&end| doubt(skeleton.junctions[end as usize].sum_of(usage) / 2.0));
            let stake = LEAST_STAKE + stakes[index as usize] + visits.sum::<f32>();
            scored.push((stake * doubt(usage[index as usize]) * (1.0 + rng.f32()), index));
        }
    }
    let count = most.min(scored.len().div_ceil(SPARSENESS));
    let best_first = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0);
    if count > 0 {
        scored.select_nth_unstable_by(count - 1, best_first);
    }
    scored[..count].sort_unstable_by(best_first);
    Ok(scored[..count].iter().map(|&(_, corridor)| corridor).collect())
}
