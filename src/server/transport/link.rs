//! What a call knows of its connection.

use std::net::SocketAddr;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::Status;

use super::roster::RosterEntry;
use super::window::WindowDemand;

pub(crate) struct Link {
    pub(crate) address: SocketAddr,
    /// Its calls must end now: a drain or its greatest age has run out of time.
    pub(crate) closing: CancellationToken,
    pub(crate) window: WindowDemand,
    pub(super) entry: RosterEntry,
    /// It was refused, and should go elsewhere.
    pub(super) dismissed: Notify,
    pub(super) streams: TaskTracker,
}

impl Link {
    pub(super) fn new(address: SocketAddr, entry: RosterEntry, closing: CancellationToken) -> Self {
        let (window, dismissed, streams) = Default::default();
        Self { address, closing, window, entry, dismissed, streams }
    }

    /// Counts the connection as an authenticated one, of which there may be `most`.
    pub(crate) fn admit(&self, most: usize) -> Result<(), Status> {
        if self.entry.admit(most) {
            return Ok(());
        }
        self.dismissed.notify_one();
        Err(Status::resource_exhausted(format!(
            "the daemon has reached its limit of {most} connections"
        )))
    }
}
