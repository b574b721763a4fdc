//! `Solve`, `BatchSolve` and `GetInfo`.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use tonic::{Status, Streaming};

use super::call::{Call, Method, Next};
use super::caller::Room;
use super::pipeline::{Answered, Pipeline};
use crate::rpc::proto::{BatchSolveResponse, GetInfoResponse, SolveResponse};
use crate::rpc::{self, Batch, SolveMessage};

pub(super) struct Solve {
    requests: Streaming<Bytes>,
    pipeline: Pipeline,
}

impl Method for Solve {
    const NAME: &str = "Solve";
    type Response = SolveResponse;

    fn new(call: &Call, requests: Streaming<Bytes>) -> Self {
        Self { requests, pipeline: Pipeline::new(call) }
    }

    fn poll_response(&mut self, call: &mut Call, cx: &mut Context) -> Next<SolveResponse> {
        let source = |call: &mut Call, cx: &mut Context| {
            let request = call.poll_request(&mut self.requests, cx);
            request.map_ok(|bytes| SolveMessage::read(&bytes, call.limits()))
        };
        self.pipeline.poll_next(call, cx, source).map_ok(response)
    }
}

fn response(answered: Answered) -> SolveResponse {
    answered.reply.to_response(answered.envelope, answered.index)
}

/// A batch that holds no more than a stream's own buffers takes no room, and so waits for none.
const SMALL_BATCH: usize = 128 << 10;

/// About the most that a response holds, apart from its id and its walk.
const RESPONSE_BYTES: usize = size_of::<SolveResponse>() + 128;

/// A batch that has arrived counts as admitted, so a drain lets it finish.
pub(super) struct BatchSolve {
    request: OneRequest,
    batch: Option<Batch>,
    /// While it waits for room for its responses, which can be far larger than its requests.
    room: Option<Pin<Box<dyn Future<Output = Room> + Send>>>,
    pipeline: Pipeline,
    responses: Vec<SolveResponse>,
}

impl Method for BatchSolve {
    const NAME: &str = "BatchSolve";
    type Response = BatchSolveResponse;

    fn new(call: &Call, requests: Streaming<Bytes>) -> Self {
        let (request, pipeline) = (OneRequest::new(requests), Pipeline::new(call));
        Self { request, batch: None, room: None, pipeline, responses: Vec::new() }
    }

    fn poll_response(&mut self, call: &mut Call, cx: &mut Context) -> Next<BatchSolveResponse> {
        if let Some(message) = ready!(self.request.poll_take(call, cx))? {
            // The message, and then the ids and walks, which together are no longer than it.
            let text = 2 * message.len();
            let batch = self.batch.insert(read_batch(message, call.limits().max_batch)?);
            let bytes = text + batch.requests() * RESPONSE_BYTES;
            if bytes > SMALL_BATCH {
                self.room = Some(Box::pin(Arc::clone(&call.caller).room(call.priority, bytes)));
            }
        }
        if let Some(room) = &mut self.room {
            let _ = call.room.set(ready!(room.as_mut().poll(cx)));
            self.room = None;
        }
        let Some(batch) = &mut self.batch else { return Poll::Ready(None) };
        self.responses.reserve_exact(batch.requests() - self.responses.len());
        let mut source = |call: &mut Call, _: &mut Context| {
            let mut request = batch.next(call.limits());
            request.iter_mut().for_each(|request| request.envelope.unordered = false);
            Poll::Ready(request.map(Ok))
        };
        while let Some(answered) = ready!(self.pipeline.poll_next(call, cx, &mut source)?) {
            self.responses.push(response(answered));
        }
        self.batch = None;
        Poll::Ready(Some(Ok(BatchSolveResponse { responses: std::mem::take(&mut self.responses) })))
    }
}

fn read_batch(message: Bytes, most: usize) -> Result<Batch, Status> {
    let batch =
        Batch::read(message).map_err(|cause| Status::invalid_argument(cause.to_string()))?;
    match batch.requests() {
        requests if requests > most => Err(Status::resource_exhausted(format!(
            "a batch of {requests} requests is past the limit of {most}; split it, or use Solve"
        ))),
        _ => Ok(batch),
    }
}

pub(super) struct GetInfo(OneRequest);

impl Method for GetInfo {
    const NAME: &str = "GetInfo";
    type Response = GetInfoResponse;

    fn new(_: &Call, requests: Streaming<Bytes>) -> Self {
        Self(OneRequest::new(requests))
    }

    fn poll_response(&mut self, call: &mut Call, cx: &mut Context) -> Next<GetInfoResponse> {
        let request = ready!(self.0.poll_take(call, cx))?;
        let (fixed, limits) = (&call.daemon.fixed, call.limits());
        Poll::Ready(request.map(|_| {
            Ok(GetInfoResponse {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                workers: fixed.workers.get() as u32,
                queue: fixed.queue as u32,
                time_limit: Some(rpc::duration(limits.time_limit)),
                max_time_limit: Some(rpc::duration(limits.max_time_limit)),
                memory_limit_bytes: limits.memory_limit as u64,
                max_cells: limits.max_cells as u64,
                max_message_bytes: limits.max_message_size as u64,
                max_batch: limits.max_batch as u32,
                max_id_bytes: limits.max_id_length as u32,
                max_streams: limits.max_streams as u32,
                max_connections: limits.max_connections as u32,
            })
        }))
    }
}

/// The request of a unary call. It is read as a stream, so that the deadline and a drain cover the
/// wait for it too.
struct OneRequest {
    /// `None` once the request has been taken.
    requests: Option<Streaming<Bytes>>,
    first: Option<Bytes>,
}

impl OneRequest {
    fn new(requests: Streaming<Bytes>) -> Self {
        Self { requests: Some(requests), first: None }
    }

    /// Gives the request once, when the caller has closed its side.
    fn poll_take(
        &mut self,
        call: &mut Call,
        cx: &mut Context,
    ) -> Poll<Result<Option<Bytes>, Status>> {
        let Some(requests) = &mut self.requests else { return Poll::Ready(Ok(None)) };
        let not_one = || Status::invalid_argument("this method takes exactly one request");
        while let Some(request) = ready!(call.poll_request(requests, cx)?) {
            if self.first.replace(request).is_some() {
                return Poll::Ready(Err(not_one()));
            }
        }
        self.requests = None;
        Poll::Ready(self.first.take().map(Some).ok_or_else(not_one))
    }
}
