//! Linear inequalities that every walk obeys, over a 0 or 1 for each corridor.
//!
//! Each is about a region: the junctions that one junction reaches without crossing a border.

use smallvec::SmallVec;

use crate::verify::certificate::Cut;

/// Usage this near to 0 or 1 differs from it by the solution's own error.
const NOISE: f32 = 0.01;

pub(super) type Corridors = SmallVec<[u32; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Subtour,
    OddCut,
}

impl Family {
    /// What a corridor on a border adds to the slack of this family's row. An odd cut takes it as
    /// used or unused, whichever is nearer. The solution's own error counts as nothing.
    #[inline]
    pub(super) fn weight(self, usage: f32) -> f32 {
        let weight = if self == Self::OddCut { usage.min(1.0 - usage) } else { usage };
        if weight < NOISE { 0.0 } else { weight }
    }

    /// A border that weighs this much gives no broken row.
    pub(super) fn heaviest_border(self) -> f32 {
        if self == Self::OddCut { 1.0 } else { 2.0 }
    }
}

/// The corridors `added`, less the corridors `subtracted`, come to at most [`Row::limit`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub(super) family: Family,
    /// A junction of the region.
    pub(super) junction: u32,
    pub(super) added: Corridors,
    pub(super) subtracted: Corridors,
}

impl Row {
    /// A walk that visits `junction`, in a region without the start or the door, crosses the
    /// region's border at least twice; one that does not visit it uses none of its `corridors`.
    pub(super) fn subtour(junction: u32, corridors: &[u32], border: &[u32]) -> Self {
        let added = corridors.iter().filter(|corridor| !border.contains(corridor));
        let subtracted = border.iter().filter(|corridor| !corridors.contains(corridor));
        Self::new(
            Family::Subtour,
            junction,
            added.copied().collect(),
            subtracted.copied().collect(),
        )
    }

    /// A walk crosses a region's border an odd number of times exactly if the region holds one of
    /// its two ends. So given `used` of the other parity, it cannot use these and none of `unused`.
    pub(super) fn odd_cut(junction: u32, used: Corridors, unused: Corridors) -> Self {
        Self::new(Family::OddCut, junction, used, unused)
    }

    pub(super) fn limit(&self) -> i32 {
        match self.family {
            Family::Subtour => 0,
            Family::OddCut => self.added.len() as i32 - 1,
        }
    }

    pub(super) fn terms(&self) -> usize {
        self.added.len() + self.subtracted.len()
    }

    /// By how much `usage` breaks the row.
    pub(super) fn breach(&self, usage: &[f32]) -> f32 {
        let sum = |corridors: &[u32]| corridors.iter().map(|&at| usage[at as usize]).sum::<f32>();
        sum(&self.added) - sum(&self.subtracted) - self.limit() as f32
    }

    /// The row as a certificate gives it. `at_junction` are the corridors of its junction.
    pub(super) fn cut(&self, at_junction: impl Iterator<Item = u32>) -> Cut {
        let Self { junction, ref added, ref subtracted, .. } = *self;
        match self.family {
            Family::OddCut => {
                Cut::Odd { junction, used: added.to_vec(), unused: subtracted.to_vec() }
            }
            Family::Subtour => {
                let cancelled = at_junction.filter(|corridor| !added.contains(corridor));
                Cut::Subtour {
                    junction,
                    border: subtracted.iter().copied().chain(cancelled).collect(),
                }
            }
        }
    }

    fn new(family: Family, junction: u32, mut added: Corridors, mut subtracted: Corridors) -> Self {
        added.sort_unstable();
        subtracted.sort_unstable();
        Self { family, junction, added, subtracted }
    }
}
