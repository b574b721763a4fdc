//! Reads a call's requests, each within the memory budget from its length prefix on.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use tokio::select;
use tonic::Status;

use super::context::{CallContext, TINY};
use super::session::Session;
use crate::config::CallLimits;
use crate::pool::{Need, Quota, Reservation};
use crate::server::transport::{Encoding, Link, MessageReader, too_large};
use crate::usage::Usage;

/// The most that a request of so many bytes can come to hold, itself included, until it is answered.
pub(super) type Estimate = fn(usize, &CallLimits) -> Need;

/// One request, decompressed.
pub(super) struct RequestBytes {
    pub(super) bytes: Bytes,
    /// A tiny one is read without a reservation, so that it never waits for large ones.
    pub(super) reservation: Option<Reservation>,
    /// Of decompressing it.
    pub(super) usage: Usage,
}

/// Turns what a request was read under into what it has turned out to need.
pub(super) async fn reserve(held: Option<Reservation>, quota: &Quota, need: Need) -> Reservation {
    let Some(mut reservation) = held else { return quota.reserve(need).await };
    reservation.resize(need);
    reservation
}

pub(super) struct Requests {
    session: Session,
    source: RequestSource,
}

struct RequestSource {
    context: CallContext,
    quota: Quota,
    reader: MessageReader,
    encoding: Option<Encoding>,
}

impl Requests {
    pub(super) fn new(
        session: Session,
        context: CallContext,
        reader: MessageReader,
        encoding: Option<Encoding>,
    ) -> Self {
        Self {
            session,
            source: RequestSource { quota: context.quota(), context, reader, encoding },
        }
    }

    /// As of the last request.
    pub(super) fn limits(&self) -> &CallLimits {
        self.session.limits()
    }

    /// What the requests' reservations count against.
    pub(super) fn quota(&self) -> &Quota {
        &self.source.quota
    }

    /// A stream's next request, or `None` at its end. A drain ends it with a status.
    pub(super) async fn next(
        &mut self,
        estimate: Estimate,
    ) -> Result<Option<RequestBytes>, Status> {
        self.read(estimate, true).await
    }

    /// The same, if the request is tiny and here already. That costs a fraction as much.
    pub(super) fn next_at_hand(&mut self) -> Result<Option<Bytes>, Status> {
        self.session.check(true)?;
        Ok(self.source.reader.next_at_hand(TINY.min(self.limits().max_message_size)))
    }

    /// A unary call's request. It is served even in a drain, since its client had not heard of that.
    pub(super) async fn only(&mut self, estimate: Estimate) -> Result<RequestBytes, Status> {
        let not_one = || Status::invalid_argument("this method takes exactly one request");
        let request = self.read(estimate, false).await?.ok_or_else(not_one)?;
        let patience = self.source.context.daemon.startup.server.keepalive_timeout;
        match self.source.reader.has_ended(patience).await? {
            true => Ok(request),
            false => Err(not_one()),
        }
    }

    async fn read(
        &mut self,
        estimate: Estimate,
        is_stream: bool,
    ) -> Result<Option<RequestBytes>, Status> {
        let Self { session, source } = self;
        let (limits, link) = (*session.limits(), Arc::clone(&session.peer.link));
        let request = select! {
            biased;
            request = source.read(&link, &limits, estimate) => request?,
            status = session.ended(is_stream) => return Err(status),
        };
        if request.is_some() {
            session.check(is_stream)?;
        }
        Ok(request)
    }
}

impl RequestSource {
    async fn read(
        &mut self,
        link: &Link,
        limits: &CallLimits,
        estimate: Estimate,
    ) -> Result<Option<RequestBytes>, Status> {
        let most = limits.max_message_size;
        let Some(prefix) = self.reader.prefix(most).await? else { return Ok(None) };
        // Until it is decompressed, a message may be as large as any.
        let need = || match prefix.is_compressed {
            false => estimate(prefix.length, limits),
            true => Need {
                bytes: estimate(most, limits).bytes + prefix.length,
                ..estimate(most, limits)
            },
        };
        let mut reservation = None;
        if prefix.length > TINY {
            reservation = Some(self.quota.reserve(need()).await);
        }
        let wide_window = link.window.for_bytes(prefix.length, None);
        let patience = self.context.daemon.startup.server.keepalive_timeout;
        let bytes = self.reader.bytes(prefix.length, patience).await?;
        drop(wide_window);
        if !prefix.is_compressed {
            return Ok(Some(RequestBytes { bytes, reservation, usage: Usage::default() }));
        }

        let mut usage = Usage::default();
        if reservation.is_none() {
            if let Some(bytes) = self.decompress(&bytes, TINY.min(most), &mut usage).await? {
                return Ok(Some(RequestBytes { bytes, reservation, usage }));
            }
            reservation = Some(self.quota.reserve(need()).await);
        }
        let bytes =
            self.decompress(&bytes, most, &mut usage).await?.ok_or_else(|| too_large(most))?;
        let reservation =
            Some(reserve(reservation, &self.quota, estimate(bytes.len(), limits)).await);
        Ok(Some(RequestBytes { bytes, reservation, usage }))
    }

    /// `None` if it comes to more than `most` bytes, which is all that is ever decompressed.
    async fn decompress(
        &self,
        compressed: &Bytes,
        most: usize,
        usage: &mut Usage,
    ) -> Result<Option<Bytes>, Status> {
        let encoding = self.encoding.ok_or_else(|| {
            Status::internal("a message is compressed, but the call names no grpc-encoding")
        })?;
        let compressed = compressed.clone();
        let (plain, more) = self
            .context
            .run(("decompress", most), move |worker| {
                // Only the pages that are written to take memory.
                let mut plain = Vec::with_capacity(most + 1);
                let read = encoding.decoder(worker.pausable(&compressed[..])).and_then(|decoder| {
                    worker.pausable(decoder).take(most as u64 + 1).read_to_end(&mut plain)
                });
                worker.check()?;
                plain.shrink_to_fit();
                Ok(read.map(|length| (length <= most).then(|| plain.into())))
            })
            .await?;
        *usage += more;
        plain.map_err(|cause| Status::internal(format!("cannot decompress the message: {cause}")))
    }
}
