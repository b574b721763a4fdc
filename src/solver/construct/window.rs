//! The junctions around one spot of the maze, numbered afresh so that work on them stays in the cache.
//!
//! Closed by a tie from the door to the start, the walk is a cycle. Each stretch of it outside the
//! window, the tie included, acts as one link that cannot be cut.

use super::route::{Route, Slots, far_end};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Graph, NONE, each_side};
use crate::solver::reduce::skeleton::Skeleton;

/// A junction's number in the window.
pub(super) type Spot = u16;
/// The place of a spot that the walk does not pass.
pub(super) const UNUSED: i16 = i16::MIN;

/// How many junctions get their new places between two charges to the budget.
const PART: usize = 4096;

/// A corridor inside the window, seen from one end.
#[derive(Clone, Copy, Default)]
pub(super) struct Exit {
    pub(super) to: Spot,
    /// The corridor's slot at the far end.
    pub(super) back: u8,
    pub(super) steps: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Crossroads {
    pub(super) exits: [Exit; 4],
    /// The slots whose corridors stay inside the window.
    pub(super) inside: Slots,
    pub(super) position: [i32; 2],
}

/// How the walk passes through the window.
#[derive(Default)]
pub(super) struct Passage {
    /// Each spot's place in the cycle, or [`UNUSED`].
    pub(super) place: Vec<i16>,
    /// The corridors inside the window that each spot uses.
    pub(super) used: Vec<Slots>,
    /// How many spots are used.
    pub(super) count: i16,
    /// The steps of the whole walk.
    pub(super) steps: i32,
}

impl Passage {
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.place.clone_from(&other.place);
        self.used.clone_from(&other.used);
        (self.count, self.steps) = (other.count, other.steps);
    }

    /// Turns round the stretch from one spot to another. A pass over every place, with no branch,
    /// is quicker in a window than following the stretch.
    #[inline]
    pub(super) fn reverse_between(&mut self, first: usize, second: usize) {
        let ends = [self.place[first], self.place[second]];
        let (low, high, sum) = (ends[0].min(ends[1]), ends[0].max(ends[1]), ends[0] + ends[1]);
        for place in &mut self.place {
            *place = if (low..=high).contains(place) { sum.wrapping_sub(*place) } else { *place };
        }
    }
}

pub(super) struct Window {
    /// The junction of each spot.
    pub(super) junctions: Vec<u32>,
    pub(super) spots: Vec<Crossroads>,
    /// For each junction of the maze, its spot or [`Spot::MAX`].
    spot_of: Vec<Spot>,
    /// The used spots in the walk's order, each under its place on the route.
    visits: Vec<(u32, Spot)>,
    /// Room for a stretch of the route while it is rearranged.
    stretch: Vec<u32>,
}

impl Window {
    pub(super) fn new(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        Ok(Self {
            junctions: Vec::new(),
            spots: Vec::new(),
            spot_of: budget.table(skeleton.junctions.len(), Spot::MAX)?,
            visits: Vec::new(),
            stretch: budget.list(skeleton.junctions.len())?,
        })
    }

    /// Moves to the `size` junctions nearest to `centre`.
    pub(super) fn surround(
        &mut self,
        graph: &Graph,
        skeleton: &Skeleton,
        centre: u32,
        size: usize,
        budget: &mut Budget,
    ) -> Run<()> {
        self.junctions.drain(..).for_each(|junction| self.spot_of[junction as usize] = Spot::MAX);
        self.spots.clear();
        self.admit(centre, size);
        while let Some(&junction) = self.junctions.get(self.spots.len()) {
            budget.spend(2)?;
            let here = &skeleton.junctions[junction as usize];
            let (row, column) = graph.position(here.cell);
            let position = [row as i32, column as i32];
            let mut crossroads = Crossroads { exits: Default::default(), inside: 0, position };
            for (slot, &corridor) in here.corridors().iter().enumerate() {
                let (far, back) = far_end(skeleton, junction, slot);
                if let Some(to) = self.admit(far, size) {
                    let steps = skeleton.corridors[corridor as usize].steps as i32;
                    crossroads.exits[slot] = Exit { to, back: back as u8, steps };
                    crossroads.inside |= 1 << slot;
                }
            }
            self.spots.push(crossroads);
        }
        Ok(())
    }

    /// The mean steps of a corridor in the window, and the mean straight distance that one spans.
    pub(super) fn scales(&self) -> (f32, f32) {
        let (mut count, mut steps, mut span) = (0_u64, 0, 0);
        for Crossroads { exits, inside, position } in &self.spots {
            for exit in each_side(*inside).map(|slot| exits[usize::from(slot)]) {
                let far = self.spots[usize::from(exit.to)].position;
                count += 1;
                steps += exit.steps as u64;
                span += u64::from(far[0].abs_diff(position[0]) + far[1].abs_diff(position[1]));
            }
        }
        (steps as f32 / count as f32, span as f32 / count as f32)
    }

    /// A junction's spot, which is new if there is room for it.
    fn admit(&mut self, junction: u32, size: usize) -> Option<Spot> {
        let spot = &mut self.spot_of[junction as usize];
        if *spot == Spot::MAX && self.junctions.len() < size {
            *spot = self.junctions.len() as Spot;
            self.junctions.push(junction);
        }
        (*spot != Spot::MAX).then_some(*spot)
    }

    pub(super) fn read(&mut self, route: &Route, passage: &mut Passage) {
        self.visits.clear();
        passage.used.clear();
        for ((spot, &junction), crossroads) in (0..).zip(&self.junctions).zip(&self.spots) {
            passage.used.push(route.used[junction as usize] & crossroads.inside);
            let place = route.place[junction as usize];
            self.visits.extend((place != NONE).then_some((place, spot)));
        }
        self.visits.sort_unstable_by_key(|&(place, _)| place);
        passage.place.clear();
        passage.place.resize(self.junctions.len(), UNUSED);
        for (place, &(_, spot)) in (0..).zip(&self.visits) {
            passage.place[usize::from(spot)] = place;
        }
        (passage.count, passage.steps) = (self.visits.len() as i16, route.steps as i32);
    }

    /// Puts a changed passage, of at least three spots, into the route that it was read from.
    pub(super) fn write(
        &mut self,
        passage: &Passage,
        route: &mut Route,
        budget: &mut Budget,
    ) -> Run<()> {
        let (from, first) = self.visits[0];
        let (to, last) = self.visits[self.visits.len() - 1];
        let mut cycle = vec![0; passage.count as usize];
        for (spot, &place) in (0..).zip(&passage.place).filter(|&(_, &place)| place != UNUSED) {
            cycle[place as usize] = spot;
        }
        // The link with the tie joins the first spot to the last.
        cycle.rotate_left(passage.place[usize::from(first)] as usize);
        if cycle[1] == last {
            cycle[1..].reverse();
        }
        self.stretch.clear();
        for pair in cycle.windows(2) {
            let [spot, next] = [pair[0], pair[1]].map(usize::from);
            self.stretch.push(self.junctions[spot]);
            let exits = &self.spots[spot].exits;
            if each_side(passage.used[spot]).all(|slot| exits[usize::from(slot)].to != pair[1]) {
                let [here, there] =
                    [spot, next].map(|at| route.place[self.junctions[at] as usize] as usize);
                budget.spend(here.abs_diff(there) / 128)?;
                if here < there {
                    self.stretch.extend_from_slice(&route.order[here + 1..there]);
                } else {
                    self.stretch.extend(route.order[there + 1..here].iter().rev());
                }
            }
        }
        self.stretch.push(self.junctions[usize::from(last)]);
        for (spot, &junction) in self.junctions.iter().enumerate() {
            let used = &mut route.used[junction as usize];
            *used = *used & !self.spots[spot].inside | passage.used[spot];
            route.place[junction as usize] = NONE;
        }
        let (from, to) = (from as usize, to as usize + 1);
        let end = if self.stretch.len() == to - from { to } else { usize::MAX };
        route.order.splice(from..to, self.stretch.iter().copied());
        let moved = &route.order[from..end.min(route.order.len())];
        for (first, part) in (from as u32..).step_by(PART).zip(moved.chunks(PART)) {
            budget.spend(part.len() / 24)?;
            (first..)
                .zip(part)
                .for_each(|(place, &junction)| route.place[junction as usize] = place);
        }
        route.steps = passage.steps as usize;
        Ok(())
    }
}
