//! A linear program over the corridors, solved roughly in floating point and bounded in integers.
//!
//! No proof rests on floating point: any multipliers of zero or more give a true bound, and
//! [`LinearProgram::bound`] works that out exactly.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::gradient::{Incidence, Iterate, Round};
use super::row::{Corridors, Row};
use crate::solver::budget::{Budget, Run};
use crate::solver::certify::TreeLog;
use crate::solver::reduce::skeleton::Skeleton;
use crate::solver::rounding::Relaxation;

/// Multipliers are rounded to whole numbers of this part of one.
pub(super) const SCALE: i64 = 1 << 20;
/// How far multipliers move in an iteration against usage, for each step of the mean corridor.
const BALANCE: f32 = 1.5;
/// Larger multipliers are cut down to this, which keeps every sum far inside its type.
const LARGEST_MULTIPLIER: f32 = (1_u64 << 40) as f32;
/// A row is dropped once it has had no multiplier after this many rounds in a row.
const MOST_IDLE_ROUNDS: u8 = 3;
/// Rounding expects to lose this share of a row's multiplier by leaving the row slack, since another
/// change may take the slack up.
const ROW_LOSS_SHARE: f32 = 0.5;

/// A multiplier in [`SCALE`]ths, and never below zero.
fn scaled(multiplier: f32) -> i64 {
    // The cast turns NaN into 0.
    (multiplier * SCALE as f32 + 0.5).clamp(0.0, LARGEST_MULTIPLIER) as i64
}

struct Constraint {
    row: Row,
    idle_rounds: u8,
}

/// A proof that no walk within the program's ranges passes some length, in [`SCALE`]ths of a step.
pub(super) struct DualBound {
    most: i128,
    /// What using each corridor adds.
    profits: Vec<i64>,
}

impl DualBound {
    pub(super) fn refutes(&self, steps: usize) -> bool {
        self.most < i128::from(SCALE) * steps as i128
    }

    /// The least length that it refutes.
    pub(super) fn least_refuted(&self) -> usize {
        (self.most.div_euclid(SCALE.into()) + 1).clamp(0, u32::MAX.into()) as usize
    }

    pub(super) fn steps(&self) -> f64 {
        self.most as f64 / SCALE as f64
    }

    /// Makes it a bound also on the walks that disagree with this one fixed choice.
    pub(super) fn free(&mut self, corridor: u32, used: bool) {
        let profit = self.profits[corridor as usize];
        self.most += i128::from(if used { -profit } else { profit }.max(0));
    }
}

pub(super) struct LinearProgram {
    incidence: Incidence,
    mean_steps: f32,
    iterate: Iterate,
    /// The least and the most that each corridor may be used: 0 or 1.
    ranges: [Vec<f32>; 2],
    /// The rows other than degree rows, in the order of the iterate's multipliers.
    constraints: Vec<Constraint>,
    fingerprints: FxHashSet<u64>,
}

impl LinearProgram {
    pub(super) fn new(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        let count = skeleton.corridors.len();
        let steps: f32 = skeleton.corridors.iter().map(|corridor| corridor.steps as f32).sum();
        let mean_steps = steps / count as f32;
        let mut program = Self {
            incidence: Incidence::of(skeleton, budget)?,
            mean_steps,
            iterate: Iterate {
                usage: budget.table(count, 0.5)?,
                tolls: budget.table(skeleton.junctions.len(), 0.5 * mean_steps)?,
                multipliers: Vec::new(),
            },
            ranges: [budget.table(count, 0.0)?, budget.table(count, 1.0)?],
            constraints: Vec::new(),
            fingerprints: FxHashSet::default(),
        };
        for terminal in skeleton.terminals {
            let corridors = skeleton.junctions[terminal as usize].corridors();
            program.add(Row::odd_cut(terminal, Corridors::new(), corridors.into()), budget)?;
        }
        Ok(program)
    }

    /// Fixes a corridor as used or unused, or with `None` frees it.
    pub(super) fn fix(&mut self, corridor: u32, used: Option<bool>) {
        self.ranges[0][corridor as usize] = f32::from(used == Some(true));
        self.ranges[1][corridor as usize] = f32::from(used != Some(false));
    }

    pub(super) fn is_free(&self, corridor: u32) -> bool {
        self.ranges[0][corridor as usize] < self.ranges[1][corridor as usize]
    }

    /// Adds the row unless the program has it.
    pub(super) fn add(&mut self, row: Row, budget: &mut Budget) -> Run<()> {
        budget.spend(4 + row.terms() / 2)?;
        if self.fingerprints.insert(fingerprint(&row)) {
            budget.hold(bytes(&row))?;
            self.constraints.push(Constraint { row, idle_rounds: 0 });
            self.iterate.multipliers.push(0.0);
        }
        Ok(())
    }

    pub(super) fn drop_idle_rows(&mut self, budget: &mut Budget) {
        let is_idle = |constraint: &Constraint| constraint.idle_rounds >= MOST_IDLE_ROUNDS;
        let mut idle = self.constraints.iter().map(is_idle);
        self.iterate.multipliers.retain(|_| idle.next() == Some(false));
        for Constraint { row, .. } in
            self.constraints.extract_if(.., |constraint| is_idle(constraint))
        {
            self.fingerprints.remove(&fingerprint(&row));
            budget.release(bytes(&row));
        }
    }

    /// Each row's slack is zero or more for a walk, so adding the slacks, times their multipliers,
    /// to its steps can only raise them. That sum is linear, and at its largest corridor by corridor.
    pub(super) fn bound(&self, skeleton: &Skeleton, budget: &mut Budget) -> Run<DualBound> {
        let toll = |junction: u32| scaled(self.iterate.tolls[junction as usize]);
        let mut profits = budget.list(skeleton.corridors.len())?;
        for corridor in &skeleton.corridors {
            budget.spend_on_scan(profits.len())?;
            let [first, second] = corridor.ends;
            profits.push(SCALE * i64::from(corridor.steps) - toll(first) - toll(second));
        }
        let tolls: i128 = (0..skeleton.junctions.len() as u32).map(|at| i128::from(toll(at))).sum();
        // Two corridors at each junction, but one at the start and the door.
        let mut most = 2 * tolls - i128::from(skeleton.terminals.map(toll).iter().sum::<i64>());
        for (Constraint { row, .. }, &multiplier) in
            self.constraints.iter().zip(&self.iterate.multipliers)
        {
            budget.spend(1 + row.terms() / 8)?;
            let multiplier = scaled(multiplier);
            most += i128::from(multiplier) * i128::from(row.limit());
            for (corridors, change) in [(&row.added, -multiplier), (&row.subtracted, multiplier)] {
                for &corridor in corridors {
                    profits[corridor as usize] = profits[corridor as usize].strict_add(change);
                }
            }
        }
        for (index, &profit) in profits.iter().enumerate() {
            budget.spend_on_scan(index)?;
            most += i128::from(if self.ranges[usize::from(profit > 0)][index] == 1.0 {
                profit
            } else {
                0
            });
        }
        Ok(DualBound { most, profits })
    }

    /// How far the solution uses each corridor.
    pub(super) fn usage(&self) -> &[f32] {
        &self.iterate.usage
    }

    /// The solution's steps.
    pub(super) fn value(&self, skeleton: &Skeleton) -> f64 {
        let corridors = self.usage().iter().zip(&skeleton.corridors);
        corridors.map(|(&usage, corridor)| f64::from(usage) * f64::from(corridor.steps)).sum()
    }

    /// For each corridor, the multipliers of the rows that it is in, as a share of a mean corridor.
    pub(super) fn stakes(&self, budget: &mut Budget) -> Run<Vec<f32>> {
        let mut stakes = budget.table(self.usage().len(), 0.0)?;
        for (Constraint { row, .. }, multiplier) in
            self.constraints.iter().zip(&self.iterate.multipliers)
        {
            budget.spend(1 + row.terms() / 8)?;
            for &corridor in row.added.iter().chain(&row.subtracted) {
                stakes[corridor as usize] += multiplier / self.mean_steps;
            }
        }
        Ok(stakes)
    }

    /// The present solution, for rounding.
    pub(super) fn relaxation(
        &self,
        skeleton: &Skeleton,
        budget: &mut Budget,
    ) -> Run<Relaxation<'_>> {
        let Iterate { usage, tolls, multipliers } = &self.iterate;
        let mut losses = budget.list(usage.len())?;
        for (index, &profit) in self.bound(skeleton, budget)?.profits.iter().enumerate() {
            budget.spend_on_scan(index)?;
            losses.push([profit, -profit].map(|loss| loss.max(0) as f32 / SCALE as f32));
        }
        for (Constraint { row, .. }, multiplier) in self.constraints.iter().zip(multipliers) {
            budget.spend(1 + row.terms() / 8)?;
            for (used, corridors) in [&row.added, &row.subtracted].into_iter().enumerate() {
                corridors
                    .iter()
                    .for_each(|&at| losses[at as usize][used] += ROW_LOSS_SHARE * multiplier);
            }
        }
        Ok(Relaxation { usage, losses, tolls, mean_steps: self.mean_steps })
    }

    /// The steps by which `walk` falls short of the bound, shared out among the junctions where it
    /// leaves a row slack or goes against a corridor's profit.
    pub(super) fn shortfalls(
        &self,
        skeleton: &Skeleton,
        walk: &[u32],
        budget: &mut Budget,
    ) -> Run<Vec<f32>> {
        let mut usage = budget.table(self.usage().len(), 0.0)?;
        walk.iter().for_each(|&corridor| usage[corridor as usize] = 1.0);
        let mut shortfalls = budget.list(skeleton.junctions.len())?;
        for ((index, junction), toll) in (0..).zip(&skeleton.junctions).zip(&self.iterate.tolls) {
            budget.spend_on_scan(index as usize)?;
            let most = if skeleton.terminals.contains(&index) { 1.0 } else { 2.0 };
            shortfalls.push(toll * (most - junction.sum_of(&usage)));
        }
        let mut blame = |corridor: usize, steps: f32| {
            shortfalls[skeleton.corridors[corridor].ends[0] as usize] += steps;
        };
        for (corridor, &profit) in self.bound(skeleton, budget)?.profits.iter().enumerate() {
            budget.spend_on_scan(corridor)?;
            let profit = profit as f32 / SCALE as f32;
            blame(corridor, profit.max(0.0) - profit * usage[corridor]);
        }
        for (Constraint { row, .. }, multiplier) in
            self.constraints.iter().zip(&self.iterate.multipliers)
        {
            budget.spend(1 + row.terms() / 8)?;
            let each = -multiplier * row.breach(&usage) / row.terms() as f32;
            row.added.iter().chain(&row.subtracted).for_each(|&at| blame(at as usize, each));
        }
        Ok(shortfalls)
    }

    /// Logs the multipliers that [`LinearProgram::bound`] uses.
    pub(super) fn write_leaf(&self, log: &mut TreeLog, budget: &mut Budget) {
        let degrees = self.iterate.tolls.iter().map(|&toll| scaled(toll) as u64);
        let multipliers = self.iterate.multipliers.iter().map(|&each| scaled(each) as u64);
        let in_use =
            self.constraints.iter().zip(multipliers).filter(|&(_, multiplier)| multiplier > 0);
        let cut = |row: &Row| row.cut(self.incidence.corridors_at(row.junction));
        log.leaf(
            degrees,
            in_use.map(|(constraint, multiplier)| (cut(&constraint.row), multiplier)),
            budget,
        );
    }

    /// One round: moves the usage and the multipliers towards their best.
    pub(super) fn improve(&mut self, iterations: usize, budget: &mut Budget) -> Run<()> {
        self.iterate = budget.scope(|budget| {
            let rows = self.constraints.iter().map(|constraint| &constraint.row);
            Round::new(
                &self.incidence,
                &self.ranges,
                &self.iterate,
                rows,
                BALANCE * self.mean_steps,
                budget,
            )?
            .run(iterations, budget)
        })?;
        for (constraint, &multiplier) in self.constraints.iter_mut().zip(&self.iterate.multipliers)
        {
            constraint.idle_rounds =
                if scaled(multiplier) > 0 { 0 } else { constraint.idle_rounds.saturating_add(1) };
        }
        Ok(())
    }
}

/// Two rows with one fingerprint cost the second its place, and never a wrong bound.
fn fingerprint(row: &Row) -> u64 {
    FxBuildHasher.hash_one((&row.added, &row.subtracted))
}

/// The row, its fingerprint and its copy in a round, in lists that may have doubled.
fn bytes(row: &Row) -> usize {
    2 * (size_of::<Constraint>() + 40 + 8 * row.terms())
}
