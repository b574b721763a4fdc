//! Finds the pairs of states, one from each of two tables, that fit together.

use super::state::{Key, Seam, SeamState};
use crate::solver::budget::{Budget, Run};

/// Visits each pair of entries that combine, with their joint state. Given `wanted`, it may leave
/// out the pairs that give another.
pub(super) fn each_pair<S>(
    seam: &Seam,
    tables: [&[(Key, S)]; 2],
    wanted: Option<Key>,
    budget: &mut Budget,
    mut visit: impl FnMut(&mut Budget, Key, [&(Key, S); 2]) -> Run<()>,
) -> Run<()> {
    budget.spend(8)?;
    let spread = |half: usize, key: Key| {
        let state = seam.spread(half, key);
        wanted.is_none_or(|joint| seam.could_give(&state, half, joint)).then_some(state)
    };
    let small = usize::from(tables[1].len() < tables[0].len());
    let spare = budget.spare_memory();
    let index = Index::new(seam, tables[small], |key| spread(small, key), budget)?;
    let index_bytes = spare - budget.spare_memory();
    for entry in tables[1 - small] {
        budget.spend(2)?;
        let Some(state) = spread(1 - small, entry.0) else { continue };
        let demands = seam.demands(&state);
        for (passed, (other, at)) in (1..).zip(index.bucket(demands)) {
            budget.spend_on_scan(passed)?;
            if seam.demands(other) != demands || !state.leaves_room_for(other) {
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
    budget.release(index_bytes);
    Ok(())
}

/// A table's states and their places in it, in buckets by their demands. A counting sort, since it
/// can stop at any entry.
struct Index {
    states: Vec<(SeamState, u32)>,
    /// Where each bucket begins, and the last ends.
    starts: Vec<u32>,
}

impl Index {
    fn new<S>(
        seam: &Seam,
        table: &[(Key, S)],
        spread: impl Fn(Key) -> Option<SeamState>,
        budget: &mut Budget,
    ) -> Run<Self> {
        let mut index = Self { states: Vec::new(), starts: budget.table(2 * table.len() + 1, 0)? };
        for (key, _) in table {
            budget.spend(1)?;
            if let Some(bucket) = spread(*key).map(|state| index.bucket_of(seam.demands(&state))) {
                index.starts[bucket] += 1;
            }
        }
        let mut count = 0;
        for start in &mut index.starts {
            count += *start;
            *start = count;
        }
        index.states = budget.table(count as usize, (SeamState::default(), 0))?;
        for (at, (key, _)) in (0..).zip(table) {
            budget.spend(1)?;
            if let Some(state) = spread(*key) {
                let bucket = index.bucket_of(seam.demands(&state));
                index.starts[bucket] -= 1;
                index.states[index.starts[bucket] as usize] = (state, at);
            }
        }
        Ok(index)
    }

    /// All the states with these demands, and perhaps others.
    fn bucket(&self, demands: u32) -> &[(SeamState, u32)] {
        let bucket = self.bucket_of(demands);
        &self.states[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    fn bucket_of(&self, demands: u32) -> usize {
        ((u64::from(demands.wrapping_mul(0x9E37_79B9)) * (self.starts.len() as u64 - 1)) >> 32)
            as usize
    }
}
