//! One round of the primal-dual hybrid gradient method, with Halpern's averaging.
//!
//! It needs no factorisation, so rows come and go freely between rounds, and its time and memory
//! are linear in the program.

use super::row::{Row, Term, plus};
use crate::solver::budget::{Budget, Run};

/// How far multipliers move in an iteration, against usage.
const BALANCE: f32 = 0.6;

/// A row's multiplier, where it began the round, and its step size.
struct Dual {
    now: f32,
    anchor: f32,
    step: f32,
    limit: f32,
    fours: u32,
}

pub(super) struct Round<'a> {
    profits: &'a [f32],
    ranges: &'a [[f32; 2]],
    anchors: &'a [f32],
    usage: Vec<f32>,
    usage_steps: Vec<f32>,
    duals: Vec<Dual>,
    /// The rows' terms in fours, filled up with a last variable that is always 0.
    fours: Vec<[Term; 4]>,
    /// By term: the sum of the multipliers of the rows that have it.
    charged: Vec<[f32; 2]>,
    /// By term: its value one step further on than the usage has just gone.
    ahead: Vec<[f32; 2]>,
}

impl<'a> Round<'a> {
    /// Starts from `usage` and from each row's multiplier. The rows' copies are the caller's to hold.
    pub(super) fn new<'r>(
        profits: &'a [f32],
        ranges: &'a [[f32; 2]],
        usage: &'a [f32],
        rows: impl Iterator<Item = (&'r Row, f32)>,
        budget: &mut Budget,
    ) -> Run<Self> {
        let count = profits.len();
        let mut round = Self {
            profits,
            ranges,
            anchors: usage,
            usage: budget.list(count)?,
            usage_steps: budget.table(count, 0.0)?,
            duals: Vec::new(),
            fours: Vec::new(),
            charged: budget.table(count + 1, [0.0; 2])?,
            ahead: budget.table(count + 1, [0.0; 2])?,
        };
        round.usage.extend_from_slice(usage);
        // Pock and Chambolle's step sizes: one over the terms in the row, or in the column.
        for (row, multiplier) in rows {
            budget.spend(1 + row.terms.len() / 4)?;
            let padded = |terms: &[Term]| {
                std::array::from_fn(|at| terms.get(at).copied().unwrap_or(plus(count as u32)))
            };
            round.fours.extend(row.terms.chunks(4).map(padded));
            for &term in &row.terms {
                round.usage_steps[term as usize / 2] += BALANCE;
                round.charged.as_flattened_mut()[term as usize] += multiplier;
            }
            round.duals.push(Dual {
                now: multiplier,
                anchor: multiplier,
                step: BALANCE / row.terms.len().max(1) as f32,
                limit: row.limit as f32,
                fours: row.terms.len().div_ceil(4) as u32,
            });
        }
        budget.spend(count / 16)?;
        round.usage_steps.iter_mut().for_each(|step| *step = 1.0 / *step);
        Ok(round)
    }

    pub(super) fn run(&mut self, iterations: usize, budget: &mut Budget) -> Run<()> {
        for iteration in 1..=iterations {
            // Each step is taken twice over, then drawn towards where the round began. The last is
            // a plain one, which ends within the ranges.
            let pull = 1.0 / (iteration + 1) as f32;
            let weights = if iteration < iterations {
                [pull - 1.0, 2.0 - 2.0 * pull, pull]
            } else {
                [0.0, 1.0, 0.0]
            };
            let blend = move |old: f32, new: f32, anchor: f32| {
                weights[0] * old + weights[1] * new + weights[2] * anchor
            };
            budget.spend(1 + self.usage.len() / 24)?;
            self.move_usage(blend);
            self.move_multipliers(blend, budget)?;
        }
        Ok(())
    }

    pub(super) fn multipliers(&self) -> impl Iterator<Item = f32> + '_ {
        self.duals.iter().map(|dual| dual.now)
    }

    pub(super) fn into_usage(self) -> Vec<f32> {
        self.usage
    }

    fn move_usage(&mut self, blend: impl Fn(f32, f32, f32) -> f32) {
        // Slices of one length, so that the loop is free of checks and runs on vectors.
        let count = self.usage.len();
        let (profits, ranges, anchors) =
            (&self.profits[..count], &self.ranges[..count], &self.anchors[..count]);
        let (steps, charged, ahead) =
            (&self.usage_steps[..count], &mut self.charged[..count], &mut self.ahead[..count]);
        for (at, usage) in self.usage.iter_mut().enumerate() {
            let [added, subtracted] = std::mem::take(&mut charged[at]);
            let new =
                at_least(ranges[at][0], *usage + steps[at] * (profits[at] - added + subtracted));
            let new = if new < ranges[at][1] { new } else { ranges[at][1] };
            ahead[at] = [2.0 * new - *usage, *usage - 2.0 * new];
            *usage = blend(*usage, new, anchors[at]);
        }
    }

    fn move_multipliers(
        &mut self,
        blend: impl Fn(f32, f32, f32) -> f32,
        budget: &mut Budget,
    ) -> Run<()> {
        let ahead = self.ahead.as_flattened();
        let charged = &mut self.charged.as_flattened_mut()[..ahead.len()];
        let mut rest = self.fours.as_slice();
        for duals in self.duals.chunks_mut(1024) {
            let before = rest.len();
            for dual in duals {
                let row;
                (row, rest) = rest.split_at(dual.fours as usize);
                let mut excess = -dual.limit;
                for &[a, b, c, d] in row {
                    excess += (ahead[a as usize] + ahead[b as usize])
                        + (ahead[c as usize] + ahead[d as usize]);
                }
                let now =
                    blend(dual.now, at_least(0.0, dual.now + dual.step * excess), dual.anchor);
                dual.now = now;
                for &[a, b, c, d] in row {
                    charged[a as usize] += now;
                    charged[b as usize] += now;
                    charged[c as usize] += now;
                    charged[d as usize] += now;
                }
            }
            budget.spend((before - rest.len()) / 5)?;
        }
        Ok(())
    }
}

/// One instruction, where `f32::max` takes several to mind NaN.
#[inline]
fn at_least(least: f32, value: f32) -> f32 {
    if value > least { value } else { least }
}
