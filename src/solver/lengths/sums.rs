//! Subset sums: what some of a walk's independent short cuts can save together.

use crate::solver::budget::{Budget, Run};

/// Every sum of some of `terms`, smallest first. The table is held until the budget's scope ends.
pub(super) fn subset_sums(
    terms: &mut [u32],
    budget: &mut Budget,
) -> Run<impl Iterator<Item = usize> + use<>> {
    budget.spend(terms.len() / 2)?;
    terms.sort_unstable();
    let total: usize = terms.iter().map(|&term| term as usize).sum();
    let mut is_sum = budget.table(total / 64 + 2, 0_u64)?;
    is_sum[0] = 1;
    let mut most = 0;
    for equal in terms.chunk_by(|first, second| first == second) {
        // Bundles of 1, 2, 4, … and the rest make up any number of the equal terms.
        let (mut left, mut bundle) = (equal.len(), 1);
        while left > 0 {
            let shift = bundle.min(left) * equal[0] as usize;
            budget.spend(1 + most / 512)?;
            for word in (0..=most / 64).rev() {
                let bits = u128::from(is_sum[word]) << (shift % 64);
                is_sum[word + shift / 64 + 1] |= (bits >> 64) as u64;
                is_sum[word + shift / 64] |= bits as u64;
            }
            (most, left, bundle) = (most + shift, left.saturating_sub(bundle), 2 * bundle);
        }
    }
    Ok((0..=total).filter(move |sum| is_sum[sum / 64] >> (sum % 64) & 1 == 1))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn agrees_with_adding_one_term_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let values = [rng.u32(1..10), rng.u32(1..70), 64, rng.u32(1..300)];
            let mut terms: Vec<_> = (0..rng.usize(..14)).map(|_| values[rng.usize(..4)]).collect();
            let mut plain = BTreeSet::from([0]);
            for &term in &terms {
                plain.extend(plain.clone().iter().map(|sum| sum + term as usize));
            }
            let sums = subset_sums(&mut terms, &mut Budget::new(9999, 9999, &mut || true));
            assert!(sums.unwrap().eq(plain), "{terms:?}");
        }
    }
}
