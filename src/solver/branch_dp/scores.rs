//! What a table keeps of the lengths that a state can have: the best one, or all near the best.
//!
//! Lengths are signed scores here, so that negating them turns "longest" into "shortest". All
//! scores of one state have one parity, which the colours of its loose ends fix.

use smallvec::{SmallVec, smallvec};

pub(super) trait ScoreSet: Clone {
    fn just(score: i32) -> Self;

    /// Every sum of a score of each, keeping the `window` possible ones from the best down.
    fn plus(&self, other: &Self, window: usize) -> Self;

    fn absorb(&mut self, other: Self, window: usize);

    /// The scores, best first.
    fn each(&self) -> impl Iterator<Item = i32>;

    fn contains(&self, score: i32) -> bool;

    /// The nodes that [`ScoreSet::plus`] takes beyond one.
    fn work(&self, other: &Self) -> usize;

    /// The most memory that one takes on the heap.
    fn heap_bytes(window: usize) -> usize;
}

/// The best score alone.
#[derive(Clone, Copy)]
pub(super) struct Best(i32);

impl ScoreSet for Best {
    fn just(score: i32) -> Self {
        Self(score)
    }

    fn plus(&self, other: &Self, _: usize) -> Self {
        Self(self.0 + other.0)
    }

    fn absorb(&mut self, other: Self, _: usize) {
        self.0 = self.0.max(other.0);
    }

    fn each(&self) -> impl Iterator<Item = i32> {
        std::iter::once(self.0)
    }

    fn contains(&self, score: i32) -> bool {
        self.0 == score
    }

    fn work(&self, _: &Self) -> usize {
        0
    }

    fn heap_bytes(_: usize) -> usize {
        0
    }
}

/// Bit `i` stands for the score `best - 2 * i`.
#[derive(Clone)]
pub(super) struct Spectrum {
    best: i32,
    count: u32,
    bits: SmallVec<[u64; 2]>,
}

impl Spectrum {
    /// Adds the scores of `other`, each `lower` bits down, as far as the window's last word goes.
    fn overlay(&mut self, other: &[u64], lower: usize, window: usize) {
        let (skip, shift) = (lower / 64, lower % 64);
        let spills = other.last().is_some_and(|last| (last.leading_zeros() as usize) < shift);
        let words = (skip + other.len() + usize::from(spills)).min(window.div_ceil(64));
        if words <= skip {
            return;
        }
        if words > self.bits.len() {
            self.bits.reserve_exact(words - self.bits.len());
            self.bits.resize(words, 0);
        }
        let below = &mut self.bits[skip..words];
        below.iter_mut().zip(other).for_each(|(word, from)| *word |= from << shift);
        below[1..]
            .iter_mut()
            .zip(other)
            .for_each(|(word, from)| *word |= from >> 1 >> (63 - shift));
    }

    fn recount(&mut self) {
        self.count = self.bits.iter().map(|word| word.count_ones()).sum();
    }
}

impl ScoreSet for Spectrum {
    fn just(best: i32) -> Self {
        Self { best, count: 1, bits: smallvec![1] }
    }

    fn plus(&self, other: &Self, window: usize) -> Self {
        let (sparse, dense) = if self.count < other.count { (self, other) } else { (other, self) };
        let mut sum = Self::just(self.best + other.best);
        for score in sparse.each() {
            sum.overlay(&dense.bits, (sparse.best - score) as usize / 2, window);
        }
        sum.recount();
        sum
    }

    fn absorb(&mut self, mut other: Self, window: usize) {
        if other.best > self.best {
            std::mem::swap(self, &mut other);
        }
        self.overlay(&other.bits, (self.best - other.best) as usize / 2, window);
        self.recount();
    }

    fn each(&self) -> impl Iterator<Item = i32> {
        (0..).zip(&self.bits).flat_map(|(index, &word)| {
            let top = self.best - 128 * index;
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| top - 2 * word.trailing_zeros() as i32)
        })
    }

    fn contains(&self, score: i32) -> bool {
        let bit = self.best.abs_diff(score) as usize / 2;
        score <= self.best
            && (self.best - score) % 2 == 0
            && self.bits.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    fn work(&self, other: &Self) -> usize {
        let words = self.bits.len() + other.bits.len();
        2 + (4 + self.count.min(other.count) as usize) * (16 + words) / 32
    }

    fn heap_bytes(window: usize) -> usize {
        if window <= 128 { 0 } else { 16 + 8 * window.div_ceil(64) }
    }
}
