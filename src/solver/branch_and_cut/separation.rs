//! Separation: finds rows that the program's present solution breaks.
//!
//! A broken row's border is light, and so a short cycle of faces. Faces and floating point only
//! propose borders: each row is made from a region that a flood has found.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::cycles::CycleSearch;
use super::region::{Flood, Region};
use super::row::{Family, Row};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::NONE;
use crate::solver::reduce::faces::Faces;
use crate::solver::reduce::skeleton::Skeleton;

/// A row broken by less is within the solution's own error.
const LEAST_BREACH: f32 = 0.05;
/// The most rows of one family and one round that share a corridor: more would be much alike.
const MOST_OVERLAP: u8 = 2;
/// Each time that a border comes again, it gives this many times the subtour rows,
const SUBTOUR_GROWTH: usize = 4;
/// up to this many terms for each junction of its region,
const TERMS_PER_JUNCTION: usize = 8;
/// and up to this many floods of the whole maze for the checker, which floods each row's region.
const MOST_FLOODS: usize = 32;
/// The size of the table of repeated borders, for each corridor. Borders that collide only repeat sooner.
const SLOTS_PER_CORRIDOR: usize = 8;

/// What stays the same from round to round.
pub(super) struct Separator {
    pub(super) faces: Faces,
    /// The faces, largest first. Each is left out once searched from, so large ones are met seldom.
    sources: Vec<u32>,
    /// The corridors of some walk. A border parts the start from the door if it has an odd number.
    on_route: Vec<bool>,
    /// By a border's hash, how often it has given subtour rows.
    repeats: Vec<u8>,
}

impl Separator {
    pub(super) fn new(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        let faces = Faces::of(skeleton, budget)?;
        let mut sources = budget.list(faces.count())?;
        sources.extend(0..faces.count() as u32);
        budget.spend(sources.len())?;
        sources.sort_unstable_by_key(|&face| (Reverse(faces.around(face).len()), face));
        Ok(Self {
            faces,
            sources,
            on_route: some_route(skeleton, budget)?,
            repeats: budget.table(SLOTS_PER_CORRIDOR * skeleton.corridors.len(), 0)?,
        })
    }

    pub(super) fn broken_rows(
        &mut self,
        family: Family,
        skeleton: &Skeleton,
        usage: &[f32],
        budget: &mut Budget,
    ) -> Run<Vec<Row>> {
        budget.scope(|budget| {
            let mut search = CycleSearch::new(&self.faces, &self.on_route, family, usage, budget)?;
            let mut flood = Flood::new(skeleton, family, usage, budget)?;
            let rows_at = budget.table(usage.len(), 0)?;
            let mut found =
                Harvest { skeleton, usage, repeats: &mut self.repeats, rows_at, rows: Vec::new() };
            if family == Family::OddCut {
                flood.each_component(budget, |region, budget| {
                    found.examine(family, region, budget)
                })?;
            }
            let mut border = Vec::new();
            for &source in &self.sources {
                search.run(source, family.heaviest_border() - LEAST_BREACH, budget)?;
                for closing in search.closings() {
                    let is_whole = search.trace(closing, &mut border, budget)?;
                    if border
                        .iter()
                        .all(|&corridor| found.rows_at[corridor as usize] < MOST_OVERLAP)
                    {
                        found.examine(
                            family,
                            flood.region_within(&border, is_whole, budget)?,
                            budget,
                        )?;
                    }
                }
            }
            Ok(found.rows)
        })
    }
}

/// The broken rows of one round.
struct Harvest<'a> {
    skeleton: &'a Skeleton,
    usage: &'a [f32],
    repeats: &'a mut [u8],
    /// How many regions with a broken row each corridor borders.
    rows_at: Vec<u8>,
    rows: Vec<Row>,
}

impl Harvest<'_> {
    fn examine(&mut self, family: Family, region: Option<Region>, budget: &mut Budget) -> Run<()> {
        let Some(mut region) = region else { return Ok(()) };
        let before = self.rows.len();
        match family {
            Family::Subtour if region.terminals > 0 => {}
            Family::Subtour => self.take_subtours(&mut region, budget)?,
            Family::OddCut => self.take_odd_cut(&region),
        }
        if self.rows.len() > before {
            budget.hold(
                (self.rows.len() - before) * (2 * size_of::<Row>() + 8 * region.border.len()),
            )?;
            for corridor in region.border {
                self.rows_at[corridor as usize] = self.rows_at[corridor as usize].saturating_add(1);
            }
        }
        Ok(())
    }

    /// A solution gets round one junction's row by leaving that junction out, so a border that comes
    /// again gives rows for ever more of its region's.
    fn take_subtours(&mut self, region: &mut Region, budget: &mut Budget) -> Run<()> {
        let junction = |index: u32| &self.skeleton.junctions[index as usize];
        let crossings: f32 =
            region.border.iter().map(|&corridor| self.usage[corridor as usize]).sum();
        let visits = |index: u32| junction(index).sum_of(self.usage);
        let mut busiest = region.junctions[0];
        for part in region.junctions.chunks(1024) {
            budget.spend(part.len() / 4)?;
            busiest = greatest(part, visits)
                .filter(|&other| visits(other) > visits(busiest))
                .unwrap_or(busiest);
        }
        let breach = visits(busiest) - crossings;
        if breach < LEAST_BREACH {
            return Ok(());
        }
        region.border.sort_unstable();
        let slot = FxBuildHasher.hash_one(&region.border) % self.repeats.len() as u64;
        let repeats = &mut self.repeats[slot as usize];
        let more = SUBTOUR_GROWTH.saturating_pow(u32::from(*repeats)) - 1;
        let more = more.min(TERMS_PER_JUNCTION * region.junctions.len() / region.border.len());
        let more = more.min(MOST_FLOODS * self.skeleton.junctions.len() / region.junctions.len());
        *repeats = repeats.saturating_add(1);
        let spread =
            region.junctions.iter().rev().step_by(region.junctions.len().div_ceil(more.max(1)));
        let others =
            spread.copied().filter(|&index| visits(index) - crossings >= breach / 2.0).take(more);
        let row = |index: u32| Row::subtour(index, junction(index).corridors(), &region.border);
        self.rows.extend(std::iter::once(busiest).chain(others).map(row));
        Ok(())
    }

    /// Takes each corridor as used or unused, whichever is nearer. If a walk could cross so, the
    /// most doubtful is taken the other way.
    fn take_odd_cut(&mut self, region: &Region) {
        let usage = |corridor: u32| self.usage[corridor as usize];
        let used = region.border.iter().filter(|&&corridor| usage(corridor) > 0.5).count();
        let most_doubtful = greatest(&region.border, |corridor| -(usage(corridor) - 0.5).abs());
        let flipped = most_doubtful.filter(|_| (used + region.terminals).is_multiple_of(2));
        let is_used = |&corridor: &u32| (usage(corridor) > 0.5) != (flipped == Some(corridor));
        let (used, unused) = region.border.iter().copied().partition(is_used);
        let row = Row::odd_cut(region.junctions[0], used, unused);
        self.rows.extend((row.breach(self.usage) >= LEAST_BREACH).then_some(row));
    }
}

fn greatest(items: &[u32], value: impl Fn(u32) -> f32) -> Option<u32> {
    let valued = items.iter().map(|&item| (value(item), item));
    valued.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, item)| item)
}

/// For each corridor, whether a breadth-first search's way from the start to the door has it.
fn some_route(skeleton: &Skeleton, budget: &mut Budget) -> Run<Vec<bool>> {
    let mut on_route = budget.table(skeleton.corridors.len(), false)?;
    budget.scope(|budget| {
        let [start, mut junction] = skeleton.terminals;
        let mut came_by = budget.table(skeleton.junctions.len(), NONE)?;
        let (mut met, mut next) = (budget.list(skeleton.junctions.len())?, 0);
        met.push(start);
        while let Some(&near) = met.get(next) {
            budget.spend(1)?;
            next += 1;
            for &corridor in skeleton.junctions[near as usize].corridors() {
                let far = skeleton.corridors[corridor as usize].beyond(near);
                if came_by[far as usize] == NONE && far != start {
                    came_by[far as usize] = corridor;
                    met.push(far);
                }
            }
        }
        while junction != start {
            let corridor = came_by[junction as usize] as usize;
            on_route[corridor] = true;
            junction = skeleton.corridors[corridor].beyond(junction);
        }
        Ok(on_route)
    })
}
