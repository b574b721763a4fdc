//! A set of lengths, as its best one and those within some slack of it.
//!
//! A score is a length, or a length negated where the shortest is best.

use smallvec::{SmallVec, smallvec};

#[derive(Clone)]
pub(super) struct Scores {
    pub(super) best: i64,
    /// Bit `i` stands for `best - i`. Those past the slack mean nothing.
    bits: SmallVec<[u64; 1]>,
}

impl Scores {
    pub(super) fn just(best: i64, words: usize) -> Self {
        let mut bits = smallvec![0; words];
        bits[0] = 1;
        Self { best, bits }
    }

    pub(super) fn has_gap(&self, gap: usize) -> bool {
        self.bits.get(gap / 64).is_some_and(|word| word >> (gap % 64) & 1 == 1)
    }

    /// Adds each sum of a score of both halves. The work is quadratic, so `spend` hears of it as
    /// it goes, and may stop it.
    pub(super) fn add_sums<E>(
        &mut self,
        mut halves: [&Self; 2],
        slack: usize,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let best = halves[0].best + halves[1].best;
        if best > self.best {
            let raised = Self::just(best, self.bits.len());
            let old = std::mem::replace(self, raised);
            self.overlay(&old, (best - old.best) as usize);
        }
        halves.sort_by_key(|half| half.bits.iter().map(|word| word.count_ones()).sum::<u32>());
        spend(2 + self.bits.len())?;
        for (index, mut word) in halves[0].bits.iter().copied().enumerate() {
            while word != 0 {
                let gap = (self.best - best) as usize + 64 * index + word.trailing_zeros() as usize;
                if gap > slack {
                    return Ok(());
                }
                self.overlay(halves[1], gap);
                spend(1 + halves[1].bits.len() / 8)?;
                word &= word - 1;
            }
        }
        Ok(())
    }

    /// Sets bit `gap + i` for each bit `i` of `other`, as far as there is room.
    fn overlay(&mut self, other: &Self, gap: usize) {
        let mut carry = 0;
        for (word, &from) in self.bits.iter_mut().skip(gap / 64).zip(other.bits.iter().chain(&[0]))
        {
            let wide = u128::from(from) << (gap % 64);
            *word |= wide as u64 | carry;
            carry = (wide >> 64) as u64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_two_dense_sets_is_paid_for_in_small_parts() {
        let dense = Scores { best: 1 << 12, bits: smallvec![u64::MAX; 64] };
        let (mut sums, mut parts) = (Scores::just(0, 64), Vec::new());
        let spend = |work| {
            parts.push(work);
            Ok::<_, ()>(())
        };
        sums.add_sums([&dense, &dense], 4095, spend).unwrap();
        assert!(parts.len() > 4000 && parts.iter().all(|&work| work < 100));
        assert_eq!(sums.add_sums([&dense, &dense], 4095, |_| Err("stop")), Err("stop"));
    }
}
