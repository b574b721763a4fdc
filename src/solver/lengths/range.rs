//! A run of lengths.

/// The lengths `from`, `from + 2`, … `to`. All walks through one maze have the same parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LengthRange {
    /// The first length.
    pub from: usize,
    /// The last length.
    pub to: usize,
}

impl LengthRange {
    /// The lengths, shortest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        (self.from..self.to + 1).step_by(2)
    }
}
