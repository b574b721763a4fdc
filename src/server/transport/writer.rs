//! Sends a call's headers, messages and status.

use std::future::poll_fn;
use std::mem::take;
use std::sync::Arc;
use std::task::{Poll, ready};

use bytes::Bytes;
use h2::SendStream;
use h2::server::SendResponse;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue, Response};
use parking_lot::Mutex;
use prost::Message;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::Status;

use super::compression::Encoding;
use crate::pool::Reservation;

/// Messages are sent together up to this size, and a larger one keeps its reservation until it has
/// left.
const BUFFER: usize = 16 << 10;

/// Headers commit a call, which ends a client's retries, so they wait until they are needed.
enum Sender {
    BeforeHeaders(SendResponse<Bytes>),
    AfterHeaders(SendStream<Bytes>),
}

pub(crate) struct MessageWriter {
    /// Shared with [`MessageWriter::cancelled`], in the same task.
    sender: Arc<Mutex<Sender>>,
    unsent: Unsent,
}

/// Bytes for the socket, and what must be held until they have been written to it.
#[derive(Default)]
struct Unsent {
    bytes: Vec<u8>,
    reservations: Vec<Reservation>,
    open_call: Option<Arc<TaskTrackerToken>>,
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl MessageWriter {
    pub(super) fn new(response: SendResponse<Bytes>) -> Self {
        let sender = Arc::new(Mutex::new(Sender::BeforeHeaders(response)));
        Self { sender, unsent: Unsent::default() }
    }

    /// Holds `token` until the call's last byte has been written, so that a drain waits for that.
    pub(crate) fn count_as_open(&mut self, token: TaskTrackerToken) {
        self.unsent.open_call = Some(Arc::new(token));
    }

    /// Returns when the client has cancelled the call, or its connection is lost.
    pub(crate) fn cancelled(&self) -> impl Future<Output = ()> + use<> {
        let sender = Arc::clone(&self.sender);
        poll_fn(move |task| match &mut *sender.lock() {
            Sender::BeforeHeaders(response) => response.poll_reset(task).map(drop),
            Sender::AfterHeaders(stream) => stream.poll_reset(task).map(drop),
        })
    }

    /// For a streaming method, whose client may wait for them before it sends anything.
    pub(crate) fn send_headers(&mut self) -> Result<(), Status> {
        self.sender.lock().stream().map(drop)
    }

    /// Adds a message to what the next flush sends.
    pub(crate) fn push(&mut self, message: &impl Message, reservation: Option<Reservation>) {
        self.push_with(reservation, |bytes| message.encode(bytes).expect("a vector grows"));
    }

    /// The same for a message that `write` appends.
    pub(crate) fn push_with(
        &mut self,
        reservation: Option<Reservation>,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let bytes = &mut self.unsent.bytes;
        bytes.extend([0; 5]);
        let start = bytes.len();
        write(bytes);
        let length = bytes.len() - start;
        bytes[start - 4..start].copy_from_slice(&(length as u32).to_be_bytes());
        self.unsent.reservations.extend(reservation.filter(|_| length > BUFFER));
    }

    pub(super) fn push_framed(&mut self, frame: &[u8]) {
        self.unsent.bytes.extend_from_slice(frame);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.unsent.bytes.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.unsent.bytes.len() >= BUFFER
    }

    /// Waits until the client has taken most of what was sent before. Dropping it loses nothing.
    pub(crate) async fn flush(&mut self) -> Result<(), Status> {
        poll_fn(|task| {
            let mut sender = self.sender.lock();
            let stream = sender.stream()?;
            stream.reserve_capacity(1);
            while stream.capacity() == 0 {
                ready!(stream.poll_capacity(task)).and_then(Result::ok).ok_or_else(gone)?;
            }
            Poll::Ready(self.unsent.send(stream))
        })
        .await
    }

    /// Sends what is left, and the status.
    pub(crate) fn finish(mut self, status: &Status) {
        let mut trailers = HeaderMap::new();
        status.add_header(&mut trailers).expect("a status with no metadata fits in headers");
        // A send fails only if the client has gone.
        match &mut *self.sender.lock() {
            Sender::BeforeHeaders(response) if self.unsent.bytes.is_empty() => {
                let _ = response.send_response(head(trailers), true);
            }
            sender => {
                if let Ok(stream) = sender.stream()
                    && self.unsent.send(stream).is_ok()
                {
                    let _ = stream.send_trailers(trailers);
                }
            }
        }
    }
}

impl Unsent {
    fn send(&mut self, stream: &mut SendStream<Bytes>) -> Result<(), Status> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        let sent = take(self);
        self.open_call.clone_from(&sent.open_call);
        stream.send_data(Bytes::from_owner(sent), false).map_err(|_| gone())
    }
}

impl Sender {
    /// Sends the headers, if they have not been.
    fn stream(&mut self) -> Result<&mut SendStream<Bytes>, Status> {
        match self {
            Self::AfterHeaders(stream) => Ok(stream),
            Self::BeforeHeaders(response) => {
                let stream = response.send_response(head(HeaderMap::new()), false);
                *self = Self::AfterHeaders(stream.map_err(|_| gone())?);
                self.stream()
            }
        }
    }
}

fn head(mut headers: HeaderMap) -> Response<()> {
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    headers.insert("grpc-accept-encoding", HeaderValue::from_static(Encoding::ACCEPTED));
    let mut head = Response::new(());
    *head.headers_mut() = headers;
    head
}

fn gone() -> Status {
    Status::cancelled("the call was cancelled")
}
