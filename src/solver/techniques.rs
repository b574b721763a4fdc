//! Flags for the solver's techniques, so that tests can run each alone, and all but each.
//! Users always get all.

/// A set of techniques.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Techniques(u16);

impl Techniques {
    pub(super) const BITBOARD: Self = Self(1);
    pub(super) const GROWTH: Self = Self(1 << 1);
    pub(super) const NEARNESS: Self = Self(1 << 2);
    pub(super) const EARS: Self = Self(1 << 3);
    pub(super) const OUTLINE: Self = Self(1 << 15);
    pub(super) const AUGMENTING: Self = Self(1 << 4);
    pub(super) const WORM: Self = Self(1 << 5);
    pub(super) const FLOW: Self = Self(1 << 6);
    pub(super) const TABLES: Self = Self(1 << 7);
    pub(super) const BRANCH_AND_CUT: Self = Self(1 << 8);
    pub(super) const SEARCH: Self = Self(1 << 9);
    pub(super) const RESIDUES: Self = Self(1 << 10);
    pub(super) const POLISHING: Self = Self(1 << 11);
    pub(super) const SWITCHING: Self = Self(1 << 12);

    /// Whether any of `wanted` is on.
    pub(super) fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }

    pub(super) fn without(self, unwanted: Self) -> Self {
        Self(self.0 & !unwanted.0)
    }
}

impl Default for Techniques {
    fn default() -> Self {
        Self(u16::MAX)
    }
}

impl std::ops::BitOr for Techniques {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
