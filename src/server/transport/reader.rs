//! Cuts a call's request body into gRPC messages.
//!
//! A message's length is given before its bytes are read, so that memory can be found for it while
//! flow control holds the rest back. Nothing is kept between messages.

use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use tokio::task::yield_now;
use tokio::time::timeout;
use tonic::Status;

use super::inbox::Inbox;

/// How much of a long message is copied before other calls get the thread.
const COPIED_IN_A_TURN: usize = 64 << 10;

/// Bytes a second. A message holds its memory while it comes, so it may not come slower.
const LEAST_RATE: u64 = 32 << 10;

/// What stands before each message.
#[derive(Clone, Copy)]
pub(crate) struct Prefix {
    pub(crate) is_compressed: bool,
    pub(crate) length: usize,
}

pub(crate) struct MessageReader {
    pub(super) inbox: Inbox,
    /// What is left of the last frame.
    frame: Bytes,
}

impl MessageReader {
    pub(super) fn new(inbox: Inbox) -> Self {
        Self { inbox, frame: Bytes::new() }
    }

    /// The next message, if it is at hand whole, is not compressed and has at most `most` bytes.
    pub(crate) fn next_at_hand(&mut self, most: usize) -> Option<Bytes> {
        let (&[0, length @ ..], rest) = self.frame.split_first_chunk::<5>()? else { return None };
        let length = u32::from_be_bytes(length) as usize;
        (length <= most.min(rest.len())).then(|| {
            self.frame.advance(5);
            self.frame.split_to(length)
        })
    }

    /// `None` when the client has closed its side.
    pub(crate) async fn prefix(&mut self, most: usize) -> Result<Option<Prefix>, Status> {
        let mut prefix = [0; 5];
        for (at, byte) in prefix.iter_mut().enumerate() {
            if self.frame.is_empty() && !self.refill().await? {
                return if at == 0 { Ok(None) } else { Err(cut_short()) };
            }
            *byte = self.frame.get_u8();
        }
        let [flag @ (0 | 1), length @ ..] = prefix else {
            return Err(Status::internal("a message's compression flag must be 0 or 1"));
        };
        match u32::from_be_bytes(length) as usize {
            length if length > most => Err(too_large(most)),
            length => Ok(Some(Prefix { is_compressed: flag == 1, length })),
        }
    }

    /// The bytes after a prefix. The client may pause in them, or fall behind the least rate, by no
    /// more than `patience`.
    pub(crate) async fn bytes(
        &mut self,
        length: usize,
        patience: Duration,
    ) -> Result<Bytes, Status> {
        if length <= self.frame.len() {
            return Ok(self.frame.split_to(length));
        }
        let (mut message, mut turn_ends) = (Vec::with_capacity(length), COPIED_IN_A_TURN);
        let due = Instant::now() + patience + Duration::from_secs(length as u64 / LEAST_RATE);
        while message.len() < length {
            let patience = patience.min(due.saturating_duration_since(Instant::now()));
            if self.frame.is_empty() && !self.refill_within(patience).await? {
                return Err(cut_short());
            }
            let part = self.frame.len().min(length - message.len());
            message.extend_from_slice(&self.frame.split_to(part));
            if message.len() >= turn_ends {
                turn_ends += COPIED_IN_A_TURN;
                yield_now().await;
            }
        }
        Ok(message.into())
    }

    /// Whether the client has closed its side, or sends more. It has `patience` to do either.
    pub(crate) async fn has_ended(&mut self, patience: Duration) -> Result<bool, Status> {
        Ok(self.frame.is_empty() && !self.refill_within(patience).await?)
    }

    async fn refill_within(&mut self, patience: Duration) -> Result<bool, Status> {
        let stalled = |_| Status::unavailable("the client stalled in the middle of a request");
        timeout(patience, self.refill()).await.map_err(stalled)?
    }

    /// False at the end.
    async fn refill(&mut self) -> Result<bool, Status> {
        // Even an empty part of a frame would keep the connection's buffer alive.
        self.frame = Bytes::new();
        self.frame = self.inbox.next().await?.unwrap_or_default();
        Ok(!self.frame.is_empty())
    }
}

pub(crate) fn too_large(most: usize) -> Status {
    Status::out_of_range(format!("the message is larger than the limit of {most} bytes"))
}

fn cut_short() -> Status {
    Status::internal("the request ended in the middle of a message")
}
