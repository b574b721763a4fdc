//! What the solver says of a whole maze: the lengths that its walks can have.

mod range;
mod set;
mod sums;
mod witness;

pub use range::LengthRange;
pub(super) use set::LengthSet;
pub(super) use witness::Witness;

use super::EngineNodes;
use crate::maze::Walk;

/// What to find out about a maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wanted {
    /// For every length, whether a walk has it.
    #[default]
    Every,
    /// Only the longest walk, and a bound on it.
    Longest,
}

/// How the work on a maze ended. However it did, what [`Lengths`] says is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Completion {
    /// Nothing that was wanted is left unknown.
    Complete,
    /// The node limit was reached, or `keep_going` said to stop.
    Stopped,
    /// No engine can do the rest within the memory limit.
    OutOfMemory,
}

/// How far the work on a maze has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LengthsProgress {
    /// The steps of the longest walk found so far; 0 before the first.
    pub longest: usize,
    /// No walk is longer.
    pub bound: usize,
    /// How many of the wanted lengths are still undecided.
    pub unknown: usize,
}

/// What is known of the walks from the start to the door of one maze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lengths {
    pub(crate) shortest: Option<usize>,
    pub(crate) longest: Option<usize>,
    pub(crate) bound: Option<usize>,
    pub(crate) walk: Option<Walk>,
    pub(crate) possible: Option<Vec<LengthRange>>,
    pub(crate) unknown: Option<Vec<LengthRange>>,
    pub(crate) completion: Completion,
    pub(crate) nodes: u64,
    pub(crate) engines: EngineNodes,
}

impl Lengths {
    /// The shortest walk's steps. `None` if no walk was found.
    pub fn shortest(&self) -> Option<usize> {
        self.shortest
    }

    /// The steps of the longest walk found.
    pub fn longest(&self) -> Option<usize> {
        self.longest
    }

    /// The longest walk found, which [`Walk::check`] has accepted. A daemon sends it on request.
    pub fn walk(&self) -> Option<&Walk> {
        self.walk.as_ref()
    }

    /// No walk is longer. It equals [`Lengths::longest`] once that is proved, and is `None` if
    /// there is proved to be no walk.
    pub fn bound(&self) -> Option<usize> {
        self.bound
    }

    /// The lengths that a walk has, in order. `None` with [`Wanted::Longest`].
    pub fn possible(&self) -> Option<&[LengthRange]> {
        self.possible.as_deref()
    }

    /// The lengths left undecided, in order. Every length in neither list is proved impossible.
    /// `None` with [`Wanted::Longest`].
    pub fn unknown(&self) -> Option<&[LengthRange]> {
        self.unknown.as_deref()
    }

    /// Whether some walk has exactly `steps` steps. `None` if that is not known.
    pub fn has(&self, steps: usize) -> Option<bool> {
        let Some(bound) = self.bound else { return Some(false) };
        if steps > bound || steps % 2 != bound % 2 || Some(steps) < self.shortest {
            return Some(false);
        }
        if [self.shortest, self.longest].contains(&Some(steps)) {
            return Some(true);
        }
        let is_in = |ranges: &[LengthRange]| {
            let range = ranges.get(ranges.partition_point(|range| range.to < steps));
            range.is_some_and(|range| range.from <= steps)
        };
        (!is_in(self.unknown()?)).then_some(is_in(self.possible()?))
    }

    /// How the work ended.
    pub fn completion(&self) -> Completion {
        self.completion
    }

    /// The work that it took, as in [`Answer::nodes`](super::Answer::nodes).
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// As [`Answer::nodes_by_engine`](super::Answer::nodes_by_engine).
    pub fn nodes_by_engine(&self) -> impl Iterator<Item = (&'static str, u64)> + '_ {
        self.engines.iter()
    }
}
