//! A call's request bytes that have come and are not yet read.
//!
//! h2 keeps some 250 bytes for each unread frame, and many clients send a frame for each request.
//! So frames are taken from h2 as they come, and small ones are packed together. The client gets
//! its window back only when they are read.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::mem::take;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use h2::RecvStream;
use parking_lot::Mutex;
use tonic::Status;

use super::window::WindowDemand;

const SMALL_FRAME: usize = 4 << 10;

/// Its clones must stay in one task, since h2 wakes only one.
#[derive(Clone)]
pub(super) struct Inbox(Arc<Mutex<InboxState>>);

struct InboxState {
    body: RecvStream,
    frames: VecDeque<Bytes>,
    /// Small frames that follow `frames`.
    packed: Vec<u8>,
    unread: usize,
    /// Whether the body ended well, once it has ended.
    ending: Option<bool>,
}

impl Inbox {
    pub(super) fn new(body: RecvStream) -> Self {
        let (frames, packed, unread, ending) = Default::default();
        Self(Arc::new(Mutex::new(InboxState { body, frames, packed, unread, ending })))
    }

    /// The next bytes, which the client may then send as many of again. `None` at the end.
    pub(super) async fn next(&self) -> Result<Option<Bytes>, Status> {
        poll_fn(|task| {
            let state = &mut *self.0.lock();
            state.seal();
            let frame = match state.frames.pop_front() {
                Some(frame) => Some(frame),
                None => ready!(state.poll_body(task)),
            };
            let length = frame.as_ref().map_or(0, Bytes::len);
            state.unread -= length;
            // It fails only if the call has ended, which the next frame will show.
            let _ = state.body.flow_control().release_capacity(length);
            Poll::Ready(match (frame, state.ending) {
                (None, Some(false)) => Err(Status::cancelled("the call was cancelled")),
                (frame, _) => Ok(frame),
            })
        })
        .await
    }

    /// Takes in whatever the reader leaves. It never returns.
    pub(super) async fn fill(&self, window: &WindowDemand) {
        let mut wide_window = None;
        poll_fn(|task| {
            let state = &mut *self.0.lock();
            while let Poll::Ready(Some(frame)) = state.poll_body(task) {
                if frame.len() >= SMALL_FRAME || state.packed.len() >= SMALL_FRAME {
                    state.seal();
                }
                match frame.len() {
                    ..SMALL_FRAME => state.packed.extend_from_slice(&frame),
                    _ => state.frames.push_back(frame),
                }
            }
            // What a wide window let in stays covered by that window's memory until it is read.
            wide_window = window.for_bytes(state.unread, wide_window.take());
            Poll::Pending
        })
        .await
    }
}

impl InboxState {
    fn poll_body(&mut self, task: &mut Context) -> Poll<Option<Bytes>> {
        while self.ending.is_none() {
            match ready!(self.body.poll_data(task)) {
                Some(Ok(frame)) if frame.is_empty() => {}
                Some(Ok(frame)) => {
                    self.unread += frame.len();
                    return Poll::Ready(Some(frame));
                }
                end => self.ending = Some(end.is_none()),
            }
        }
        Poll::Ready(None)
    }

    fn seal(&mut self) {
        if !self.packed.is_empty() {
            self.frames.push_back(take(&mut self.packed).into());
        }
    }
}
