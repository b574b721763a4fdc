//! A number for some of the cells, junctions or corridors. Clearing costs only what was marked.

use super::error::Checked;
use super::meter::Meter;

pub(super) struct Marks {
    /// One more than each mark, and 0 for none.
    values: Vec<u32>,
    /// In the order of marking, which makes it the queue of a breadth-first search.
    marked: Vec<u32>,
}

impl Marks {
    pub(super) fn new(count: usize, meter: &mut Meter) -> Checked<Self> {
        Ok(Self { values: meter.filled(count, 0)?, marked: meter.list(count)? })
    }

    pub(super) fn get(&self, item: u32) -> Option<u32> {
        self.values[item as usize].checked_sub(1)
    }

    /// Marks the item unless it has a mark.
    pub(super) fn add(&mut self, item: u32, value: u32) {
        if self.get(item).is_none() {
            self.values[item as usize] = value + 1;
            self.marked.push(item);
        }
    }

    pub(super) fn marked(&self) -> &[u32] {
        &self.marked
    }

    pub(super) fn clear(&mut self) {
        self.marked.drain(..).for_each(|item| self.values[item as usize] = 0);
    }
}
