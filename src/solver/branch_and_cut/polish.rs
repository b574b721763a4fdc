//! Large neighbourhood search: solves one district of the maze again, by a branch and cut of its own.
//!
//! Rounding a large maze loses a little in many places at once, and a small one seldom loses at all.
//! Only the walk is taken from a district, and never its bound, so nothing here can refute.

use fastrand::Rng;

use super::BranchAndCut;
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::district::District;
use crate::solver::reduce::skeleton::Skeleton;

/// A district is left after this many nodes for each of its corridors: about twenty rounds.
const NODES_PER_CORRIDOR: u64 = 900;
/// Its solution is rounded once in this many rounds.
const ROUNDS_PER_ROUNDING: usize = 2;

impl BranchAndCut {
    /// The corridors, in no order, of `walk` with its way through `size` junctions chosen afresh.
    /// They are held until the budget's scope ends.
    pub(in crate::solver) fn polish(
        &self,
        skeleton: &Skeleton,
        walk: &[u32],
        size: usize,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Option<Vec<u32>>> {
        let centre = budget.scope(|budget| {
            Ok(choose_by_weight(&self.program.shortfalls(skeleton, walk, budget)?, rng))
        })?;
        let Some(district) = District::around(skeleton, walk, centre as u32, size, budget)? else {
            return Ok(None);
        };
        let own = lengthen(&district, rng, budget)?;
        district.put_back(&own, walk, budget).map(Some)
    }
}

fn choose_by_weight(weights: &[f32], rng: &mut Rng) -> usize {
    let mut left = rng.f32() * weights.iter().sum::<f32>();
    let uses_it_up = |weight| {
        left -= weight;
        left <= 0.0
    };
    weights.iter().position(uses_it_up).unwrap_or(0)
}

/// The longest walk through the district that is found in time.
fn lengthen(district: &District, rng: &mut Rng, budget: &mut Budget) -> Run<Vec<u32>> {
    let (skeleton, mut best) =
        (&district.skeleton, budget.list(district.skeleton.junctions.len())?);
    best.extend_from_slice(&district.walk);
    let deadline = budget.spent() + NODES_PER_CORRIDOR * skeleton.corridors.len() as u64;
    let mut search = BranchAndCut::new(skeleton, false, budget)?;
    for round in 1_usize.. {
        let aim = skeleton.steps(&best) + 2;
        if budget.spent() > deadline
            || search.bound(skeleton, aim, budget)?.is_some_and(|most| most < aim)
        {
            break;
        }
        if search.has_solution()
            && round.is_multiple_of(ROUNDS_PER_ROUNDING)
            && let Some(longer) = search.round(skeleton, &best, rng, budget)?
        {
            best = longer;
        }
        search.tighten(skeleton, rng, budget)?;
    }
    Ok(best)
}
