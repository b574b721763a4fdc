//! Fills in a table of states for each part of a plan, and reads a walk back out of them.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::arena::TableArena;
use super::pairs::each_pair;
use super::plan::Plan;
use super::scores::ScoreSet;
use super::state::{Key, Seam, TIE, UNUSED_CORRIDOR, USED_CORRIDOR};
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;

/// What finding a state again by its key takes while its table is being filled.
const INDEX_BYTES: usize = 48;
/// With more ports than this the index is split into [`SHARDS`] maps, since growing one large map
/// would take too long to stop in.
const MOST_UNSHARDED_PORTS: usize = 11;
const SHARDS: usize = 32;

pub(super) struct Tables<'a, S> {
    plan: &'a Plan,
    tables: TableArena<(Key, S)>,
    window: usize,
}

impl<'a, S: ScoreSet> Tables<'a, S> {
    /// A corridor scores `sign` times its steps.
    pub(super) fn fill(
        skeleton: &Skeleton,
        plan: &'a Plan,
        sign: i32,
        window: usize,
        budget: &mut Budget,
    ) -> Run<Self> {
        let mut all = Self { plan, tables: TableArena::new(plan.parts.len(), budget)?, window };
        for part in plan.bottom_up() {
            budget.spend(6)?;
            match plan.parts[part].halves {
                Some(halves) => all.join(part, halves, budget)?,
                None => {
                    let table = match skeleton.corridors.get(part) {
                        Some(corridor) => vec![
                            (UNUSED_CORRIDOR, S::just(0)),
                            (USED_CORRIDOR, S::just(sign * corridor.steps as i32)),
                        ],
                        None => vec![(TIE, S::just(0))],
                    };
                    all.tables.put(part, table, budget)?;
                }
            }
        }
        Ok(all)
    }

    /// The scores of whole walks.
    pub(super) fn scores(&self) -> &S {
        // The whole maze has no boundary, and so one state.
        &self.tables.get(self.whole())[0].1
    }

    /// The corridors of a walk with one of [`Tables::scores`].
    pub(super) fn corridors(&self, score: i32, budget: &mut Budget) -> Run<Vec<u32>> {
        let mut used = Vec::new();
        let mut pending = vec![(self.whole(), 0, score)];
        while let Some((part, key, score)) = pending.pop() {
            let Some(halves) = self.plan.parts[part as usize].halves else {
                used.extend((key == USED_CORRIDOR).then_some(part));
                continue;
            };
            let mut found = None;
            let (seam, tables) = self.halves(halves);
            each_pair(&seam, tables, Some(key), budget, |budget, joint, [first, second]| {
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

    fn join(&mut self, part: usize, halves: [u32; 2], budget: &mut Budget) -> Run<()> {
        // The list may have doubled and left its old room behind.
        let passing_bytes = INDEX_BYTES + 3 * size_of::<(Key, S)>();
        let shards = if self.plan.parts[part].boundary.ports.len() > MOST_UNSHARDED_PORTS {
            SHARDS
        } else {
            1
        };
        let mut index = vec![FxHashMap::<Key, u32>::default(); shards];
        let mut table = Vec::<(Key, S)>::new();
        let (seam, tables) = self.halves(halves);
        each_pair(&seam, tables, None, budget, |budget, key, [first, second]| {
            budget.spend(first.1.work(&second.1))?;
            let scores = first.1.plus(&second.1, self.window);
            let shard = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59) as usize & (shards - 1);
            match index[shard].entry(key) {
                Entry::Occupied(at) => table[*at.get() as usize].1.absorb(scores, self.window),
                Entry::Vacant(room) => {
                    budget.spend(1)?;
                    budget.hold(S::heap_bytes(self.window) + passing_bytes)?;
                    room.insert(table.len() as u32);
                    table.push((key, scores));
                }
            }
            Ok(())
        })?;
        drop(index);
        budget.release(table.len() * passing_bytes);
        self.tables.put(part, table, budget)
    }

    fn halves(&self, halves: [u32; 2]) -> (Seam, [&[(Key, S)]; 2]) {
        let seam = Seam::between(self.plan.boundary(halves[0]), self.plan.boundary(halves[1]));
        (seam, halves.map(|half| self.tables.get(half)))
    }

    fn whole(&self) -> u32 {
        self.plan.parts.len() as u32 - 1
    }
}
