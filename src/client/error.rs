//! Why a daemon gave no answer, and whether asking again could help.

use std::error::Error;
use std::time::Duration;
use std::{fmt, io, iter};

use tokio_rustls::rustls;
use tonic::{Code, Status};

/// Why a file's cases were not all answered. It may hold a daemon's own words, unescaped.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error("line {line}: the daemon refused the case: {cause}")]
    Invalid { line: u64, cause: String },
    #[error(transparent)]
    Refused(#[from] Failure),
    #[error("gave up after {} with no answer: {last}", humantime::format_duration(*after))]
    GaveUp { after: Duration, last: Failure },
    /// In TLS 1.3 a client's certificate is refused after its handshake has ended, and the alert
    /// that says so is often lost with the connection.
    #[error(
        "every connection was closed before it took a call, as when TLS or a client certificate \
         is missing or wrong: {0}"
    )]
    ShutOut(Failure),
    #[error("the daemon's response makes no sense: {0}")]
    Nonsense(String),
}

/// How a call failed.
#[derive(Debug, thiserror::Error)]
pub(crate) struct Failure(Status);

impl Failure {
    /// Whether another call might fare better. A broken connection can surface under several codes.
    pub(super) fn may_pass(&self) -> bool {
        use Code::{Aborted, Cancelled, Internal, ResourceExhausted, Unavailable, Unknown};
        matches!(
            self.0.code(),
            Unavailable | ResourceExhausted | Unknown | Internal | Cancelled | Aborted
        ) && !self.causes().any(is_tls_refusal)
    }

    /// Whether a connection was made, and then lost without a status.
    pub(super) fn is_hang_up(&self) -> bool {
        self.0.code() != Code::Unavailable && self.0.source().is_some()
    }

    fn causes(&self) -> impl Iterator<Item = &(dyn Error + 'static)> {
        iter::successors(self.0.source(), |&cause| cause.source())
    }
}

fn is_tls_refusal(error: &(dyn Error + 'static)) -> bool {
    let inner = error.downcast_ref().and_then(io::Error::get_ref);
    inner.is_some_and(|inner| inner.is::<rustls::Error>())
}

impl From<Status> for Failure {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {}", self.0.code(), self.0.message())?;
        let root = self.causes().last().map(ToString::to_string);
        root.filter(|root| !self.0.message().contains(root))
            .map_or(Ok(()), |root| write!(out, ": {root}"))
    }
}
