//! A test's right answers, each with what shows it to be right.

use std::fmt;

use super::TestError;
use crate::maze::Walk;
use crate::solver::{Reason, Verdict};

/// With the words around them, these fit a jury's message of 1 KiB.
const MOST_MOVES_SHOWN: usize = 512;

/// A right answer. `Display` gives it and its proof.
#[derive(Debug)]
pub(super) enum Proof {
    Yes { steps: usize, first_moves: Walk },
    No(Reason),
}

impl Proof {
    pub(super) fn is_yes(&self) -> bool {
        matches!(self, Self::Yes { .. })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Yes { steps, first_moves } => {
                let more = if first_moves.steps() < *steps { "..." } else { "" };
                write!(out, "YES, by this {steps}-step walk: {first_moves}{more}")
            }
            Self::No(reason) => write!(out, "NO: {reason}"),
        }
    }
}

/// The right answers to a test, in order.
#[derive(Debug, Default)]
pub(crate) struct AnswerKey {
    pub(super) proofs: Vec<Proof>,
}

impl AnswerKey {
    /// Adds the next case's verdict. Fails if that is neither YES nor NO.
    pub(crate) fn push(&mut self, verdict: &Verdict) -> Result<(), TestError> {
        let undecided = |cause| TestError::Undecided { case: self.cases() + 1, cause };
        let proof = match verdict {
            Verdict::Yes(walk) => Proof::Yes {
                steps: walk.steps(),
                first_moves: walk.moves().take(MOST_MOVES_SHOWN).collect(),
            },
            Verdict::No(reason) => Proof::No(*reason),
            Verdict::Stopped => return Err(undecided("ran out of time")),
            Verdict::OutOfMemory => return Err(undecided("ran out of memory")),
        };
        self.proofs.push(proof);
        Ok(())
    }

    pub(crate) fn cases(&self) -> usize {
        self.proofs.len()
    }
}
