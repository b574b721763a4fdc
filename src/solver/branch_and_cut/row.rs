//! Linear inequalities that every walk obeys, over a 0 or 1 for each corridor.

use smallvec::SmallVec;

/// A corridor's variable, added or subtracted: twice its number, and one more to subtract.
pub(super) type Term = u32;

pub(super) fn plus(corridor: u32) -> Term {
    2 * corridor
}

pub(super) fn minus(corridor: u32) -> Term {
    2 * corridor + 1
}

/// The terms sum to at most `limit`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub(super) terms: SmallVec<[Term; 4]>,
    pub(super) limit: i32,
}

impl Row {
    /// At most `most` of a junction's corridors are used.
    pub(super) fn degree(corridors: &[u32], most: i32) -> Self {
        Self::new(corridors.iter().copied().map(plus), most)
    }

    /// A walk that visits a junction in a region without the start or the door crosses the
    /// region's border at least twice; one that does not visit it uses none of its corridors.
    pub(super) fn reachable(junction: &[u32], border: &[u32]) -> Self {
        let outside = |of: &[u32], corridor: &u32| !of.contains(corridor);
        let at_junction = junction.iter().filter(|corridor| outside(border, corridor));
        let on_border = border.iter().filter(|corridor| outside(junction, corridor));
        Self::new(at_junction.copied().map(plus).chain(on_border.copied().map(minus)), 0)
    }

    /// A walk crosses a region's border an odd number of times exactly if the region holds one of
    /// its two ends. So given `used` of the other parity, it cannot use these and none of `unused`.
    pub(super) fn parity(used: &[u32], unused: &[u32]) -> Self {
        let terms = used.iter().copied().map(plus).chain(unused.iter().copied().map(minus));
        Self::new(terms, used.len() as i32 - 1)
    }

    fn new(terms: impl Iterator<Item = Term>, limit: i32) -> Self {
        let mut terms: SmallVec<_> = terms.collect();
        terms.sort_unstable();
        Self { terms, limit }
    }
}
