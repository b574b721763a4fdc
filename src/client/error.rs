//! Why a daemon gave no answer, and whether asking again could help.

use std::error::Error;
use std::iter;
use std::time::Duration;

use tonic::{Code, Status};

use super::advice;

/// Why a call ended without all its answers. It may hold a daemon's own words, unescaped.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// A setting is bad, or the client's thread could not start.
    #[error("{0}")]
    Setup(String),
    /// Resending would not help: the credentials are wrong, say, or a case is too large to send.
    #[error("{0}")]
    Refused(String),
    /// No daemon responded within [`retry_for`](super::ClientBuilder::retry_for).
    #[error("gave up after {after:.1?} with no answer: {cause}")]
    #[non_exhaustive]
    GaveUp {
        /// How long it tried.
        after: Duration,
        /// How the last try failed.
        cause: String,
    },
    /// A response breaks the protocol, or its walk fails the checker.
    #[error("the daemon's response makes no sense: {0}")]
    BadResponse(String),
}

/// Why the daemon has no result for one case or maze. The stream goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unanswered {
    /// It is past one of the daemon's limits.
    #[error("the daemon refused the case: {0}")]
    Invalid(String),
    /// A fault in the daemon, or a result that this release does not know.
    #[error("the daemon failed on the case: {0}")]
    Internal(String),
}

/// How one try at a call failed.
#[derive(Debug)]
pub(super) struct Failure {
    pub(super) message: String,
    pub(super) is_retryable: bool,
    /// How long the daemon had then been silent.
    pub(super) silence: Duration,
}

impl Failure {
    pub(super) fn of(status: &Status, silence: Duration) -> Self {
        use Code::{Aborted, Cancelled, Internal, ResourceExhausted, Unavailable, Unknown};
        let causes = || iter::successors(status.source(), |&cause| cause.source());
        let mut message = format!("{:?}: {}", status.code(), status.message());
        if let Some(root) = causes().last().map(<dyn Error>::to_string)
            && !message.contains(&root)
        {
            message = format!("{message}: {root}");
        }
        // A broken connection can surface under any of several codes.
        let is_retryable = matches!(
            status.code(),
            Unavailable | ResourceExhausted | Unknown | Internal | Cancelled | Aborted
        ) && causes().find_map(advice::tls_error).is_none();
        Self { message: advice::with_tls_advice(message, causes()), is_retryable, silence }
    }
}
