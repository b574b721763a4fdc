//! Random choices that are the same on every machine: PCG32, in 32-bit arithmetic.

use std::ops::RangeInclusive;

pub(super) struct Dice(oorandom::Rand32);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    /// From 0 to `count` − 1.
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0.rand_range(0..count as u32) as usize
    }

    pub(super) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub(super) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(super) fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
