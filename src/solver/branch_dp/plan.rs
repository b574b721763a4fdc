//! Chooses the order in which parts of the maze are joined: a branch decomposition.
//!
//! Any order gives the right answer; a good one keeps every boundary short.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use smallvec::SmallVec;

use super::boundary::{Boundary, Port};
use super::state::MOST_PORTS;
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// A first plan this wide cannot be annealed into a workable one.
const HOPELESS_WIDTH: usize = 30;
/// A part, a long boundary now and then, and the planner's lists.
const BYTES_PER_PART: usize = size_of::<Part>() + 64;
const NODES_PER_ROTATION: usize = 5;
/// The annealing's first temperature, which falls to nothing.
const FIRST_HEAT: f32 = 0.5;
/// The nearer to 1, the more a rotation may now and then cost.
const TAIL: f32 = 1.1;
/// The greedy plan's ranks are raised by up to this share at random, to break ties.
const RANK_NOISE: f32 = 0.5;

#[derive(Clone)]
pub(super) struct Part {
    pub(super) boundary: Boundary,
    /// `None` for a corridor or a tie.
    pub(super) halves: Option<[u32; 2]>,
    cost: f32,
}

#[derive(Clone, Copy)]
pub(in crate::solver) struct Assessment {
    /// An estimate of the nodes that the plan takes to carry out.
    pub(in crate::solver) cost: f64,
    /// Whether every boundary is short enough for a state to describe.
    pub(in crate::solver) is_workable: bool,
}

/// A binary tree of parts: the corridors in their order, the two ties, then the joins. The last
/// part is the whole maze.
pub(in crate::solver) struct Plan {
    pub(super) parts: Vec<Part>,
}

impl Plan {
    /// The memory that one plan for `skeleton` takes.
    pub(in crate::solver) fn bytes(skeleton: &Skeleton) -> usize {
        2 * (skeleton.corridors.len() + 2) * BYTES_PER_PART
    }

    /// Always finishes the junction that leaves the shortest boundary. `None` if the maze is wide.
    pub(in crate::solver) fn greedy(
        skeleton: &Skeleton,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<Option<Self>> {
        let mut plan = Self { parts: Vec::with_capacity(2 * (skeleton.corridors.len() + 2)) };
        let port = |junction: u32| {
            let corridors = skeleton.junctions[junction as usize].corridors().len();
            Port::new(junction, corridors + usize::from(skeleton.terminals.contains(&junction)))
        };
        for corridor in &skeleton.corridors {
            budget.spend(2)?;
            plan.add_leaf(Boundary::of([port(corridor.ends[1]), port(corridor.ends[0])]));
        }
        // For each junction, the parts that have it on their boundary.
        let mut meeting: Vec<SmallVec<[u32; 4]>> = Vec::with_capacity(skeleton.junctions.len());
        for junction in &skeleton.junctions {
            budget.spend(1)?;
            meeting.push(junction.corridors().into());
        }
        for terminal in skeleton.terminals {
            meeting[terminal as usize].push(plan.add_leaf(Boundary::of([port(terminal)])));
        }
        let mut queue = BinaryHeap::new();
        let mut latest = vec![0; meeting.len()];
        let mut changed: Vec<u32> = (0..meeting.len() as u32).collect();
        loop {
            for junction in changed.drain(..) {
                budget.spend(8)?;
                let rank = plan.rank(&meeting[junction as usize], rng);
                latest[junction as usize] = rank;
                queue.push(Reverse((rank, junction)));
            }
            let Some(Reverse((rank, junction))) = queue.pop() else { return Ok(Some(plan)) };
            budget.spend(2)?;
            if latest[junction as usize] != rank || meeting[junction as usize].is_empty() {
                continue;
            }
            let mut parts = meeting[junction as usize].clone();
            parts.sort_by_key(|&part| plan.boundary(part).ports.len());
            for &part in &parts {
                for port in &plan.boundary(part).ports {
                    meeting[port.junction() as usize].retain(|other| *other != part);
                }
            }
            let joint =
                parts[1..].iter().fold(parts[0], |joint, &part| plan.add_join([joint, part]));
            if plan.boundary(joint).ports.len() > HOPELESS_WIDTH {
                return Ok(None);
            }
            for port in &plan.boundary(joint).ports {
                meeting[port.junction() as usize].push(joint);
                changed.push(port.junction());
            }
        }
    }

    /// A copy, held until the budget's scope ends.
    pub(in crate::solver) fn copy(&self, budget: &mut Budget) -> Run<Self> {
        budget.hold(self.parts.len() * BYTES_PER_PART)?;
        let mut parts = Vec::with_capacity(self.parts.len());
        for some in self.parts.chunks(1024) {
            budget.spend(some.len())?;
            parts.extend_from_slice(some);
        }
        Ok(Self { parts })
    }

    pub(in crate::solver) fn assess(&self, budget: &mut Budget) -> Run<Assessment> {
        let mut all = Assessment { cost: 0.0, is_workable: true };
        for (index, part) in self.parts.iter().enumerate() {
            budget.spend_on_scan(index)?;
            all.cost += f64::from(part.cost);
            all.is_workable &= part.boundary.ports.len() <= MOST_PORTS;
        }
        Ok(all)
    }

    /// Simulated annealing by tree rotations, for about `nodes` of work.
    pub(in crate::solver) fn anneal(
        &mut self,
        nodes: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Run<()> {
        let first_join = self.parts.len() / 2 + 1;
        let sweeps = 1 + nodes as usize / (NODES_PER_ROTATION * first_join);
        for sweep in (0..sweeps).rev() {
            let heat = FIRST_HEAT * sweep as f32 / sweeps as f32;
            for part in first_join..self.parts.len() {
                budget.spend(NODES_PER_ROTATION)?;
                // A long tail: now and then a rotation may cost a few times more.
                let luck = rng.f32();
                self.rotate(part, rng.usize(..4), 1.0 + heat * luck / (TAIL - luck));
            }
        }
        Ok(())
    }

    /// Turns `((kept, moved), other)` into `((kept, other), moved)` unless that multiplies the cost
    /// of the two joins by more than `tolerance`. The boundary of `top` stays as it is.
    fn rotate(&mut self, top: usize, choice: usize, tolerance: f32) {
        let Some(halves) = self.parts[top].halves else { return };
        let pick = |halves: [u32; 2], first: usize| (halves[first], halves[1 - first]);
        let is_leaf = self.parts[halves[choice & 1] as usize].halves.is_none();
        let (inner, other) = pick(halves, choice & 1 ^ usize::from(is_leaf));
        let Some(quarters) = self.parts[inner as usize].halves else { return };
        let (kept, moved) = pick(quarters, choice >> 1);
        let most = tolerance * (self.parts[top].cost + self.parts[inner as usize].cost);
        let (boundary, inner_cost) = self.boundary(kept).join(self.boundary(other));
        if inner_cost > most {
            return;
        }
        let (_, top_cost) = boundary.join(self.boundary(moved));
        if inner_cost + top_cost <= most {
            self.parts[inner as usize] =
                Part { boundary, halves: Some([kept, other]), cost: inner_cost };
            self.parts[top].halves = Some([inner, moved]);
            self.parts[top].cost = top_cost;
        }
    }

    /// The joins in an order that makes each part before it is used, with parts numbered in it.
    pub(super) fn joins(&self) -> Vec<[u32; 2]> {
        let leaves = self.parts.len() / 2 + 1;
        let mut numbers: Vec<_> = (0..self.parts.len() as u32).collect();
        let mut joins = Vec::with_capacity(leaves - 1);
        for part in self.bottom_up() {
            if let Some(halves) = self.parts[part].halves {
                numbers[part] = (leaves + joins.len()) as u32;
                joins.push(halves.map(|half| numbers[half as usize]));
            }
        }
        joins
    }

    /// Every part, after its halves.
    pub(super) fn bottom_up(&self) -> impl Iterator<Item = usize> + '_ {
        let mut pending = vec![(self.parts.len() - 1, false)];
        std::iter::from_fn(move || {
            loop {
                let (part, halves_are_done) = pending.pop()?;
                let Some(halves) = self.parts[part].halves.filter(|_| !halves_are_done) else {
                    return Some(part);
                };
                pending.push((part, true));
                pending.extend(halves.map(|half| (half as usize, false)));
            }
        })
    }

    pub(super) fn boundary(&self, part: u32) -> &Boundary {
        &self.parts[part as usize].boundary
    }

    /// Orders junctions by the table that finishing one would leave, with ties broken by chance.
    fn rank(&self, meeting: &[u32], rng: &mut Rng) -> u32 {
        let nothing = Boundary::default();
        let joint = meeting.iter().fold(nothing, |joint, &part| joint.join(self.boundary(part)).0);
        (joint.states * (1.0 + RANK_NOISE * rng.f32())).to_bits()
    }

    fn add_leaf(&mut self, boundary: Boundary) -> u32 {
        self.parts.push(Part { boundary, halves: None, cost: 0.0 });
        self.parts.len() as u32 - 1
    }

    fn add_join(&mut self, halves: [u32; 2]) -> u32 {
        let (boundary, cost) = self.boundary(halves[0]).join(self.boundary(halves[1]));
        self.parts.push(Part { boundary, halves: Some(halves), cost });
        self.parts.len() as u32 - 1
    }
}
