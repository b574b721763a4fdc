//! Keeps every part's table in a few large blocks: freeing a million lists would take too long.

use crate::solver::budget::{Budget, Run};

/// Small tables share blocks of up to this many entries.
const LARGEST_SHARED: usize = 1 << 14;

pub(super) struct TableArena<T> {
    blocks: Vec<Vec<T>>,
    /// The block that small tables are added to.
    shared: usize,
    /// For each part: its block, its first entry and its count.
    places: Vec<[u32; 3]>,
}

impl<T> TableArena<T> {
    pub(super) fn new(parts: usize, budget: &mut Budget) -> Run<Self> {
        Ok(Self { blocks: vec![Vec::new()], shared: 0, places: budget.table(parts, [0; 3])? })
    }

    /// Holds the table's entries until the budget's scope ends.
    pub(super) fn put(&mut self, part: usize, mut table: Vec<T>, budget: &mut Budget) -> Run<()> {
        let (count, shared) = (table.len(), &self.blocks[self.shared]);
        let block_size = (4 * self.places.len()).min(LARGEST_SHARED);
        if count > block_size / 8 {
            budget.hold(count * size_of::<T>())?;
            table.shrink_to_fit();
            self.places[part] = [self.blocks.len() as u32, 0, count as u32];
            self.blocks.push(table);
            return Ok(());
        }
        if shared.capacity() - shared.len() < count {
            self.shared = self.blocks.len();
            self.blocks.push(budget.list(block_size)?);
        }
        let block = &mut self.blocks[self.shared];
        self.places[part] = [self.shared, block.len(), count].map(|number| number as u32);
        block.append(&mut table);
        Ok(())
    }

    pub(super) fn get(&self, part: u32) -> &[T] {
        let [block, first, count] = self.places[part as usize].map(|number| number as usize);
        &self.blocks[block][first..][..count]
    }
}
