//! Residues: where nearly all corridors are multiples of one period, as in a lattice of pillars, a
//! walk's length can have only a few remainders.
//!
//! A *route* goes along corridors from the start to the door. Unlike a walk it may repeat itself,
//! except at the start, the door and a few odd corridors. Every walk is a route, so no walk is
//! shorter than the shortest route with the same remainder. That holds for any modulus and any odd
//! corridors: choosing them well only makes it useful.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Graph, NONE};
use crate::solver::reduce::skeleton::{Corridor, Skeleton};
use crate::verify::certificate::Argument;

const LONGEST_PERIOD: u32 = 256;
/// Each odd corridor doubles the search, and a few more than this leave no remainder impossible.
const MOST_ODD_CORRIDORS: usize = 6;

/// A period, and the corridors that do not keep to it.
pub(in crate::solver) struct Lattice {
    period: u32,
    odd: Vec<u32>,
}

/// The shortest route with some remainder.
pub(in crate::solver) struct ResidueRoute {
    pub(in crate::solver) steps: usize,
    /// Its corridors, if it is a walk.
    pub(in crate::solver) walk: Option<Vec<u32>>,
}

impl Lattice {
    /// The periods that most corridors keep to, those with the most odd corridors first.
    pub(in crate::solver) fn all_in(
        graph: &Graph,
        skeleton: &Skeleton,
        budget: &mut Budget,
    ) -> Run<Vec<Self>> {
        // A route takes the corridors at the start and the door once at most, whatever they are.
        let inner = || {
            let is_inner = |corridor: &Corridor| {
                !corridor.ends.iter().any(|end| skeleton.terminals.contains(end))
            };
            (0..).zip(&skeleton.corridors).filter(move |(_, corridor)| is_inner(corridor))
        };
        let mut all = Vec::<Self>::new();
        let lengths = inner().take(MOST_ODD_CORRIDORS + 1).map(|(_, corridor)| corridor.steps);
        for period in (2..=lengths.max().unwrap_or(0).min(LONGEST_PERIOD)).rev() {
            let (mut odd, mut winding, mut regular) = (Vec::new(), Vec::new(), 0);
            for (index, corridor) in inner() {
                budget.spend_on_scan(index as usize + 1)?;
                if corridor.steps % period != 0 {
                    odd.push(index);
                    if odd.len() > MOST_ODD_CORRIDORS {
                        break;
                    }
                    continue;
                }
                regular += 1;
                if winding.len() <= MOST_ODD_CORRIDORS && winds(graph, skeleton, corridor, period) {
                    winding.push(index);
                }
            }
            budget.spend(1)?;
            if odd.len() + winding.len() <= MOST_ODD_CORRIDORS {
                odd.append(&mut winding);
            }
            let is_implied = |longer: &Self| {
                longer.period.is_multiple_of(period) && longer.odd.len() <= odd.len()
            };
            if odd.len() <= MOST_ODD_CORRIDORS.min(regular) && !all.iter().any(is_implied) {
                all.push(Self { period, odd });
            }
        }
        all.sort_by_key(|lattice| Reverse(lattice.odd.len()));
        Ok(all)
    }

    /// A lattice's cycles have an even number of sides, so they are multiples of twice its period.
    pub(in crate::solver) fn modulus(&self) -> usize {
        2 * self.period as usize
    }

    /// How many states the search can meet. Colours fix a length's parity at each junction.
    pub(in crate::solver) fn states(&self, skeleton: &Skeleton) -> usize {
        (skeleton.junctions.len() * self.period as usize) << self.odd.len()
    }

    /// The junctions at which a walk chooses its remainder: the start, the door and the odd corridors.
    pub(in crate::solver) fn switches(&self, skeleton: &Skeleton) -> Vec<u32> {
        let odd = self.odd.iter().map(|&index| skeleton.corridors[index as usize].ends[0]);
        odd.chain(skeleton.terminals).collect()
    }

    pub(in crate::solver) fn argument(&self) -> Argument {
        Argument::Residues { modulus: 2 * self.period, once: self.odd.clone() }
    }

    /// For each remainder, the shortest route if there is one, by Dijkstra's algorithm.
    pub(in crate::solver) fn shortest_routes(
        &self,
        skeleton: &Skeleton,
        budget: &mut Budget,
    ) -> Run<Vec<Option<ResidueRoute>>> {
        let [start, door] = skeleton.terminals;
        let mut routes: Vec<_> = (0..self.modulus()).map(|_| None).collect();
        let mut came_by = budget.table(self.states(skeleton), NONE)?;
        let mut queue =
            BinaryHeap::from([Reverse((Tip { steps: 0, junction: start, taken: 0 }, 0))]);
        let mut longest_queue = 0;
        while let Some(Reverse((tip, last))) = queue.pop() {
            budget.spend(2)?;
            if came_by[self.state(tip)] != NONE {
                continue;
            }
            came_by[self.state(tip)] = last;
            if tip.junction == door {
                let route = &mut routes[tip.steps % self.modulus()];
                if route.is_none() {
                    let walk = self.walk_to(tip, &came_by, skeleton, budget)?;
                    *route = Some(ResidueRoute { steps: tip.steps, walk });
                }
                continue;
            }
            for &index in skeleton.junctions[tip.junction as usize].corridors() {
                let (corridor, bit) = (&skeleton.corridors[index as usize], self.bit(index));
                let steps = tip.steps + corridor.steps as usize;
                let next =
                    Tip { steps, junction: corridor.beyond(tip.junction), taken: tip.taken | bit };
                if next.junction != start
                    && tip.taken & bit == 0
                    && came_by[self.state(next)] == NONE
                {
                    if queue.len() == longest_queue {
                        // The queue may double, and leave its old room behind.
                        budget.hold(3 * size_of::<(Tip, u32)>())?;
                        longest_queue += 1;
                    }
                    queue.push(Reverse((next, index)));
                }
            }
        }
        Ok(routes)
    }

    /// The corridors of the route that ends at `tip`, unless it meets a junction twice.
    fn walk_to(
        &self,
        mut tip: Tip,
        came_by: &[u32],
        skeleton: &Skeleton,
        budget: &mut Budget,
    ) -> Run<Option<Vec<u32>>> {
        let (mut walk, mut is_met) = (Vec::new(), budget.table(skeleton.junctions.len(), false)?);
        while tip.steps > 0 {
            budget.spend(1)?;
            budget.hold(2 * size_of::<u32>())?;
            if std::mem::replace(&mut is_met[tip.junction as usize], true) {
                return Ok(None);
            }
            let index = came_by[self.state(tip)];
            let corridor = &skeleton.corridors[index as usize];
            walk.push(index);
            tip = Tip {
                steps: tip.steps - corridor.steps as usize,
                junction: corridor.beyond(tip.junction),
                taken: tip.taken ^ self.bit(index),
            };
        }
        Ok(Some(walk))
    }

    fn state(&self, tip: Tip) -> usize {
        let place = tip.junction as usize * self.period as usize + tip.steps % self.modulus() / 2;
        place << self.odd.len() | usize::from(tip.taken)
    }

    fn bit(&self, corridor: u32) -> u8 {
        self.odd.iter().position(|&odd| odd == corridor).map_or(0, |place| 1 << place)
    }
}

/// The far end of a route from the start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tip {
    steps: usize,
    junction: u32,
    /// A bit for each odd corridor on the way.
    taken: u8,
}

/// Whether a corridor is longer than the straight distance by an odd number of periods, and so
/// could close a cycle that is.
fn winds(graph: &Graph, skeleton: &Skeleton, corridor: &Corridor, period: u32) -> bool {
    let [from, to] = corridor.ends.map(|end| skeleton.junctions[end as usize].cell);
    !(corridor.steps - graph.straight_distance(from, to)).is_multiple_of(2 * period)
}
