//! One round of the primal-dual hybrid gradient method (PDHG), with Halpern's averaging.
//!
//! It needs no factorisation, so rows come and go freely between rounds, and its time and memory
//! are linear in the program.

use super::row::Row;
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// Loops go through their lists in parts of this length, which stay in the cache between passes.
const PART: usize = 512;

/// The degree rows in the form that an iteration reads fastest.
pub(super) struct Incidence {
    steps: Vec<f32>,
    ends: Vec<[u32; 2]>,
    /// Each junction's corridors, filled up with a last one that is never used.
    corridors: Vec<[u32; 4]>,
    /// The most corridors that a walk uses at each junction.
    capacities: Vec<f32>,
}

impl Incidence {
    pub(super) fn of(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        let (count, junctions) = (skeleton.corridors.len(), skeleton.junctions.len());
        let mut all = Self {
            steps: budget.list(count)?,
            ends: budget.list(count)?,
            corridors: budget.table(junctions, [count as u32; 4])?,
            capacities: budget.table(junctions, 2.0)?,
        };
        budget.spend(count / 4)?;
        all.steps.extend(skeleton.corridors.iter().map(|corridor| corridor.steps as f32));
        all.ends.extend(skeleton.corridors.iter().map(|corridor| corridor.ends));
        for (padded, junction) in all.corridors.iter_mut().zip(&skeleton.junctions) {
            padded[..junction.corridors().len()].copy_from_slice(junction.corridors());
        }
        skeleton.terminals.iter().for_each(|&terminal| all.capacities[terminal as usize] = 1.0);
        Ok(all)
    }

    pub(super) fn corridors_at(&self, junction: u32) -> impl Iterator<Item = u32> {
        let padding = self.steps.len() as u32;
        self.corridors[junction as usize].into_iter().filter(move |&corridor| corridor != padding)
    }
}

/// A rough solution of the program and of its dual.
pub(super) struct Iterate {
    /// How far each corridor is used.
    pub(super) usage: Vec<f32>,
    /// The multiplier of each junction's degree row.
    pub(super) tolls: Vec<f32>,
    /// The multiplier of each other row.
    pub(super) multipliers: Vec<f32>,
}

/// How much of the old value, of the plain step's and of the anchor's make the new one.
#[derive(Clone, Copy)]
struct Blend([f32; 3]);

impl Blend {
    #[inline]
    fn of(self, old: f32, stepped: f32, anchor: f32) -> f32 {
        self.0[0] * old + self.0[1] * stepped + self.0[2] * anchor
    }
}

pub(super) struct Round<'a> {
    incidence: &'a Incidence,
    /// The least and the most that each corridor may be used.
    ranges: &'a [Vec<f32>; 2],
    anchor: &'a Iterate,
    now: Iterate,
    step_sizes: Iterate,
    /// Each row's limit, and how many of `terms` it adds and subtracts.
    rows: Vec<(f32, [u32; 2])>,
    terms: Vec<u32>,
    /// Each corridor's steps, less what the rows other than degree rows charge for it.
    profits: Vec<f32>,
    /// Each corridor's usage one step further on than it has just gone.
    ahead: Vec<f32>,
}

impl<'a> Round<'a> {
    /// Starts from `anchor`. `balance` is how far multipliers move in an iteration, against usage.
    pub(super) fn new<'r>(
        incidence: &'a Incidence,
        ranges: &'a [Vec<f32>; 2],
        anchor: &'a Iterate,
        rows: impl Iterator<Item = &'r Row>,
        balance: f32,
        budget: &mut Budget,
    ) -> Run<Self> {
        let (count, junctions) = (anchor.usage.len(), anchor.tolls.len());
        budget.hold(size_of::<f32>() * (4 * count + 2 * junctions))?;
        budget.spend(count / 8)?;
        // Pock and Chambolle's step sizes: one over the terms in the row, or in the column.
        let terms_at = |padded: &[u32; 4]| padded.iter().filter(|&&at| at != count as u32).count();
        let mut round = Self {
            incidence,
            ranges,
            anchor,
            now: Iterate {
                usage: anchor.usage.clone(),
                tolls: anchor.tolls.clone(),
                multipliers: anchor.multipliers.clone(),
            },
            step_sizes: Iterate {
                usage: vec![2.0; count],
                tolls: incidence.corridors.iter().map(|at| balance / terms_at(at) as f32).collect(),
                multipliers: Vec::new(),
            },
            rows: Vec::new(),
            terms: Vec::new(),
            profits: incidence.steps.clone(),
            ahead: vec![0.0; count + 1],
        };
        for (row, &multiplier) in rows.zip(&anchor.multipliers) {
            budget.spend(1 + row.terms() / 4)?;
            round.rows.push((
                row.limit() as f32,
                [&row.added, &row.subtracted].map(|all| all.len() as u32),
            ));
            round.step_sizes.multipliers.push(balance / row.terms().max(1) as f32);
            for (corridors, charge) in [(&row.added, multiplier), (&row.subtracted, -multiplier)] {
                round.terms.extend_from_slice(corridors);
                for &corridor in corridors {
                    round.step_sizes.usage[corridor as usize] += 1.0;
                    round.profits[corridor as usize] -= charge;
                }
            }
        }
        round.step_sizes.usage.iter_mut().for_each(|size| *size = 1.0 / (balance * *size));
        Ok(round)
    }

    pub(super) fn run(mut self, iterations: usize, budget: &mut Budget) -> Run<Iterate> {
        for iteration in 1..=iterations {
            // Each step is taken twice over, then drawn towards where the round began. The last is
            // a plain one, which ends within the ranges.
            let pull = 1.0 / (iteration + 1) as f32;
            let blend = Blend(if iteration < iterations {
                [pull - 1.0, 2.0 - 2.0 * pull, pull]
            } else {
                [0.0, 1.0, 0.0]
            });
            self.move_usage(blend, budget)?;
            self.move_tolls(blend, budget)?;
            self.move_multipliers(blend, budget)?;
        }
        Ok(self.now)
    }

    fn move_usage(&mut self, blend: Blend, budget: &mut Budget) -> Run<()> {
        let mut tolls = [0.0; PART];
        for (first, usage) in (0..).step_by(PART).zip(self.now.usage.chunks_mut(PART)) {
            // Slices of one length, so that the second loop is free of checks and runs on vectors.
            let count = usage.len();
            budget.spend(1 + count / 20)?;
            let [least, most, anchors, sizes, steps] = [
                &self.ranges[0],
                &self.ranges[1],
                &self.anchor.usage,
                &self.step_sizes.usage,
                &self.incidence.steps,
            ]
            .map(|all| &all[first..][..count]);
            let [profits, ahead] =
                [&mut self.profits, &mut self.ahead].map(|all| &mut all[first..][..count]);
            let tolls = &mut tolls[..count];
            for (toll, &[a, b]) in tolls.iter_mut().zip(&self.incidence.ends[first..]) {
                *toll = self.now.tolls[a as usize] + self.now.tolls[b as usize];
            }
            for at in 0..count {
                let stepped =
                    at_least(least[at], usage[at] + sizes[at] * (profits[at] - tolls[at]));
                let stepped = if stepped < most[at] { stepped } else { most[at] };
                ahead[at] = 2.0 * stepped - usage[at];
                usage[at] = blend.of(usage[at], stepped, anchors[at]);
            }
            profits.copy_from_slice(steps);
        }
        Ok(())
    }

    fn move_tolls(&mut self, blend: Blend, budget: &mut Budget) -> Run<()> {
        let (mut loads, ahead) = ([0.0; PART], self.ahead.as_slice());
        for (first, tolls) in (0..).step_by(PART).zip(self.now.tolls.chunks_mut(PART)) {
            let count = tolls.len();
            budget.spend(1 + count / 16)?;
            let [capacities, anchors, sizes] =
                [&self.incidence.capacities, &self.anchor.tolls, &self.step_sizes.tolls]
                    .map(|all| &all[first..][..count]);
            let loads = &mut loads[..count];
            for (load, &[a, b, c, d]) in loads.iter_mut().zip(&self.incidence.corridors[first..]) {
                *load = (ahead[a as usize] + ahead[b as usize])
                    + (ahead[c as usize] + ahead[d as usize]);
            }
            for at in 0..count {
                let stepped = at_least(0.0, tolls[at] + sizes[at] * (loads[at] - capacities[at]));
                tolls[at] = blend.of(tolls[at], stepped, anchors[at]);
            }
        }
        Ok(())
    }

    fn move_multipliers(&mut self, blend: Blend, budget: &mut Budget) -> Run<()> {
        let (ahead, profits) = (self.ahead.as_slice(), self.profits.as_mut_slice());
        let sum = |corridors: &[u32]| corridors.iter().map(|&at| ahead[at as usize]).sum::<f32>();
        let mut rest = self.terms.as_slice();
        for (first, rows) in (0..).step_by(PART).zip(self.rows.chunks(PART)) {
            let before = rest.len();
            for (at, &(limit, counts)) in (first..).zip(rows) {
                let (added, subtracted);
                (added, rest) = rest.split_at(counts[0] as usize);
                (subtracted, rest) = rest.split_at(counts[1] as usize);
                let (old, excess) =
                    (self.now.multipliers[at], sum(added) - sum(subtracted) - limit);
                let stepped = at_least(0.0, old + self.step_sizes.multipliers[at] * excess);
                let new = blend.of(old, stepped, self.anchor.multipliers[at]);
                self.now.multipliers[at] = new;
                if new != 0.0 {
                    added.iter().for_each(|&at| profits[at as usize] -= new);
                    subtracted.iter().for_each(|&at| profits[at as usize] += new);
                }
            }
            budget.spend(rows.len() / 4 + (before - rest.len()) / 24)?;
        }
        Ok(())
    }
}

/// One instruction, where `f32::max` takes several to mind NaN.
#[inline]
fn at_least(least: f32, value: f32) -> f32 {
    if value > least { value } else { least }
}
