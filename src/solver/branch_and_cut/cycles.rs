//! Finds light cycles of faces, by Dijkstra's algorithm from one face after another.
//!
//! Two shortest paths from a face and one more crossing make a cycle, and a lightest cycle through
//! that face is among these.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::row::Family;
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::NONE;
use crate::solver::reduce::faces::{DualEdge, Faces};

/// What each crossing adds beside its weight, so that ties go to the shorter border.
const TIE_BREAK: f32 = 1e-5;
/// The most weightless corridors by which a cycle is followed through its source.
const LONGEST_WAY_THROUGH: usize = 100;

/// A face as the search from one source met it. Faces that weightless corridors join to the source
/// count as part of it.
#[derive(Clone, Copy)]
struct Label {
    source: u32,
    distance: f32,
    /// The weight of the heaviest corridor on the way here.
    heaviest: f32,
    back: DualEdge,
    depth: u32,
    /// The first face on the way here that is no part of the source.
    branch: u32,
    /// Whether an odd number of the corridors on the way here are [`CycleSearch::is_odd`].
    odd: bool,
    is_settled: bool,
    is_left_out: bool,
}

const UNMET: Label = Label {
    source: NONE,
    distance: 0.0,
    heaviest: 0.0,
    back: DualEdge { corridor: NONE, face: NONE },
    depth: 0,
    branch: NONE,
    odd: false,
    is_settled: false,
    is_left_out: false,
};

/// A crossing that closes a cycle.
pub(super) struct Closing {
    weight: f32,
    corridor: u32,
    faces: [u32; 2],
}

pub(super) struct CycleSearch<'a> {
    faces: &'a Faces,
    on_route: &'a [bool],
    family: Family,
    usage: &'a [f32],
    labels: Vec<Label>,
    /// Faces by the bits of their distances, which order as the distances do.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    at_source: Vec<u32>,
    closings: Vec<Closing>,
}

impl<'a> CycleSearch<'a> {
    pub(super) fn new(
        faces: &'a Faces,
        on_route: &'a [bool],
        family: Family,
        usage: &'a [f32],
        budget: &mut Budget,
    ) -> Run<Self> {
        Ok(Self {
            faces,
            on_route,
            family,
            usage,
            labels: budget.table(faces.count(), UNMET)?,
            queue: BinaryHeap::from(budget.list(usage.len())?),
            at_source: budget.list(faces.count())?,
            closings: budget.list(usage.len())?,
        })
    }

    /// Finds the cycles through `source` that weigh less than `limit` and may give a broken row,
    /// and leaves `source` out of later searches.
    pub(super) fn run(&mut self, source: u32, limit: f32, budget: &mut Budget) -> Run<()> {
        self.closings.clear();
        if self.labels[source as usize].is_left_out {
            return Ok(());
        }
        self.labels[source as usize] = Label { source, ..UNMET };
        self.queue.push(Reverse((0, source)));
        while let Some(Reverse((_, face))) = self.queue.pop() {
            let here = self.labels[face as usize];
            if !here.is_settled {
                self.labels[face as usize].is_settled = true;
                self.at_source.extend((here.branch == NONE).then_some(face));
                let crossings = self.faces.around(face);
                budget.spend(1 + crossings.len() / 2)?;
                crossings.iter().for_each(|&crossing| self.cross(face, &here, crossing, limit));
            }
        }
        self.at_source.drain(..).for_each(|face| self.labels[face as usize].is_left_out = true);
        self.closings.sort_by(|first, second| first.weight.total_cmp(&second.weight));
        Ok(())
    }

    /// What the last run found, lightest first.
    pub(super) fn closings(&self) -> &[Closing] {
        &self.closings
    }

    /// Writes the corridors of a cycle, and says whether they are all there: a long way through
    /// the source is left out.
    pub(super) fn trace(
        &self,
        closing: &Closing,
        border: &mut Vec<u32>,
        budget: &mut Budget,
    ) -> Run<bool> {
        border.clear();
        border.push(closing.corridor);
        let label = |face: u32| &self.labels[face as usize];
        let mut tips = closing.faces;
        for tip in &mut tips {
            while label(*tip).branch != NONE {
                border.push(label(*tip).back.corridor);
                *tip = label(*tip).back.face;
            }
        }
        let outside = border.len();
        while tips[0] != tips[1] && border.len() < outside + LONGEST_WAY_THROUGH {
            let deeper = usize::from(label(tips[1]).depth > label(tips[0]).depth);
            border.push(label(tips[deeper]).back.corridor);
            tips[deeper] = label(tips[deeper]).back.face;
        }
        budget.spend(1 + border.len() / 8)?;
        if tips[0] != tips[1] {
            border.truncate(outside);
        }
        Ok(tips[0] == tips[1])
    }

    #[inline]
    fn cross(&mut self, face: u32, here: &Label, crossing: DualEdge, limit: f32) {
        let DualEdge { corridor, face: next } = crossing;
        let there = &self.labels[next as usize];
        if there.is_left_out || corridor == here.back.corridor {
            return;
        }
        let weight = self.family.weight(self.usage[corridor as usize]);
        let (distance, heaviest) = (here.distance + weight + TIE_BREAK, here.heaviest.max(weight));
        let odd = here.odd != self.is_odd(corridor);
        let is_met = there.source == here.source;
        if is_met && there.is_settled {
            let heaviest = heaviest.max(there.heaviest);
            let extra = match (self.family, odd != there.odd) {
                (Family::Subtour, true) => return,
                // A flood finds the regions whose whole border is weightless.
                (Family::OddCut, _) if heaviest == 0.0 => return,
                // Rounding the heaviest corridor the other way puts the parity wrong.
                (Family::OddCut, false) => 1.0 - 2.0 * heaviest,
                _ => 0.0,
            };
            let weight = distance + there.distance + extra;
            if weight < limit && (here.branch != there.branch || here.branch == NONE) {
                self.closings.push(Closing { weight, corridor, faces: [face, next] });
            }
        } else if distance < if is_met { there.distance } else { limit / 2.0 } {
            self.labels[next as usize] = Label {
                source: here.source,
                distance,
                heaviest,
                back: DualEdge { face, corridor },
                depth: here.depth + 1,
                branch: if here.branch == NONE && weight > 0.0 { next } else { here.branch },
                odd,
                ..UNMET
            };
            self.queue.push(Reverse((distance.to_bits(), next)));
        }
    }

    /// A subtour's border has an even number of such corridors, and a broken odd cut's an odd one.
    #[inline]
    fn is_odd(&self, corridor: u32) -> bool {
        let is_used = self.family == Family::OddCut && self.usage[corridor as usize] > 0.5;
        is_used != self.on_route[corridor as usize]
    }
}
