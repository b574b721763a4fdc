//! Checks certificates, as `docs/certificates.md` defines them. Knows mazes, and nothing of the
//! solver. All arithmetic is in integers.

mod blocks;
mod cells;
pub(crate) mod certificate;
mod checker;
mod corridors;
mod error;
mod fragments;
mod marks;
mod meter;
mod residues;
mod scores;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use blocks::Block;
pub use certificate::Certificate;
pub(crate) use checker::{Checker, Conclusion};
pub use error::CertificateError;
