//! Floods the region within a proposed border.
//!
//! A row is made from the flooded region's own border and terminals, so it is true whatever was
//! proposed.

use super::row::{Corridors, Family};
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// A longer row slows every iteration and gains little.
const LONGEST_BORDER: usize = 300;

/// Junctions that hang together.
pub(super) struct Region<'a> {
    pub(super) junctions: &'a [u32],
    /// The corridors with just one end among them.
    pub(super) border: Corridors,
    /// How many of the start and the door are among them.
    pub(super) terminals: usize,
}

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

    /// Visits each region that weightless corridors alone surround. It must come first.
    pub(super) fn each_component(
        &mut self,
        budget: &mut Budget,
        mut visit: impl FnMut(Option<Region>, &mut Budget) -> Run<()>,
    ) -> Run<()> {
        for junction in 0..self.met.len() as u32 {
            if self.met[junction as usize] == 0 {
                self.mark += 2;
                self.begin(0, junction);
                self.finish(0, 0, budget)?;
                visit(self.region(0, budget)?, budget)?;
            }
        }
        Ok(())
    }

    /// A region on one side of `border`. Unless that `is_whole`, weightless corridors
    /// make up the rest of it.
    pub(super) fn region_within(
        &mut self,
        border: &[u32],
        is_whole: bool,
        budget: &mut Budget,
    ) -> Run<Option<Region<'_>>> {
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
            return self.region(1 - smaller, budget);
        }
        self.region(smaller, budget)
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

    /// `None` if its border is of no use.
    fn region(&self, side: usize, budget: &mut Budget) -> Run<Option<Region<'_>>> {
        let (junctions, mut border) = (&self.sides[side], Corridors::new());
        for (index, &junction) in junctions.iter().enumerate() {
            budget.spend(1 - index % 2)?;
            let leaves = |&&corridor: &&u32| {
                !self.has(side, self.skeleton.corridors[corridor as usize].beyond(junction))
            };
            border.extend(
                self.skeleton.junctions[junction as usize]
                    .corridors()
                    .iter()
                    .filter(leaves)
                    .copied(),
            );
            if border.len() > LONGEST_BORDER {
                return Ok(None);
            }
        }
        Ok((!border.is_empty()).then(|| Region {
            junctions,
            border,
            terminals: self.terminals(side),
        }))
    }
}
