//! A linear program over the corridors, solved roughly in floating point and bounded in integers.
//!
//! No proof rests on floating point: any multipliers of zero or more give a true bound, and
//! [`Program::bound`] works that out exactly.

use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

use super::gradient::Round;
use super::row::{Row, plus};
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// Multipliers are rounded to whole numbers of this part of one.
const SCALE: i128 = 1 << 20;
/// A row is dropped once it has had no multiplier after this many rounds in a row.
const MOST_IDLE_ROUNDS: u8 = 3;

struct Constraint {
    row: Row,
    multiplier: f32,
    idle_rounds: u8,
}

/// A proof that no walk within the program's ranges passes some length, in [`SCALE`]ths of a step.
pub(super) struct Bound {
    most: i128,
    /// What using each corridor adds.
    profits: Vec<i128>,
}

impl Bound {
    pub(super) fn refutes(&self, steps: usize) -> bool {
        self.most < SCALE * steps as i128
    }

    /// By how many steps the bound passes `steps`.
    pub(super) fn slack(&self, steps: usize) -> f32 {
        (self.most - SCALE * steps as i128) as f32 / SCALE as f32
    }

    /// Makes it a bound also on the walks that disagree with this one fixed choice.
    pub(super) fn free(&mut self, corridor: u32, used: bool) {
        let profit = self.profits[corridor as usize];
        self.most += if used { -profit } else { profit }.max(0);
    }
}

pub(super) struct Program {
    steps: Vec<f32>,
    /// How far each corridor is used.
    pub(super) usage: Vec<f32>,
    /// The least and the most that each corridor may be used: 0 or 1.
    pub(super) ranges: Vec<[f32; 2]>,
    constraints: Vec<Constraint>,
    /// The first rows are never dropped.
    lasting: usize,
    fingerprints: FxHashSet<u64>,
}

impl Program {
    pub(super) fn new(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        let count = skeleton.corridors.len();
        let mut program = Self {
            steps: budget.list(count)?,
            usage: budget.table(count, 0.5)?,
            ranges: budget.table(count, [0.0, 1.0])?,
            constraints: Vec::new(),
            lasting: 0,
            fingerprints: FxHashSet::default(),
        };
        program.steps.extend(skeleton.corridors.iter().map(|corridor| corridor.steps as f32));
        for (index, junction) in (0..).zip(&skeleton.junctions) {
            let is_terminal = skeleton.terminals.contains(&index);
            program.push(Row::degree(junction.corridors(), 2 - i32::from(is_terminal)), budget)?;
            if is_terminal {
                program.push(Row::parity(&[], junction.corridors()), budget)?;
            }
        }
        program.lasting = program.constraints.len();
        Ok(program)
    }

    /// Adds the row unless it was added before.
    pub(super) fn add(&mut self, row: Row, budget: &mut Budget) -> Run<()> {
        let is_new = self.fingerprints.insert(FxBuildHasher.hash_one(&row));
        if is_new { self.push(row, budget) } else { budget.spend(4) }
    }

    fn push(&mut self, row: Row, budget: &mut Budget) -> Run<()> {
        budget.spend(4 + row.terms.len() / 2)?;
        budget.hold(bytes(&row))?;
        self.constraints.push(Constraint { row, multiplier: 0.0, idle_rounds: 0 });
        Ok(())
    }

    pub(super) fn drop_idle_rows(&mut self, budget: &mut Budget) {
        let is_idle = |constraint: &mut Constraint| constraint.idle_rounds >= MOST_IDLE_ROUNDS;
        for Constraint { row, .. } in self.constraints.extract_if(self.lasting.., is_idle) {
            self.fingerprints.remove(&FxBuildHasher.hash_one(&row));
            budget.release(bytes(&row));
        }
    }

    /// Each row's slack is zero or more for a walk, so adding the slacks, times their multipliers,
    /// to its steps can only raise them. That sum is linear, and at its largest corridor by corridor.
    pub(super) fn bound(&self, skeleton: &Skeleton, budget: &mut Budget) -> Run<Bound> {
        let mut profits = budget.list(self.steps.len())?;
        for corridor in &skeleton.corridors {
            budget.spend_on_scan(profits.len())?;
            profits.push(SCALE * i128::from(corridor.steps));
        }
        let mut most = 0;
        for Constraint { row, multiplier, .. } in &self.constraints {
            budget.spend(1 + row.terms.len() / 8)?;
            // The cast saturates, and turns NaN into 0.
            let multiplier = i128::from(((multiplier * SCALE as f32) as i64).max(0));
            most += multiplier * i128::from(row.limit);
            for &term in &row.terms {
                profits[term as usize / 2] -=
                    if term == plus(term / 2) { multiplier } else { -multiplier };
            }
        }
        for (index, (&profit, range)) in profits.iter().zip(&self.ranges).enumerate() {
            budget.spend_on_scan(index)?;
            most += if range[usize::from(profit > 0)] == 1.0 { profit } else { 0 };
        }
        Ok(Bound { most, profits })
    }

    /// One round: moves the usage and the multipliers towards their best.
    pub(super) fn improve(&mut self, iterations: usize, budget: &mut Budget) -> Run<()> {
        budget.scope(|budget| {
            let rows =
                self.constraints.iter().map(|constraint| (&constraint.row, constraint.multiplier));
            let mut round = Round::new(&self.steps, &self.ranges, &self.usage, rows, budget)?;
            round.run(iterations, budget)?;
            for (constraint, multiplier) in self.constraints.iter_mut().zip(round.multipliers()) {
                constraint.multiplier = multiplier;
                constraint.idle_rounds =
                    if multiplier > 1e-4 { 0 } else { constraint.idle_rounds.saturating_add(1) };
            }
            self.usage = round.into_usage();
            Ok(())
        })
    }
}

/// The row, its fingerprint and its copy in a round, in lists that may have doubled.
fn bytes(row: &Row) -> usize {
    2 * (size_of::<Constraint>() + 32 + 8 * row.terms.len())
}
