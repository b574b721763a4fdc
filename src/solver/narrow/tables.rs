//! Fills in a table of states for each part of a plan, and reads a walk back out of them.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::lengths::Scores;
use super::plan::Plan;
use super::state::{Key, Seam, State, TIE, UNUSED_CORRIDOR, USED_CORRIDOR};
use crate::solver::budget::{Budget, Run};
use crate::solver::skeleton::Skeleton;

type Table<S> = Vec<(Key, S)>;

/// What finding a state again by its key takes while its table is being filled.
const INDEX_BYTES: usize = 48;

pub(super) struct Tables<'a, S> {
    plan: &'a Plan,
    tables: Vec<Table<S>>,
    window: usize,
}

impl<'a, S: Scores> Tables<'a, S> {
    /// A corridor scores `sign` times its steps.
    pub(super) fn fill(
        skeleton: &Skeleton,
        plan: &'a Plan,
        sign: i32,
        window: usize,
        budget: &mut Budget,
    ) -> Run<Self> {
        let mut all = Self { plan, tables: budget.table(plan.parts.len(), Vec::new())?, window };
        let mut pending = vec![(plan.parts.len() - 1, false)];
        while let Some((part, halves_are_done)) = pending.pop() {
            budget.spend(4)?;
            match plan.parts[part].halves {
                Some(halves) if halves_are_done => {
                    all.tables[part] = all.join(part, halves, budget)?
                }
                Some(halves) => {
                    pending.push((part, true));
                    pending.extend(halves.map(|half| (half as usize, false)));
                }
                None => {
                    budget.hold(16 + 2 * size_of::<(Key, S)>())?;
                    all.tables[part] = match skeleton.corridors.get(part) {
                        Some(corridor) => vec![
                            (UNUSED_CORRIDOR, S::just(0)),
                            (USED_CORRIDOR, S::just(sign * corridor.steps as i32)),
                        ],
                        None => vec![(TIE, S::just(0))],
                    };
                }
            }
        }
        Ok(all)
    }

    /// The scores of whole walks.
    pub(super) fn scores(&self) -> &S {
        // The whole maze has no boundary, and so one state.
        &self.tables[self.tables.len() - 1][0].1
    }

    /// The corridors of a walk with one of [`Tables::scores`].
    pub(super) fn corridors(&self, score: i32, budget: &mut Budget) -> Run<Vec<u32>> {
        let mut used = Vec::new();
        let mut pending = vec![(self.tables.len() as u32 - 1, 0, score)];
        while let Some((part, key, score)) = pending.pop() {
            let Some(halves) = self.plan.parts[part as usize].halves else {
                used.extend((key == USED_CORRIDOR).then_some(part));
                continue;
            };
            let mut found = None;
            self.each_pair(halves, Some(key), budget, |budget, joint, [first, second]| {
                if joint == key && found.is_none() {
                    budget.spend(first.1.work(&second.1))?;
                    let share = first.1.each().find(|share| second.1.contains(score - share));
                    found = share.map(|share| {
                        [(halves[0], first.0, share), (halves[1], second.0, score - share)]
                    });
                }
                Ok(())
            })?;
            pending.extend(found.expect("each score in a table came from a pair of states"));
        }
        Ok(used)
    }

    fn join(&self, part: usize, halves: [u32; 2], budget: &mut Budget) -> Run<Table<S>> {
        let state_bytes = size_of::<(Key, S)>() + S::heap_bytes(self.window);
        // The list may have doubled and left its old room behind.
        let passing_bytes = INDEX_BYTES + 2 * size_of::<(Key, S)>();
        // Growing one large map would take too long to stop in.
        let shards = if self.plan.parts[part].boundary.ports.len() > 11 { 32 } else { 1 };
        let mut index = vec![FxHashMap::<Key, u32>::default(); shards];
        let mut table = Table::<S>::new();
        self.each_pair(halves, None, budget, |budget, key, [first, second]| {
            budget.spend(first.1.work(&second.1))?;
            let scores = first.1.plus(&second.1, self.window);
            let shard = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59) as usize & (shards - 1);
            match index[shard].entry(key) {
                Entry::Occupied(at) => table[*at.get() as usize].1.absorb(scores, self.window),
                Entry::Vacant(room) => {
                    budget.spend(1)?;
                    budget.hold(state_bytes + passing_bytes)?;
                    room.insert(table.len() as u32);
                    table.push((key, scores));
                }
            }
            Ok(())
        })?;
        table.shrink_to_fit();
        budget.release(table.len() * passing_bytes);
        Ok(table)
    }

    /// Visits each pair of states that combine, with their joint state. Given `wanted`, it may
    /// leave out the pairs that give another.
    fn each_pair(
        &self,
        halves: [u32; 2],
        wanted: Option<Key>,
        budget: &mut Budget,
        mut visit: impl FnMut(&mut Budget, Key, [&(Key, S); 2]) -> Run<()>,
    ) -> Run<()> {
        budget.spend(8)?;
        let seam = Seam::between(self.plan.boundary(halves[0]), self.plan.boundary(halves[1]));
        let tables = halves.map(|half| &self.tables[half as usize]);
        let spread = |half: usize, key: Key| {
            let state = seam.spread(half, key);
            wanted.is_none_or(|joint| seam.could_give(&state, half, joint)).then_some(state)
        };
        let small = usize::from(tables[1].len() < tables[0].len());
        let bytes = tables[small].len() * size_of::<(State, u32, u64)>();
        budget.hold(bytes)?;
        let mut order = Vec::with_capacity(tables[small].len());
        for (at, (key, _)) in (0..).zip(tables[small]) {
            budget.spend(2)?;
            order.extend(spread(small, *key).map(|state| (seam.demands(&state), at)));
        }
        order.sort_unstable();
        let mut sorted = Vec::with_capacity(order.len());
        for &(_, at) in &order {
            budget.spend(1)?;
            sorted.push((seam.spread(small, tables[small][at as usize].0), at));
        }
        for entry in tables[1 - small] {
            budget.spend(2)?;
            let Some(state) = spread(1 - small, entry.0) else { continue };
            let demands = seam.demands(&state);
            let first = order.partition_point(|&(other, _): &(u32, u32)| other < demands);
            let matching =
                sorted[first..].iter().take_while(|other| seam.demands(&other.0) == demands);
            for (passed, (other, at)) in (1..).zip(matching) {
                budget.spend_on_scan(passed)?;
                if !state.leaves_room_for(other) {
                    continue;
                }
                budget.spend(1)?;
                if let Some(joint) = seam.combine([&state, other]) {
                    let mut pair = [entry; 2];
                    pair[small] = &tables[small][*at as usize];
                    visit(budget, joint, pair)?;
                }
            }
        }
        budget.release(bytes);
        Ok(())
    }
}
