//! The path of every call: authenticate, admit, run the handler, send the status.
//!
//! A cancel, a deadline, a lost connection and the end of a drain all just drop the handler. That
//! drops its queues and reservations, which cancels its work and frees its memory.

use std::future::pending;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::BoxFuture;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use tokio::select;
use tokio::time::sleep_until;
use tonic::{Code, Status};

use super::account::CallAccount;
use super::context::CallContext;
use super::requests::Requests;
use super::session::{Session, stopping};
use crate::pool::Flow;
use crate::priority::Priority;
use crate::server::access::Peer;
use crate::server::daemon::Daemon;
use crate::server::observe::{Arrival, Tally};
use crate::server::transport::{Encoding, GrpcStream, MessageWriter, metadata};

pub(crate) struct Method {
    pub(crate) name: &'static str,
    pub(super) handler: fn(&mut Call) -> BoxFuture<'_, Result<(), Status>>,
}

/// What a handler works with. The parts can be borrowed apart.
pub(super) struct Call {
    pub(super) context: CallContext,
    pub(super) requests: Requests,
    pub(super) responses: MessageWriter,
    pub(super) account: CallAccount,
}

pub(crate) async fn serve(
    method: &Method,
    daemon: &Arc<Daemon>,
    peer: Arc<Peer>,
    stream: GrpcStream,
) {
    let GrpcStream { head, reader, writer: mut responses } = stream;
    responses.count_as_open(daemon.calls.token());
    let (link, trace_id) = (Arc::clone(&peer.link), metadata::trace_id(&head.headers));
    let arrival = Arrival { method: method.name, peer: link.address, trace_id };
    let deadline = metadata::deadline(&head.headers);

    let (session, priority, encoding) = match admit(daemon, peer, &head.headers) {
        Ok(admitted) => admitted,
        Err(status) => {
            arrival.refuse(&daemon.metrics, &status);
            return responses.finish(&status);
        }
    };
    let caller = Arc::clone(&session.caller);
    let flow = Flow { share: Arc::clone(&caller.share), priority };
    let metrics = Arc::clone(&daemon.metrics);
    let tally = Tally::new(arrival, flow.clone(), Arc::clone(&caller.metrics), metrics);
    let context = CallContext { daemon: Arc::clone(daemon), caller, flow, ledger: tally.ledger() };
    let requests = Requests::new(session, context.clone(), reader, encoding);
    let cancelled = responses.cancelled();
    let mut call =
        Call { account: CallAccount::new(context.clone(), tally), context, requests, responses };

    let past_deadline = || Status::deadline_exceeded("the deadline has passed");
    let status = select! {
        biased;
        ending = (method.handler)(&mut call) => ending.err().unwrap_or_else(|| Status::ok("")),
        () = cancelled => Status::cancelled("the call was cancelled"),
        () = until(deadline) => past_deadline(),
        () = link.closing.cancelled() => stopping(),
    };
    // A client that meets its deadline cancels the call, often before the daemon's timer fires.
    let is_late = deadline.is_some_and(|deadline| deadline <= Instant::now());
    let status = if is_late && status.code() == Code::Cancelled { past_deadline() } else { status };
    call.account.close(status.code());
    call.responses.finish(&status);
}

fn admit(
    daemon: &Arc<Daemon>,
    peer: Arc<Peer>,
    headers: &HeaderMap,
) -> Result<(Session, Priority, Option<Encoding>), Status> {
    let session = Session::open(daemon, peer, headers.get(AUTHORIZATION).cloned())?;
    session.peer.link.admit(session.limits().max_connections)?;
    Ok((session, metadata::priority(headers)?, Encoding::of(headers)?))
}

async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => sleep_until(deadline.into()).await,
        None => pending().await,
    }
}
