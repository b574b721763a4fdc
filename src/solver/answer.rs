//! What the solver says of a case.

use std::fmt;

use super::{EngineNodes, LeftOut};
use crate::maze::Walk;
use crate::verify::Certificate;

/// A verdict and the work that it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// What was found.
    pub verdict: Verdict,
    /// Search nodes, and the other engines' work in units of about the same cost.
    pub nodes: u64,
    /// With a NO, if [`Limits::with_certificate`](super::Limits::with_certificate) asked for it: the
    /// proof, or why it is left out.
    pub certificate: Option<Result<Certificate, LeftOut>>,
    pub(crate) engines: EngineNodes,
}

impl Answer {
    /// How the nodes were shared among the engines that worked. Their names may change.
    pub fn nodes_by_engine(&self) -> impl Iterator<Item = (&'static str, u64)> + '_ {
        self.engines.iter()
    }
}

/// A proved YES or NO, or why there is neither.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There is a walk, and [`Walk::check`] has accepted this one.
    Yes(Walk),
    /// There is no walk.
    No(Reason),
    /// Undecided: the node limit was reached, or the caller's watch said to stop.
    Stopped,
    /// Undecided: no engine can work within the memory limit.
    OutOfMemory,
}

/// The argument that proved a NO. `Display` gives it as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Each step changes the checkerboard colour, and T steps end on the wrong one.
    Parity,
    /// Walls part the start from the door.
    Unreachable,
    /// The shortest walk is longer than T.
    TooFar,
    /// Too few cells are usable: on some way to the door, and near enough for T steps.
    TooFewCells,
    /// A walk alternates colours, and one colour has too few usable cells.
    ColourCount,
    /// Too few usable cells can each have a way in and a way out at once.
    DegreeBound,
    /// Dynamic programming listed the possible lengths around T, and T is not among them.
    NoSuchLength,
    /// Every walk that could have had T steps was tried.
    SearchExhausted,
    /// Dynamic programming found the longest walk, and it is shorter than T.
    LongestWalk,
    /// Branch and cut: linear inequalities that every walk obeys leave none as long as T.
    LinearBound,
    /// By their remainders modulo some number, the corridors' lengths cannot add up to T.
    Residue,
    /// Under the periodic rule, different multiples of T fail for different reasons.
    Combined,
    /// A daemon gave a reason that this release does not know. The solver never gives it.
    Unknown,
}

impl Reason {
    /// Whether an argument of this kind against one length holds against all longer ones.
    pub(super) fn covers_longer(self) -> bool {
        use Reason::{
            ColourCount, DegreeBound, LinearBound, LongestWalk, TooFewCells, Unreachable,
        };
        matches!(
            self,
            Unreachable | TooFewCells | ColourCount | DegreeBound | LongestWalk | LinearBound
        )
    }

    /// The reason for a periodic door's lengths, given this one for the first and `later` for others.
    pub(super) fn and_for_longer(self, later: Self) -> Self {
        if self == later || self.covers_longer() { self } else { Self::Combined }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Parity => {
                "each step changes the checkerboard colour, and that many steps cannot end on the door's"
            }
            Self::Unreachable => "walls part the start from the door",
            Self::TooFar => "even the shortest walk is longer",
            Self::TooFewCells => "too few cells are of any use to a walk of that length",
            Self::ColourCount => {
                "a walk alternates checkerboard colours, and one colour has too few usable cells"
            }
            Self::DegreeBound => {
                "a walk needs a way into and out of each cell, and too few usable cells can have both at once"
            }
            Self::NoSuchLength => "the possible lengths around that one were worked out, and none fits",
            Self::SearchExhausted => "every walk that could have had that length was tried",
            Self::LongestWalk => "the longest walk was worked out, and it is shorter",
            Self::LinearBound => {
                "linear inequalities that every walk obeys show that none is that long"
            }
            Self::Residue => {
                "the corridors' lengths cannot add up to that many steps, as their remainders show"
            }
            Self::Combined => "each time that the door opens is ruled out, not all for one reason",
            Self::Unknown => "the daemon gave a reason that this version does not know",
        })
    }
}
