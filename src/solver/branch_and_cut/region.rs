//! Floods the region within a proposed border, and makes its row.
//!
//! A row is made from the flooded region's own border and terminals, so it is true whatever was
//! proposed.

use super::row::{Corridors, Family, Row};
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// A longer row slows every iteration and gains little.
const LONGEST_BORDER: usize = 300;

/// Tables for one flood after another.
pub(super) struct Flood<'a> {
    skeleton: &'a Skeleton,
    family: Family,
    usage: &'a [f32],
    /// Tells this flood's marks from earlier ones'. Its first side has this, its second one more.
    mark: u32,
    blocked: Vec<u32>,
    met: Vec<u32>,
    sides: [Vec<u32>; 2],
    /// Whether the flood also passes corridors that weigh nothing.
    passes_weightless: bool,
}

impl<'a> Flood<'a> {
    pub(super) fn new(
        skeleton: &'a Skeleton,
        family: Family,
        usage: &'a [f32],
        budget: &mut Budget,
    ) -> Run<Self> {
        let count = skeleton.junctions.len();
        Ok(Self {
            skeleton,
            family,
            usage,
            mark: 0,
            blocked: budget.table(usage.len(), 0)?,
            met: budget.table(count, 0)?,
            sides: [budget.list(count)?, budget.list(count)?],
            passes_weightless: false,
        })
    }

    /// Visits the row of each region that weightless corridors alone surround. It must come first.
    pub(super) fn each_component(
        &mut self,
        budget: &mut Budget,
        mut visit: impl FnMut(Option<Row>, &mut Budget) -> Run<()>,
    ) -> Run<()> {
        for junction in 0..self.met.len() as u32 {
            if self.met[junction as usize] == 0 {
                self.mark += 2;
                self.begin(0, junction);
                self.finish(0, 0, budget)?;
                visit(self.row(0, budget)?, budget)?;
            }
        }
        Ok(())
    }

    /// The row of a region on one side of `border`. Unless that `is_whole`, weightless corridors
    /// make up the rest of it.
    pub(super) fn row_within(
        &mut self,
        border: &[u32],
        is_whole: bool,
        budget: &mut Budget,
    ) -> Run<Option<Row>> {
        (self.mark, self.passes_weightless) = (self.mark + 2, is_whole);
        border.iter().for_each(|&corridor| self.blocked[corridor as usize] = self.mark);
        for (side, end) in self.skeleton.corridors[border[0] as usize].ends.into_iter().enumerate()
        {
            self.begin(side, end);
        }
        // Both sides in step, so that the work is that of the smaller.
        let mut turn = 0;
        while turn / 2 < self.sides[turn % 2].len() {
            budget.spend(1)?;
            if !self.spread(turn % 2, turn / 2) {
                return Ok(None);
            }
            turn += 1;
        }
        let smaller = turn % 2;
        if self.family == Family::Subtour && self.terminals(smaller) == 2 {
            self.finish(1 - smaller, turn / 2, budget)?;
            return self.row(1 - smaller, budget);
        }
        self.row(smaller, budget)
    }

    fn begin(&mut self, side: usize, junction: u32) {
        self.sides[side].clear();
        self.sides[side].push(junction);
        self.met[junction as usize] = self.mark + side as u32;
    }

    fn finish(&mut self, side: usize, mut next: usize, budget: &mut Budget) -> Run<()> {
        while next < self.sides[side].len() {
            budget.spend(1)?;
            self.spread(side, next);
            next += 1;
        }
        Ok(())
    }

    /// Adds the neighbours of one junction of a side. False if it meets the other side.
    #[inline]
    fn spread(&mut self, side: usize, index: usize) -> bool {
        let (junction, own) = (self.sides[side][index], self.mark + side as u32);
        for &corridor in self.skeleton.junctions[junction as usize].corridors() {
            let corridor = corridor as usize;
            let far = self.skeleton.corridors[corridor].beyond(junction);
            let met = &mut self.met[far as usize];
            if *met != own
                && self.blocked[corridor] != self.mark
                && (self.passes_weightless || self.family.weight(self.usage[corridor]) > 0.0)
            {
                if *met >= self.mark {
                    return false;
                }
                *met = own;
                self.sides[side].push(far);
            }
        }
        true
    }

    fn has(&self, side: usize, junction: u32) -> bool {
        self.met[junction as usize] == self.mark + side as u32
    }

    fn terminals(&self, side: usize) -> usize {
        self.skeleton.terminals.iter().filter(|&&terminal| self.has(side, terminal)).count()
    }

    /// The row of this side's region that the solution comes nearest to breaking.
    fn row(&self, side: usize, budget: &mut Budget) -> Run<Option<Row>> {
        let (region, terminals) = (&self.sides[side], self.terminals(side));
        let corridors = |junction: u32| self.skeleton.junctions[junction as usize].corridors();
        let usage = |corridor: u32| self.usage[corridor as usize];
        budget.spend(1 + region.len() / 2)?;
        let exits = region.iter().flat_map(|&junction| {
            corridors(junction).iter().copied().filter(move |&corridor| {
                !self.has(side, self.skeleton.corridors[corridor as usize].beyond(junction))
            })
        });
        let border: Corridors = exits.take(LONGEST_BORDER + 1).collect();
        Ok(match self.family {
            _ if border.is_empty() || border.len() > LONGEST_BORDER => None,
            Family::Subtour if terminals > 0 => None,
            Family::Subtour => {
                let visits = |junction| corridors(junction).iter().copied().map(usage).sum();
                greatest(region, visits)
                    .map(|busiest| Row::subtour(busiest, corridors(busiest), &border))
            }
            Family::OddCut => {
                let is_used = |corridor: u32| usage(corridor) > 0.5;
                let used = border.iter().filter(|&&corridor| is_used(corridor)).count();
                let flipped = greatest(&border, |corridor| -(usage(corridor) - 0.5).abs())
                    .filter(|_| (used + terminals) % 2 == 0);
                let (used, unused) = border
                    .into_iter()
                    .partition(|&corridor| is_used(corridor) != (flipped == Some(corridor)));
                Some(Row::odd_cut(region[0], used, unused))
            }
        })
    }
}

fn greatest(items: &[u32], value: impl Fn(u32) -> f32) -> Option<u32> {
    let valued = items.iter().map(|&item| (value(item), item));
    valued.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, item)| item)
}
