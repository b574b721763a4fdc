//! Separation: finds rows that the program's present solution breaks.
//!
//! A broken row's border is light, and so a short cycle of faces. Faces and floating point only
//! propose borders: each row is made from a region that a flood has found.

use std::cmp::Reverse;

use super::cycles::CycleSearch;
use super::region::Flood;
use super::row::{Family, Row};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::NONE;
use crate::solver::reduce::faces::Faces;
use crate::solver::reduce::skeleton::Skeleton;

/// A row broken by less is within the solution's own error.
const LEAST_BREACH: f32 = 0.05;
/// The most rows of one family and one round that share a corridor: more would be much alike.
const MOST_OVERLAP: u8 = 2;

/// What stays the same from round to round.
pub(super) struct Separator {
    faces: Faces,
    /// The faces, largest first. Each is left out once searched from, so large ones are met seldom.
    sources: Vec<u32>,
    /// The corridors of some walk. A border parts the start from the door if it has an odd number.
    on_route: Vec<bool>,
}

impl Separator {
    pub(super) fn new(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        let faces = Faces::of(skeleton, budget)?;
        let mut sources = budget.list(faces.count())?;
        sources.extend(0..faces.count() as u32);
        budget.spend(sources.len())?;
        sources.sort_unstable_by_key(|&face| (Reverse(faces.around(face).len()), face));
        Ok(Self { faces, sources, on_route: some_route(skeleton, budget)? })
    }

    pub(super) fn broken_rows(
        &self,
        family: Family,
        skeleton: &Skeleton,
        usage: &[f32],
        budget: &mut Budget,
    ) -> Run<Vec<Row>> {
        budget.scope(|budget| {
            let mut search = CycleSearch::new(&self.faces, &self.on_route, family, usage, budget)?;
            let mut flood = Flood::new(skeleton, family, usage, budget)?;
            let mut rows_at = budget.table(usage.len(), 0_u8)?;
            let mut rows = Vec::new();
            let mut keep = |row: Option<Row>, rows_at: &mut [u8], budget: &mut Budget| {
                if let Some(row) = row.filter(|row| row.breach(usage) >= LEAST_BREACH) {
                    budget.hold(2 * size_of::<Row>() + 8 * row.terms())?;
                    for &corridor in row.added.iter().chain(&row.subtracted) {
                        rows_at[corridor as usize] = rows_at[corridor as usize].saturating_add(1);
                    }
                    rows.push(row);
                }
                Ok(())
            };
            if family == Family::OddCut {
                flood.each_component(budget, |row, budget| keep(row, &mut rows_at, budget))?;
            }
            let mut border = Vec::new();
            for &source in &self.sources {
                search.run(source, family.heaviest_border() - LEAST_BREACH, budget)?;
                for closing in search.closings() {
                    let is_whole = search.trace(closing, &mut border, budget)?;
                    if border.iter().all(|&corridor| rows_at[corridor as usize] < MOST_OVERLAP) {
                        keep(flood.row_within(&border, is_whole, budget)?, &mut rows_at, budget)?;
                    }
                }
            }
            Ok(rows)
        })
    }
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
