//! The limits on a certificate's size.

use crate::solver::budget::Budget;
use crate::verify::Certificate;
use crate::verify::certificate::{Argument, Cut, TreeNode};

/// The most memory that a number takes in a certificate, with its share of the lists around it.
const BYTES_PER_NUMBER: usize = 16;
/// What a cut or a node of a tree counts for, beside the numbers in its lists.
const NUMBERS_PER_ITEM: usize = 8;

/// Why a NO comes without the certificate that was asked for. The verdict stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LeftOut {
    /// It would hold more than 2²³ numbers, which is some tens of megabytes of JSON.
    #[error(
        "the certificate is left out: it would hold more than {} numbers",
        Certificate::MAX_NUMBERS
    )]
    TooLarge,
    /// It would not fit beside the search, or would take more than half of the memory limit.
    #[error("the certificate is left out: it does not fit in the memory limit")]
    OutOfMemory,
}

/// Counts the numbers that are kept, against the limits on a certificate's size and on memory.
#[derive(Default)]
pub(super) struct SizeAccount {
    numbers: usize,
}

impl SizeAccount {
    pub(super) fn bytes(&self) -> usize {
        self.numbers * BYTES_PER_NUMBER
    }

    pub(super) fn take(&mut self, numbers: usize, budget: &mut Budget) -> Result<(), LeftOut> {
        if self.numbers + numbers > Certificate::MAX_NUMBERS {
            return Err(LeftOut::TooLarge);
        }
        if !budget.set_aside(numbers * BYTES_PER_NUMBER) {
            return Err(LeftOut::OutOfMemory);
        }
        self.numbers += numbers;
        Ok(())
    }

    pub(super) fn give_back(&mut self, numbers: usize, budget: &mut Budget) {
        self.numbers -= numbers;
        budget.put_back(numbers * BYTES_PER_NUMBER);
    }

    pub(super) fn give_back_all(&mut self, budget: &mut Budget) {
        self.give_back(self.numbers, budget);
    }
}

pub(super) fn numbers_in(argument: &Argument) -> usize {
    match argument {
        Argument::Weights { cuts, tree, .. } => {
            cuts.iter().map(numbers_in_cut).chain(tree.iter().map(numbers_in_node)).sum()
        }
        Argument::Table { joins, .. } => 2 * joins.len(),
        Argument::Residues { once, .. } => once.len(),
        _ => 0,
    }
}

pub(super) fn numbers_in_cut(cut: &Cut) -> usize {
    NUMBERS_PER_ITEM
        + match cut {
            Cut::Subtour { border, .. } => border.len(),
            Cut::Odd { used, unused, .. } => used.len() + unused.len(),
        }
}

pub(super) fn numbers_in_node(node: &TreeNode) -> usize {
    NUMBERS_PER_ITEM
        + match node {
            TreeNode::Branch { .. } => 0,
            TreeNode::Leaf { degrees, cuts } => degrees.len() + 2 * cuts.len(),
        }
}
