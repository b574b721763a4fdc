//! Finds rows that the program's present solution breaks.
//!
//! Regions are grown by merging junctions along corridors, in the order that keeps the quantity
//! in question small on their borders. Only the choice of rows rests on floating point.

use fastrand::Rng;

use super::program::Program;
use super::row::Row;
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;
use crate::solver::sets::Sets;

/// A row broken by less is within the solution's own error.
const LEAST_BREACH: f32 = 0.1;
/// A longer row slows every iteration and gains little.
const LONGEST_BORDER: usize = 100;

/// Adds broken rows to `program`.
pub(super) fn add_cuts(
    skeleton: &Skeleton,
    program: &mut Program,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    for family in [Family::Reachable, Family::Parity] {
        let rows = budget.scope(|budget| {
            Regions::new(skeleton, &program.usage, family, budget)?.grow(rng, budget)
        })?;
        rows.into_iter().try_for_each(|row| program.add(row, budget))?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    /// Against stray loops: [`Row::reachable`].
    Reachable,
    /// Against an impossible number of crossings: [`Row::parity`].
    Parity,
}

/// What is known of a region, kept at its leader.
#[derive(Clone, Copy)]
struct Region {
    /// The sum of [`Regions::weight`] over its border.
    weight: f32,
    /// Its most visited junction, and the usage of that one's corridors.
    busiest: (f32, u32),
    terminals: u8,
    /// Whether an odd number of its border's corridors are more used than not.
    odd: bool,
    size: u32,
    /// The size and breach of the last region inside it that gave a row.
    last_cut: (u32, f32),
}

struct Regions<'a> {
    skeleton: &'a Skeleton,
    usage: &'a [f32],
    family: Family,
    sets: Sets,
    regions: Vec<Region>,
    /// Links each region's junctions in a ring.
    next: Vec<u32>,
    rows: Vec<Row>,
}

impl<'a> Regions<'a> {
    fn new(
        skeleton: &'a Skeleton,
        usage: &'a [f32],
        family: Family,
        budget: &mut Budget,
    ) -> Run<Self> {
        let count = skeleton.junctions.len();
        let (sets, regions, next) =
            (Sets::new(count, budget)?, budget.list(count)?, budget.list(count)?);
        let mut all = Self { skeleton, usage, family, sets, regions, next, rows: Vec::new() };
        for (index, junction) in (0..).zip(&skeleton.junctions) {
            budget.spend(1)?;
            let corridors = || junction.corridors().iter().copied();
            all.regions.push(Region {
                weight: corridors().map(|corridor| all.weight(corridor)).sum(),
                busiest: (corridors().map(|corridor| usage[corridor as usize]).sum(), index),
                terminals: skeleton.terminals.contains(&index).into(),
                odd: corridors().filter(|&corridor| all.is_used(corridor)).count() % 2 == 1,
                size: 1,
                last_cut: (0, 0.0),
            });
            all.next.push(index);
            all.examine(index, budget)?;
        }
        Ok(all)
    }

    fn grow(mut self, rng: &mut Rng, budget: &mut Budget) -> Run<Vec<Row>> {
        const RANKS: usize = 256;
        let noise = 0.7 * rng.f32();
        budget.hold(2 * size_of::<u32>() * self.usage.len())?;
        let mut ranked = vec![Vec::new(); RANKS + 1];
        for corridor in (0..self.usage.len() as u32).filter(|&corridor| self.weight(corridor) > 0.0)
        {
            budget.spend(1)?;
            // Some chance, so that rounds with much the same solution find other regions.
            let weight = self.weight(corridor) * (1.0 - noise * rng.f32());
            ranked[(weight * RANKS as f32) as usize].push(corridor);
        }
        for corridor in ranked.into_iter().rev().flatten() {
            budget.spend(2)?;
            let [first, second] = self.skeleton.corridors[corridor as usize].ends;
            let [first, second] = [first, second].map(|end| self.sets.leader(end));
            if first == second {
                continue;
            }
            let small = if self.regions[first as usize].size < self.regions[second as usize].size {
                first
            } else {
                second
            };
            let mut between = 0.0;
            self.each_exit(small, budget, |corridor, far| {
                between += if far == first || far == second { self.weight(corridor) } else { 0.0 };
                true
            })?;
            let [leader, follower] = self.sets.unite(first, second).expect("two sets");
            self.next.swap(leader as usize, follower as usize);
            let other = self.regions[follower as usize];
            let region = &mut self.regions[leader as usize];
            region.weight += other.weight - 2.0 * between;
            region.busiest =
                if other.busiest > region.busiest { other.busiest } else { region.busiest };
            region.terminals += other.terminals;
            region.odd ^= other.odd;
            region.size += other.size;
            self.examine(leader, budget)?;
        }
        Ok(self.rows)
    }

    /// Takes the region's row, if it is broken and not much like the last one.
    fn examine(&mut self, leader: u32, budget: &mut Budget) -> Run<()> {
        let region = self.regions[leader as usize];
        let breach = match self.family {
            Family::Reachable if region.terminals == 0 => region.busiest.0 - region.weight,
            Family::Parity if region.odd != (region.terminals == 1) => 1.0 - region.weight,
            _ => return Ok(()),
        };
        let is_novel =
            region.size > 2 * region.last_cut.0 || breach > region.last_cut.1 + LEAST_BREACH;
        if breach < LEAST_BREACH || !is_novel {
            return Ok(());
        }
        self.regions[leader as usize].last_cut = (region.size, breach);
        let mut border = Vec::new();
        self.each_exit(leader, budget, |corridor, _| {
            border.push(corridor);
            border.len() <= LONGEST_BORDER
        })?;
        if border.len() > LONGEST_BORDER {
            return Ok(());
        }
        budget.hold(2 * size_of::<Row>() + 8 * border.len())?;
        self.rows.push(match self.family {
            Family::Reachable => Row::reachable(
                self.skeleton.junctions[region.busiest.1 as usize].corridors(),
                &border,
            ),
            Family::Parity => {
                let (used, unused): (Vec<_>, Vec<_>) =
                    border.iter().partition(|&&corridor| self.is_used(corridor));
                Row::parity(&used, &unused)
            }
        });
        Ok(())
    }

    /// Visits the corridors on a region's border, each with the leader of the region that it leads
    /// to, while `visit` returns true.
    fn each_exit(
        &self,
        leader: u32,
        budget: &mut Budget,
        mut visit: impl FnMut(u32, u32) -> bool,
    ) -> Run<()> {
        let after = |&member: &u32| Some(self.next[member as usize]).filter(|&next| next != leader);
        for member in std::iter::successors(Some(leader), after) {
            budget.spend(1)?;
            for &corridor in self.skeleton.junctions[member as usize].corridors() {
                let [first, second] = self.skeleton.corridors[corridor as usize].ends;
                let far = self.sets.leader(first ^ second ^ member);
                if far != leader && !visit(corridor, far) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// What a corridor on a border adds to the slack of this family's row.
    fn weight(&self, corridor: u32) -> f32 {
        let usage = self.usage[corridor as usize];
        if self.family == Family::Parity && self.is_used(corridor) { 1.0 - usage } else { usage }
    }

    fn is_used(&self, corridor: u32) -> bool {
        self.usage[corridor as usize] > 0.5
    }
}
