//! The junctions around one spot as a small maze of their own, with the rest of a walk held fixed.

use std::ops::Range;

use super::skeleton::{Corridor, Junction, Skeleton};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::NONE;

/// A bypass counts as no more than this many mean corridors. That is enough to keep it in the walk,
/// and one far longer than the rest would slow a linear program.
const LONGEST_BYPASS: usize = 8;

/// Its start and its door are where the walk first enters and last leaves. Each stretch between that
/// lies outside is one corridor, a *bypass*. So any walk through it is part of a whole walk.
pub(in crate::solver) struct District {
    pub(in crate::solver) skeleton: Skeleton,
    /// The corridors that the given walk takes.
    pub(in crate::solver) walk: Vec<u32>,
    /// What each corridor is in the whole maze.
    origins: Vec<CorridorOrigin>,
    /// The part of the whole walk from the district's start to its door.
    span: Range<usize>,
}

enum CorridorOrigin {
    Corridor(u32),
    /// This part of the whole walk.
    Bypass(Range<usize>),
}

/// The district's number for each junction and corridor of the whole maze, or [`NONE`].
struct Numbering {
    junctions: Vec<u32>,
    corridors: Vec<u32>,
}

impl District {
    /// The `size` junctions nearest to `centre`. `walk` has its corridors from the start to the
    /// door. `None` if it passes fewer than two of those junctions.
    pub(in crate::solver) fn around(
        whole: &Skeleton,
        walk: &[u32],
        centre: u32,
        size: usize,
        budget: &mut Budget,
    ) -> Run<Option<Self>> {
        let (junctions, corridors) = (budget.list(size)?, budget.list(2 * size)?);
        let mut district = Self {
            skeleton: Skeleton { junctions, corridors, terminals: [NONE; 2] },
            walk: budget.list(size)?,
            origins: budget.list(2 * size)?,
            span: 0..0,
        };
        budget.scope(|budget| {
            let numbering = district.flood(whole, centre, size, budget)?;
            district.follow(whole, walk, &numbering, budget)
        })?;
        Ok((!district.walk.is_empty()).then_some(district))
    }

    /// The corridors of the whole `walk`, in no order, once it takes `own` through the district.
    pub(in crate::solver) fn put_back(
        &self,
        own: &[u32],
        walk: &[u32],
        budget: &mut Budget,
    ) -> Run<Vec<u32>> {
        let mut all = budget.list(walk.len() + own.len())?;
        budget.spend(walk.len() / 64 + own.len() / 4)?;
        all.extend(walk[..self.span.start].iter().chain(&walk[self.span.end..]));
        for &corridor in own {
            match &self.origins[corridor as usize] {
                &CorridorOrigin::Corridor(index) => all.push(index),
                CorridorOrigin::Bypass(part) => all.extend_from_slice(&walk[part.clone()]),
            }
        }
        Ok(all)
    }

    /// Takes in the junctions, and the corridors between them.
    fn flood(
        &mut self,
        whole: &Skeleton,
        centre: u32,
        size: usize,
        budget: &mut Budget,
    ) -> Run<Numbering> {
        let mut numbers = budget.table(whole.junctions.len(), NONE)?;
        let mut corridors = budget.table(whole.corridors.len(), NONE)?;
        let mut members = budget.list(size)?;
        numbers[centre as usize] = 0;
        members.push(centre);
        while let Some(&near) = members.get(self.skeleton.junctions.len()) {
            budget.spend(2)?;
            let junction = &whole.junctions[near as usize];
            self.skeleton.junctions.push(Junction::at(junction.cell));
            for &index in junction.corridors() {
                let corridor = &whole.corridors[index as usize];
                let far = corridor.beyond(near);
                if numbers[far as usize] == NONE && members.len() < size {
                    numbers[far as usize] = members.len() as u32;
                    members.push(far);
                } else if numbers[far as usize] < numbers[near as usize] {
                    let ends = corridor.ends.map(|end| numbers[end as usize]);
                    corridors[index as usize] = self.skeleton.add(Corridor { ends, ..*corridor });
                    self.origins.push(CorridorOrigin::Corridor(index));
                }
            }
        }
        Ok(Numbering { junctions: numbers, corridors })
    }

    /// Finds the start, the door and the bypasses.
    fn follow(
        &mut self,
        whole: &Skeleton,
        walk: &[u32],
        numbering: &Numbering,
        budget: &mut Budget,
    ) -> Run<()> {
        let inner = &self.skeleton.corridors;
        let inner_steps: usize = inner.iter().map(|corridor| corridor.steps as usize).sum();
        let most_steps = LONGEST_BYPASS * inner_steps / inner.len().max(1);
        let number = |junction: u32| numbering.junctions[junction as usize];
        // The district's junction that the walk last passed, and the one where it stands.
        let (mut exit, mut here) = (NONE, whole.terminals[0]);
        for at in 0..=walk.len() {
            budget.spend(at % 2)?;
            if number(here) != NONE {
                let stretch = self.span.end..at;
                if exit == NONE {
                    (self.skeleton.terminals[0], self.span.start) = (number(here), at);
                } else if stretch.len() == 1 {
                    self.walk.push(numbering.corridors[walk[stretch.start] as usize]);
                } else {
                    let side = |at: usize, end| whole.corridors[walk[at] as usize].side_at(end);
                    let steps = whole.steps(&walk[stretch.clone()]);
                    self.walk.push(self.skeleton.add(Corridor {
                        ends: [exit, here].map(number),
                        // With its own parity, so that all walks still have the same.
                        steps: steps.min(most_steps + (most_steps + steps) % 2) as u32,
                        sides: [side(stretch.start, exit), side(at - 1, here)],
                    }));
                    self.origins.push(CorridorOrigin::Bypass(stretch));
                }
                (exit, self.skeleton.terminals[1], self.span.end) = (here, number(here), at);
            }
            here = walk.get(at).map_or(here, |&next| whole.corridors[next as usize].beyond(here));
        }
        Ok(())
    }
}
