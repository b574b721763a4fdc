//! What it costs to stray from the linear program's solution.
//!
//! A price has two parts: how unlikely the solution makes a change, and the steps that its
//! multipliers say the change loses.

use fastrand::Rng;

use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// The price of losing one mean corridor's steps. It is high, since a change may have to cross the
/// whole maze to avoid a loss.
const PRICE_OF_LOSS: f32 = 60.0;
/// Prices are raised by up to this share at random, so that each rounding goes another way.
const PRICE_NOISE: f32 = 0.3;
/// What the solution rules out and what it demands count as this likely, so that no price is
/// endless or nothing.
const CHANCES: [f32; 2] = [0.003, 0.9];

/// A solution of the linear program and of its dual.
pub(in crate::solver) struct Relaxation<'a> {
    /// How far each corridor is used.
    pub(in crate::solver) usage: &'a [f32],
    /// The steps lost by leaving each corridor out, and by using it.
    pub(in crate::solver) losses: Vec<[f32; 2]>,
    /// The steps lost for each corridor that a junction lacks.
    pub(in crate::solver) tolls: &'a [f32],
    pub(in crate::solver) mean_steps: f32,
}

pub(super) struct Prices {
    /// For leaving each corridor out, and for using it.
    corridors: Vec<[f32; 2]>,
    /// For leaving each junction out, and for visiting it.
    junctions: Vec<[f32; 2]>,
    pub(super) per_step: f32,
}

impl Prices {
    pub(super) fn of(
        skeleton: &Skeleton,
        relaxation: &Relaxation,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Self> {
        let Relaxation { usage, losses, tolls, mean_steps } = relaxation;
        let mut prices = Self {
            corridors: budget.list(usage.len())?,
            junctions: budget.list(tolls.len())?,
            per_step: PRICE_OF_LOSS / mean_steps,
        };
        let mut price = |share: f32, [unused, used]: [f32; 2]| {
            let noise = 1.0 + PRICE_NOISE * rng.f32();
            [(1.0 - share, unused), (share, used)]
                .map(|(chance, loss)| noise * (surprise(chance) + prices.per_step * loss))
        };
        for (&usage, &losses) in usage.iter().zip(losses) {
            budget.spend(1)?;
            prices.corridors.push(price(usage, losses));
        }
        for (junction, toll) in skeleton.junctions.iter().zip(*tolls) {
            budget.spend(1)?;
            prices.junctions.push(price(junction.sum_of(usage) / 2.0, [2.0 * toll, 0.0]));
        }
        Ok(prices)
    }

    #[inline]
    pub(super) fn to_set(&self, corridor: u32, used: bool) -> f32 {
        self.corridors[corridor as usize][usize::from(used)]
    }

    pub(super) fn to_leave(&self, junction: u32) -> f32 {
        self.junctions[junction as usize][0]
    }

    pub(super) fn to_visit(&self, junction: u32) -> f32 {
        self.junctions[junction as usize][1]
    }
}

/// About minus the logarithm, in arithmetic that gives the same bits on every machine.
fn surprise(chance: f32) -> f32 {
    let [least, most] = CHANCES;
    let chance = least + chance.clamp(0.0, 1.0) * (most - least);
    // A float's bits are a piecewise linear logarithm of it.
    (1_f32.to_bits() - chance.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
