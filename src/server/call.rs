//! What every Judge call has: its caller, its requests as they come, and the ways it can end.
//!
//! A call has no task or buffer of its own. It runs when the transport asks it for a response, so a
//! caller that stops reading stops being read, and a cancel or a lost connection just drops it.

use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, ready};
use std::time::Instant;

use bytes::Bytes;
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use tokio::sync::watch;
use tokio::time::timeout_at;
use tokio_stream::Stream;
use tokio_stream::wrappers::WatchStream;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::{Code, Status, Streaming};

use super::access::Peer;
use super::caller::{Caller, Room};
use super::daemon::{Daemon, Policy};
use super::metadata;
use super::tally::{Arrival, Tally};
use super::turn::Turn;
use crate::config::Limits;
use crate::pool::{self, Priority};

/// The next item of a stream that a status may end.
pub(super) type Next<T> = Poll<Option<Result<T, Status>>>;

/// One of the service's methods.
pub(super) trait Method: Send + Unpin + 'static {
    const NAME: &str;
    type Response: prost::Message + 'static;

    fn new(call: &Call, requests: Streaming<Bytes>) -> Self;

    /// It is not called again after an error or the end.
    fn poll_response(&mut self, call: &mut Call, cx: &mut Context) -> Next<Self::Response>;
}

pub(super) struct Call {
    pub(super) daemon: Arc<Daemon>,
    peer: Arc<Peer>,
    /// Given up before the status is sent, so that the client may make its next call at once.
    on_connection: Option<TaskTrackerToken>,
    authorization: Option<HeaderValue>,
    pub(super) caller: Arc<Caller>,
    pub(super) priority: Priority,
    deadline: Option<Instant>,
    /// As of its last request.
    policy: Policy,
    /// Cheap to ask at each request, which `wakes_on_policy` is not.
    latest_policy: watch::Receiver<Policy>,
    wakes_on_policy: WatchStream<Policy>,
    pub(super) turn: Turn,
    pub(super) tally: Tally,
    /// Shared with its responses' bytes, so that it is held until they have been sent.
    pub(super) room: Arc<OnceLock<Room>>,
    ended: Option<Code>,
}

impl Call {
    /// Lets a call in, or logs why not.
    pub(super) fn open(
        method: &'static str,
        daemon: &Arc<Daemon>,
        peer: &Arc<Peer>,
        headers: &HeaderMap,
    ) -> Result<Self, Status> {
        let arrival = Arrival { method, peer: peer.address, trace_id: metadata::trace_id(headers) };
        let mut latest_policy = daemon.policy.subscribe();
        let policy = latest_policy.borrow_and_update().clone();
        let authorization = headers.get(AUTHORIZATION).cloned();
        let on_connection = Some(peer.calls.token());
        let admit = || {
            let caller = policy.access.identify(peer, authorization.as_ref(), &daemon.callers)?;
            check_room(&policy, peer)?;
            Ok((caller, metadata::priority(headers)?))
        };
        let (caller, priority) =
            admit().inspect_err(|status| arrival.log_refusal(&daemon.metrics, status))?;
        Ok(Self {
            daemon: Arc::clone(daemon),
            peer: Arc::clone(peer),
            on_connection,
            authorization,
            caller,
            priority,
            deadline: metadata::deadline(headers),
            policy,
            wakes_on_policy: WatchStream::from_changes(latest_policy.clone()),
            latest_policy,
            turn: Turn::new(),
            tally: Tally::new(arrival, &daemon.metrics),
            room: Arc::default(),
            ended: None,
        })
    }

    pub(super) fn limits(&self) -> &Limits {
        &self.policy.limits
    }

    pub(super) fn open_pool_call(&self) -> pool::Call {
        self.daemon.pool.call(&self.caller.share, self.priority, self.deadline)
    }

    /// Ready unless the call has used up its turn on this thread.
    pub(super) fn poll_turn(&mut self, cx: &mut Context) -> Poll<()> {
        self.turn.poll(cx, &self.caller, self.policy.access.heaviest_weight)
    }

    /// The next request, unless a drain has begun or the caller's credentials have been withdrawn.
    pub(super) fn poll_request(
        &mut self,
        requests: &mut Streaming<Bytes>,
        cx: &mut Context,
    ) -> Next<Bytes> {
        loop {
            if self.latest_policy.has_changed().unwrap_or(false) {
                self.policy = self.latest_policy.borrow_and_update().clone();
                let callers = &self.daemon.callers;
                self.policy.access.identify(&self.peer, self.authorization.as_ref(), callers)?;
                check_serving(&self.policy)?;
            }
            if let Poll::Ready(request) = Pin::new(&mut *requests).poll_next(cx) {
                if let Some(Ok(bytes)) = &request {
                    self.turn.spend_reading(bytes.len());
                }
                return Poll::Ready(request);
            }
            ready!(Pin::new(&mut self.wakes_on_policy).poll_next(cx));
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // A client that meets its deadline cancels the call, often before the daemon's timer fires.
        let is_late = self.deadline.is_some_and(|deadline| deadline <= Instant::now());
        let cut_short = if is_late { Code::DeadlineExceeded } else { Code::Cancelled };
        let code = self.ended.unwrap_or(cut_short);
        self.tally.finish(&self.daemon.metrics, &self.caller.name, self.priority, code);
    }
}

fn check_serving(policy: &Policy) -> Result<(), Status> {
    if policy.draining { Err(stopping()) } else { Ok(()) }
}

fn stopping() -> Status {
    Status::unavailable("the daemon is stopping; send unanswered cases elsewhere")
}

/// Whether the daemon can take one more call from `peer`, whose count includes it.
fn check_room(policy: &Policy, peer: &Peer) -> Result<(), Status> {
    check_serving(policy)?;
    let Limits { max_connections, max_streams, .. } = policy.limits;
    let limit = if peer.is_surplus {
        format!("the daemon has reached its limit of {max_connections} connections")
    } else if peer.calls.len() > max_streams {
        format!("this connection has reached its limit of {max_streams} open calls")
    } else {
        return Ok(());
    };
    Err(Status::resource_exhausted(limit))
}

/// A call as the stream of its responses.
pub(super) struct Responses<M> {
    /// Dropped as soon as the call ends, which cancels its cases.
    method: Option<M>,
    call: Call,
    /// Ends the call at its deadline, or when a drain gives up on it.
    cut_off: Pin<Box<dyn Future<Output = Status> + Send>>,
}

impl<M: Method> Responses<M> {
    pub(super) fn new(call: Call, requests: Streaming<Bytes>) -> Self {
        let (deadline, closing) = (call.deadline, call.daemon.closing.child_token());
        let cut_off = Box::pin(async move {
            match deadline {
                None => closing.cancelled().await,
                Some(deadline) => {
                    if timeout_at(deadline.into(), closing.cancelled()).await.is_err() {
                        return Status::deadline_exceeded("the deadline has passed");
                    }
                }
            }
            stopping()
        });
        Self { method: Some(M::new(&call, requests)), call, cut_off }
    }
}

impl<M: Method> Stream for Responses<M> {
    type Item = Result<M::Response, Status>;

    fn poll_next(self: Pin<&mut Self>, cx: &mut Context) -> Next<M::Response> {
        let Self { method, call, cut_off } = self.get_mut();
        let Some(running) = method else { return Poll::Ready(None) };
        let mut next = running.poll_response(call, cx);
        if matches!(next, Poll::Ready(Some(Ok(_)))) {
            return next;
        }
        call.tally.publish(&call.daemon.metrics, &call.caller.name);
        // A busy call gets here too, at the end of each turn.
        if next.is_pending() {
            next = cut_off.as_mut().poll(cx).map(|status| Some(Err(status)));
        }
        if let Poll::Ready(end) = &next {
            call.ended = Some(if let Some(Err(status)) = end { status.code() } else { Code::Ok });
            (*method, call.on_connection) = (None, None);
        }
        next
    }
}
