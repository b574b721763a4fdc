//! Remembers the states of one search that led nowhere.

use super::board::CellSet;

/// The table has 2 to this many slots, and so fits the first-level cache.
const SLOT_BITS: u32 = 11;

/// A fixed table in which a new state evicts the old. Keys are whole, so a hit is never false.
#[derive(Debug)]
pub(in crate::solver) struct Failures {
    slots: Box<[(CellSet, u64); 1 << SLOT_BITS]>,
    /// Tells this search's entries from earlier ones', so that the table needs no clearing.
    search: u64,
}

/// The cells still usable, and the search, both ends and the steps left, packed.
#[derive(Clone, Copy)]
pub(super) struct SearchState {
    slot: usize,
    key: (CellSet, u64),
}

impl Default for Failures {
    fn default() -> Self {
        Self { slots: Box::new([(0, 0); 1 << SLOT_BITS]), search: 0 }
    }
}

impl Failures {
    pub(super) fn forget_all(&mut self) {
        self.search += 1 << 18;
    }

    #[inline(always)]
    pub(super) fn state(&self, usable: CellSet, ends: [CellSet; 2], left: u32) -> SearchState {
        let rest = u64::from(ends[0].trailing_zeros() << 12 | ends[1].trailing_zeros() << 6 | left);
        let hash = (usable ^ rest.rotate_right(18)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        SearchState { slot: (hash >> (64 - SLOT_BITS)) as usize, key: (usable, self.search | rest) }
    }

    #[inline(always)]
    pub(super) fn contains(&self, state: SearchState) -> bool {
        self.slots[state.slot] == state.key
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, state: SearchState) {
        self.slots[state.slot] = state.key;
    }
}
