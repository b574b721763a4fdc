//! One HTTP/2 connection, and what has been heard on it.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Context;
use http::Uri;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{Instant, timeout};
use tokio_util::io::InspectReader;
use tonic::metadata::MetadataMap;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Extensions, Request, Status};

use super::advice;
use super::error::Failure;
use crate::rpc::proto::judge_client::JudgeClient;
use crate::rpc::proto::{GetInfoRequest, GetInfoResponse};

/// h2 drops a connection whose small unread frames outweigh half of this, and a burst of answers
/// may be a frame each. What is really held is bounded by the cases that were sent.
const CONNECTION_WINDOW: u32 = 64 << 20;
/// Room for a walk through the largest maze, or for the largest certificate.
const MAX_RESPONSE_BYTES: usize = 256 << 20;

/// Makes connections to the addresses of one URL.
pub(super) struct Dialer {
    endpoint: Endpoint,
    is_tls: bool,
    metadata: MetadataMap,
    longest_silence: Duration,
}

impl Dialer {
    pub(super) fn new(
        uri: Uri,
        tls: Option<ClientTlsConfig>,
        metadata: MetadataMap,
        longest_silence: Duration,
    ) -> anyhow::Result<Self> {
        // A daemon answers pings however slow its cases are, so pings tell it from a stopped one.
        let mut endpoint = Endpoint::from(uri)
            .connect_timeout(longest_silence)
            .http2_keep_alive_interval(longest_silence / 4)
            .keep_alive_timeout(longest_silence - longest_silence / 4)
            .initial_connection_window_size(CONNECTION_WINDOW);
        let is_tls = tls.is_some();
        if let Some(tls) = tls {
            endpoint = endpoint.tls_config(tls).context("cannot set up TLS")?;
        }
        Ok(Self { endpoint, is_tls, metadata, longest_silence })
    }

    pub(super) async fn look_up(&self) -> Result<Vec<SocketAddr>, String> {
        let uri = self.endpoint.uri();
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let port = uri.port_u16().unwrap_or(if self.is_tls { 443 } else { 80 });
        let found = timeout(self.longest_silence, lookup_host((host, port))).await;
        let found = found.unwrap_or_else(|late| Err(late.into()));
        found.map(Iterator::collect).map_err(|error| format!("cannot look up {host}: {error}"))
    }

    /// The connection is made by its first call.
    pub(super) fn dial(self: &Arc<Self>, address: SocketAddr) -> Connection {
        let heard = Arc::new(Mutex::new(None));
        let listening = Arc::clone(&heard);
        let connect = tower::service_fn(move |_| {
            let heard = Arc::clone(&listening);
            async move {
                let socket = TcpStream::connect(address).await?;
                socket.set_nodelay(true)?;
                let listen = move |bytes: &[u8]| Heard::note(&mut heard.lock(), bytes);
                io::Result::Ok(TokioIo::new(InspectReader::new(socket, listen)))
            }
        });
        let channel = self.endpoint.connect_with_connector_lazy(connect);
        Connection { address, channel, dialer: Arc::clone(self), heard, info: Arc::default() }
    }
}

#[derive(Clone, Copy)]
struct Heard {
    first_bytes: [u8; 2],
    last: Instant,
}

impl Heard {
    fn note(heard: &mut Option<Self>, bytes: &[u8]) {
        if !bytes.is_empty() {
            let first = || bytes.first_chunk().copied().unwrap_or_default();
            let first_bytes = heard.map_or_else(first, |heard| heard.first_bytes);
            *heard = Some(Self { first_bytes, last: Instant::now() });
        }
    }
}

#[derive(Clone)]
pub(super) struct Connection {
    pub(super) address: SocketAddr,
    pub(super) channel: Channel,
    dialer: Arc<Dialer>,
    heard: Arc<Mutex<Option<Heard>>>,
    info: Arc<OnceLock<GetInfoResponse>>,
}

impl Connection {
    pub(super) fn judge(&self) -> JudgeClient<Channel> {
        JudgeClient::new(self.channel.clone()).max_decoding_message_size(MAX_RESPONSE_BYTES)
    }

    pub(super) fn request<T>(&self, message: T) -> Request<T> {
        Request::from_parts(self.dialer.metadata.clone(), Extensions::new(), message)
    }

    /// The daemon's limits, as it gave them when first asked on this connection.
    pub(super) async fn info(&self) -> Result<&GetInfoResponse, Status> {
        if let Some(info) = self.info.get() {
            return Ok(info);
        }
        let info = self.judge().get_info(self.request(GetInfoRequest {})).await?;
        Ok(self.info.get_or_init(|| info.into_inner()))
    }

    /// Explains the status of a call that began at `began`.
    pub(super) fn diagnose(&self, status: &Status, began: Instant) -> Failure {
        let heard = *self.heard.lock();
        let silence = heard.map_or(began, |heard| heard.last.max(began)).elapsed();
        let mut failure = Failure::of(status, silence);
        // Otherwise the daemon itself sent the status.
        let is_broken = std::error::Error::source(status).is_some();
        if !self.dialer.is_tls
            && let Some(advice) = heard.and_then(|heard| advice::wrong_protocol(heard.first_bytes))
        {
            failure = Failure { message: advice.into(), is_retryable: false, silence };
        } else if is_broken && silence >= self.dialer.longest_silence {
            failure.message = "the daemon is silent: it is stopped, or cannot be reached".into();
        } else if is_broken
            && failure.is_retryable
            && status.code() != Code::Unavailable
            && self.dialer.is_tls
        {
            // In TLS 1.3 a client's certificate is refused after its handshake has ended, and the
            // alert that says so is often lost with the connection.
            failure.message += "; a missing or refused client certificate can cause this";
        }
        failure
    }
}
