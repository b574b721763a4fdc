//! A set of walk lengths of one parity, a bit each.

use smallvec::{SmallVec, smallvec};

use super::range::LengthRange;
use crate::solver::budget::{Budget, Run};

#[derive(Default)]
pub(in crate::solver) struct LengthSet {
    /// The length that the lowest bit stands for.
    first: usize,
    words: SmallVec<[u64; 2]>,
    /// No word outside this range has a bit set, and those at its ends have.
    in_use: std::ops::Range<usize>,
    count: usize,
}

impl LengthSet {
    /// An empty set with room for the lengths of `range`.
    pub(in crate::solver) fn empty(range: LengthRange, budget: &mut Budget) -> Run<Self> {
        let words = range.iter().len().div_ceil(64);
        budget.hold(words * size_of::<u64>())?;
        Ok(Self { first: range.from, words: smallvec![0; words], in_use: 0..0, count: 0 })
    }

    pub(in crate::solver) fn full(range: LengthRange, budget: &mut Budget) -> Run<Self> {
        let mut set = Self::empty(range, budget)?;
        set.words.fill(u64::MAX);
        (set.in_use, set.count) = (0..set.words.len(), 64 * set.words.len());
        set.remove_above(range.to);
        Ok(set)
    }

    pub(in crate::solver) fn count(&self) -> usize {
        self.count
    }

    pub(in crate::solver) fn contains(&self, length: usize) -> bool {
        self.bit_of(length).is_some_and(|(word, bit)| self.words[word] & bit != 0)
    }

    /// The lengths, shortest first.
    pub(in crate::solver) fn iter(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        self.in_words(self.in_use.clone())
    }

    pub(in crate::solver) fn least(&self) -> Option<usize> {
        self.iter().next()
    }

    pub(in crate::solver) fn most(&self) -> Option<usize> {
        self.iter().next_back()
    }

    /// The greatest length that is less than `limit`.
    pub(in crate::solver) fn below(&self, limit: usize) -> Option<usize> {
        let end = (limit.saturating_sub(self.first) / 128 + 1).min(self.in_use.end);
        self.in_words(self.in_use.start..end).rfind(|&length| length < limit)
    }

    /// The longest runs of lengths two apart.
    pub(in crate::solver) fn ranges(&self) -> Vec<LengthRange> {
        let mut ranges = Vec::<LengthRange>::new();
        for word in self.in_use.clone() {
            let mut bits = self.words[word];
            while bits != 0 {
                let low = bits.trailing_zeros();
                let from = self.first + 128 * word + 2 * low as usize;
                let to = from + 2 * (bits >> low).trailing_ones() as usize - 2;
                match ranges.last_mut() {
                    Some(last) if last.to + 2 == from => last.to = to,
                    _ => ranges.push(LengthRange { from, to }),
                }
                // The carry clears the lowest run of ones.
                bits &= bits.wrapping_add(1 << low);
            }
        }
        ranges
    }

    pub(in crate::solver) fn insert(&mut self, length: usize) {
        let (word, bit) = self.bit_of(length).expect("the set has room for the length");
        self.in_use = match self.count {
            0 => word..word + 1,
            _ => self.in_use.start.min(word)..self.in_use.end.max(word + 1),
        };
        self.count += usize::from(self.words[word] & bit == 0);
        self.words[word] |= bit;
    }

    pub(in crate::solver) fn remove(&mut self, length: usize) {
        if let Some((word, bit)) = self.bit_of(length) {
            self.count -= usize::from(self.words[word] & bit != 0);
            self.words[word] &= !bit;
            self.trim();
        }
    }

    pub(in crate::solver) fn remove_above(&mut self, bound: usize) {
        self.keep_bits(0..(bound + 2).saturating_sub(self.first) / 2);
    }

    pub(in crate::solver) fn remove_below(&mut self, limit: usize) {
        self.keep_bits(limit.saturating_sub(self.first).div_ceil(2)..usize::MAX);
    }

    pub(in crate::solver) fn remove_where(&mut self, mut is_removed: impl FnMut(usize) -> bool) {
        for word in self.in_use.clone() {
            for bit in 0..64 {
                if self.words[word] >> bit & 1 == 1 && is_removed(self.first + 128 * word + 2 * bit)
                {
                    self.words[word] ^= 1 << bit;
                    self.count -= 1;
                }
            }
        }
        self.trim();
    }

    fn keep_bits(&mut self, kept: std::ops::Range<usize>) {
        let std::ops::Range { start, end } = self.in_use;
        let low_words = start..end.min(kept.start.div_ceil(64));
        for word in low_words.chain(start.max(kept.end / 64)..end) {
            let below =
                |bit: usize| !u64::MAX.unbounded_shl(bit.saturating_sub(64 * word).min(64) as u32);
            let removed = self.words[word] & (below(kept.start) | !below(kept.end));
            self.words[word] ^= removed;
            self.count -= removed.count_ones() as usize;
        }
        self.trim();
    }

    fn in_words(&self, words: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        words.filter(|&word| self.words[word] != 0).flat_map(move |word| {
            let bits = self.words[word];
            (bits.trailing_zeros()..64 - bits.leading_zeros())
                .filter(move |bit| bits >> bit & 1 == 1)
                .map(move |bit| self.first + 128 * word + 2 * bit as usize)
        })
    }

    fn bit_of(&self, length: usize) -> Option<(usize, u64)> {
        let past = length.checked_sub(self.first)?;
        (past % 2 == 0 && past / 128 < self.words.len()).then(|| (past / 128, 1 << (past / 2 % 64)))
    }

    fn trim(&mut self) {
        while !self.in_use.is_empty() && self.words[self.in_use.start] == 0 {
            self.in_use.start += 1;
        }
        while !self.in_use.is_empty() && self.words[self.in_use.end - 1] == 0 {
            self.in_use.end -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn acts_as_a_plain_set_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let from = rng.usize(1..200);
            let range = LengthRange { from, to: from + 2 * rng.usize(..300) };
            let full = LengthSet::full(range, &mut Budget::new(9, 999, &mut || true));
            let (mut set, mut plain) = (full.unwrap(), BTreeSet::from_iter(range.iter()));
            for _ in 0..12 {
                let (any, member) = (rng.usize(..900), rng.choice(range.iter()).unwrap());
                match rng.u8(..6) {
                    0 => (set.remove_above(any), plain.retain(|&length| length <= any)).0,
                    1 => (set.remove_below(any), plain.retain(|&length| length >= any)).0,
                    2 => (set.remove_where(|at| at % 7 == 0), plain.retain(|at| at % 7 != 0)).0,
                    3 => (set.remove(any), plain.remove(&any)).0,
                    _ => (set.insert(member), plain.insert(member)).0,
                }
                assert!(set.iter().eq(plain.iter().copied()));
                assert!(set.ranges().into_iter().flat_map(LengthRange::iter).eq(set.iter()));
                assert!(set.ranges().windows(2).all(|pair| pair[0].to + 2 < pair[1].from));
                assert_eq!((set.count(), set.most()), (plain.len(), plain.last().copied()));
                assert_eq!(set.below(any), plain.range(..any).next_back().copied());
                assert_eq!(set.contains(any), plain.contains(&any));
            }
        }
    }
}
