//! A call's credentials, held up against the daemon's policy each time that changes.

use std::sync::Arc;

use http::HeaderValue;
use tokio::sync::watch;
use tonic::Status;

use crate::config::CallLimits;
use crate::server::access::{Caller, Peer};
use crate::server::daemon::{Daemon, Policy};

pub(super) struct Session {
    daemon: Arc<Daemon>,
    pub(super) peer: Arc<Peer>,
    authorization: Option<HeaderValue>,
    pub(super) caller: Arc<Caller>,
    latest: watch::Receiver<Policy>,
    /// As of the last check.
    limits: CallLimits,
    is_draining: bool,
}

impl Session {
    /// Finds who is calling.
    pub(super) fn open(
        daemon: &Arc<Daemon>,
        peer: Arc<Peer>,
        authorization: Option<HeaderValue>,
    ) -> Result<Self, Status> {
        let mut latest = daemon.policy.subscribe();
        let Policy { limits, access, is_draining, .. } = latest.borrow_and_update().clone();
        let caller = access.identify(&peer, authorization.as_ref(), &daemon.callers)?;
        let daemon = Arc::clone(daemon);
        Ok(Self { daemon, peer, authorization, caller, latest, limits, is_draining })
    }

    pub(super) fn limits(&self) -> &CallLimits {
        &self.limits
    }

    /// Fails if the call may send no more requests: its credentials are withdrawn, or it is a
    /// stream and a drain has begun.
    pub(super) fn check(&mut self, is_stream: bool) -> Result<(), Status> {
        if self.latest.has_changed().unwrap_or(false) {
            let Policy { limits, access, is_draining, .. } =
                self.latest.borrow_and_update().clone();
            (self.limits, self.is_draining) = (limits, is_draining);
            let now =
                access.identify(&self.peer, self.authorization.as_ref(), &self.daemon.callers)?;
            if now.identity != self.caller.identity {
                return Err(Status::unauthenticated(
                    "the call's credentials are no longer its caller's",
                ));
            }
        }
        if is_stream && self.is_draining { Err(stopping()) } else { Ok(()) }
    }

    /// Waits until [`Session::check`] fails.
    pub(super) async fn ended(&mut self, is_stream: bool) -> Status {
        loop {
            if let Err(status) = self.check(is_stream) {
                return status;
            }
            self.latest.changed().await.expect("the daemon outlives its calls");
            self.latest.mark_changed();
        }
    }
}

pub(super) fn stopping() -> Status {
    Status::unavailable("the daemon or this connection is stopping; send unanswered cases again")
}
