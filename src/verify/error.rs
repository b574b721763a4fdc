//! Why a certificate was not accepted.

/// Why a certificate was not accepted. Only `Refused` says that it is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// It does not prove the case, for this cause.
    #[error("{0}")]
    Refused(String),
    /// The caller said to stop.
    #[error("checking was stopped")]
    Stopped,
    /// Checking it would pass the memory limit.
    #[error("checking needs more memory than the limit allows")]
    OutOfMemory,
}

pub(super) type Checked<T> = Result<T, CertificateError>;

/// Refuses the certificate unless `rule` holds.
pub(super) fn require(rule: bool, cause: &str) -> Checked<()> {
    if rule { Ok(()) } else { Err(CertificateError::Refused(cause.into())) }
}
