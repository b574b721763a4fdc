//! A walk as the junctions that it passes, which local search changes a window at a time.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path, Side, each_side};
use crate::solver::reduce::skeleton::Skeleton;

/// A set of one junction's corridors, a bit for each in their order.
pub(super) type Slots = u8;

pub(in crate::solver) struct Route {
    /// The junctions from the start to the door.
    pub(super) order: Vec<u32>,
    /// Each junction's place in `order`, or [`NONE`].
    pub(super) place: Vec<u32>,
    /// The corridors that the walk uses at each junction.
    pub(super) used: Vec<Slots>,
    pub(in crate::solver) steps: usize,
}

impl Route {
    pub(in crate::solver) fn of(
        graph: &Graph,
        skeleton: &Skeleton,
        path: &[Cell],
        budget: &mut Budget,
    ) -> Run<Self> {
        let count = skeleton.junctions.len();
        let mut route = Self {
            order: budget.list(count)?,
            place: budget.table(count, NONE)?,
            used: budget.table(count, 0)?,
            steps: 0,
        };
        let (mut junction, mut entered_by) = (skeleton.terminals[0], 0);
        loop {
            budget.spend(1)?;
            route.place[junction as usize] = route.order.len() as u32;
            route.order.push(junction);
            route.used[junction as usize] = entered_by;
            let &[cell, next, ..] = &path[route.steps..] else { return Ok(route) };
            let (side, corridors) =
                (graph.side_towards(cell, next), skeleton.junctions[junction as usize].corridors());
            let leaves_so = |&corridor: &u32| side_at(skeleton, corridor, junction) == side;
            let slot =
                corridors.iter().position(leaves_so).expect("a corridor leaves on each side");
            route.used[junction as usize] |= 1 << slot;
            route.steps += skeleton.corridors[corridors[slot] as usize].steps as usize;
            let (far, far_slot) = far_end(skeleton, junction, slot);
            (junction, entered_by) = (far, 1 << far_slot);
        }
    }

    /// Adds up the steps again, after the corridors' have changed.
    pub(super) fn recount(&mut self, skeleton: &Skeleton) {
        let at_both_ends =
            skeleton.junctions.iter().zip(&self.used).flat_map(|(junction, &used)| {
                each_side(used).map(|slot| junction.corridors()[usize::from(slot)])
            });
        let steps =
            at_both_ends.map(|corridor| skeleton.corridors[corridor as usize].steps as usize);
        self.steps = steps.sum::<usize>() / 2;
    }

    pub(in crate::solver) fn path(
        &self,
        graph: &Graph,
        skeleton: &Skeleton,
        path: &mut Path,
        budget: &mut Budget,
    ) -> Run<()> {
        path.clear();
        for pair in self.order.windows(2) {
            let junction = &skeleton.junctions[pair[0] as usize];
            let onward = each_side(self.used[pair[0] as usize])
                .map(|slot| junction.corridors()[usize::from(slot)])
                .find(|&corridor| skeleton.corridors[corridor as usize].ends.contains(&pair[1]))
                .expect("a used corridor joins each junction to the next");
            budget.spend(1 + skeleton.corridors[onward as usize].steps as usize / 8)?;
            let side = side_at(skeleton, onward, pair[0]);
            path.extend(graph.along_corridor(junction.cell, side).map(|(cell, _)| cell));
        }
        path.push(graph.door);
        Ok(())
    }
}

/// Where a junction's corridor leads: the junction there, and the corridor's slot at it.
#[inline]
pub(super) fn far_end(skeleton: &Skeleton, junction: u32, slot: usize) -> (u32, usize) {
    let corridor = skeleton.junctions[junction as usize].corridors()[slot];
    let far = skeleton.corridors[corridor as usize].beyond(junction);
    let slot = skeleton.junctions[far as usize].corridors().iter().position(|&at| at == corridor);
    (far, slot.expect("both ends list a corridor"))
}

/// The side on which a corridor leaves one of its ends.
fn side_at(skeleton: &Skeleton, corridor: u32, junction: u32) -> Side {
    let corridor = &skeleton.corridors[corridor as usize];
    corridor.sides[usize::from(corridor.ends[1] == junction)]
}
