//! Checks certificates. Knows mazes, and nothing of the solver.

pub(crate) mod certificate;
mod error;

pub use certificate::Certificate;
pub use error::CertificateError;
