//! Arguments that rule lengths out without looking for a walk.

pub(super) mod flow;
pub(super) mod residues;
