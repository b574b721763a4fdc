//! Accepts connections, runs TLS and HTTP/2 on each, and sends GOAWAY when one should move on.

use std::future::pending;
use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use h2::{Ping, PingPong};
use tokio::io::{self, AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::select;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, info};

use super::link::Link;
use super::listener::accept;
use super::roster::Roster;
use super::stream::GrpcStream;
use super::window::{StreamWindow, WindowDemand};
use crate::config::ServerSettings;
use crate::pool::MemoryBudget;

/// How long a peer has to take its last statuses and acknowledge that its connection is closing.
pub(crate) const GOODBYE: Duration = Duration::from_millis(500);

/// How much of one call's responses may wait for the socket.
const SEND_BUFFER: usize = 64 << 10;

/// The most metadata that a call may have.
const MOST_HEADER_BYTES: u32 = 16 << 10;

/// h2 charges each frame up to 256 bytes against this until its call's task takes it, and drops
/// the connection when that runs out. This covers a full socket of the smallest requests.
const SMALL_FRAME_BUDGET: usize = 64 << 20;

/// How long a closed connection's last bytes have to reach the client.
const LINGER: Duration = Duration::from_secs(2);

/// A client may cancel all its calls the moment it makes them; h2 would allow only 20.
const EARLY_RESETS: usize = 2048;

/// Enough to find the least round trip, and far fewer than the 1,000 pings that nginx takes.
const EARLY_PINGS: u64 = 16;

/// What the transport serves.
pub(crate) trait Service: Send + Sync + 'static {
    /// What it keeps for each connection.
    type Peer: Send + Sync;

    fn terms(&self) -> ConnectionTerms;

    /// `certificates` have been verified, and are empty without mutual TLS.
    fn meet(&self, link: Arc<Link>, certificates: &[CertificateDer<'static>]) -> Self::Peer;

    fn serve(&self, peer: Arc<Self::Peer>, stream: GrpcStream) -> impl Future<Output = ()> + Send;
}

/// What a new connection gets. A reload may change it.
pub(crate) struct ConnectionTerms {
    pub(crate) tls: Option<TlsAcceptor>,
    pub(crate) max_streams: usize,
    pub(crate) max_connections: usize,
}

/// What all connections share.
#[derive(Clone)]
pub(crate) struct Transport {
    settings: ServerSettings,
    budget: Arc<MemoryBudget>,
    pub(crate) connections: TaskTracker,
    /// Closes the listener, and sends GOAWAY.
    pub(crate) draining: CancellationToken,
    /// Ends the calls that are left.
    pub(crate) closing: CancellationToken,
}

impl Transport {
    pub(crate) fn new(settings: ServerSettings, budget: Arc<MemoryBudget>) -> Self {
        let (connections, draining, closing) = Default::default();
        Self { settings, budget, connections, draining, closing }
    }

    /// Accepts until a drain begins. The port is then closed, because a client that could connect
    /// again would not move to another daemon.
    pub(crate) async fn listen(self, listener: TcpListener, service: Arc<impl Service>) {
        let roster = Arc::new(Roster::default());
        while let Some((socket, address)) =
            self.draining.run_until_cancelled(accept(&listener)).await
        {
            let (transport, service, terms) = (self.clone(), Arc::clone(&service), service.terms());
            let entry = roster.enter(terms.max_connections);
            let link = Arc::new(Link::new(address, entry, self.closing.child_token()));
            self.connections.spawn(async move {
                let ending = select! {
                    biased;
                    ending = transport.serve(socket, &link, terms, service) => ending,
                    () = link.entry.evicted() => Ok(()),
                };
                if let Err(cause) = ending {
                    debug!(peer = %address, cause = format!("{cause:#}"), "connection failed");
                }
            });
        }
    }

    async fn serve<S: Service>(
        &self,
        socket: TcpStream,
        link: &Arc<Link>,
        ConnectionTerms { tls, max_streams, .. }: ConnectionTerms,
        service: Arc<S>,
    ) -> Result<()> {
        socket.set_nodelay(true)?;
        // A ping cannot be sent to a peer that takes no more bytes.
        #[cfg(target_os = "linux")]
        rustix::net::sockopt::set_tcp_user_timeout(
            &socket,
            self.settings.silence().as_millis() as u32,
        )?;
        let Some(tls) = tls else {
            let peer = service.meet(Arc::clone(link), &[]);
            return self.serve_http2(socket, link, max_streams, service, peer).await;
        };
        let handshake = timeout(self.settings.keepalive_timeout, tls.accept(socket));
        match handshake.await.context("no TLS handshake")? {
            Ok(socket) => {
                let certificates = socket.get_ref().1.peer_certificates().unwrap_or_default();
                let peer = service.meet(Arc::clone(link), certificates);
                self.serve_http2(socket, link, max_streams, service, peer).await
            }
            // A probe that only connects ends this way.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(error.into()),
            Err(error) => {
                let (cause, fix) = (error.to_string(), likely_fix(&error.to_string()));
                info!(peer = %link.address, cause, fix, "TLS handshake refused");
                Ok(())
            }
        }
    }

    async fn serve_http2<S: Service>(
        &self,
        mut socket: impl AsyncRead + AsyncWrite + Unpin,
        link: &Arc<Link>,
        max_streams: usize,
        service: Arc<S>,
        peer: S::Peer,
    ) -> Result<()> {
        let mut window = StreamWindow::new(self.settings.stream_window, Arc::clone(&self.budget));
        let handshake = h2::server::Builder::new()
            .initial_window_size(window.size())
            .initial_connection_window_size(window.of_connection(max_streams))
            .data_frame_budget(SMALL_FRAME_BUDGET)
            .max_send_buffer_size(SEND_BUFFER)
            .max_header_list_size(MOST_HEADER_BYTES)
            // Just what is served, so that a client queues the rest of a burst.
            .max_concurrent_streams(max_streams as u32)
            .max_pending_accept_reset_streams(EARLY_RESETS)
            .handshake::<_, Bytes>(&mut socket);
        let handshake = timeout(self.settings.silence(), handshake);
        let mut connection = handshake.await.context("no HTTP/2 greeting")??;

        let (peer, has_called, go_away) = (Arc::new(peer), AtomicBool::new(false), Notify::new());
        let mut dead =
            pin!(self.keep_alive(connection.ping_pong().expect("it is taken once"), &link.window));
        let mut life = pin!(self.live(link, &has_called, &go_away));
        let mut told_to_go = pin!(go_away.notified());
        loop {
            select! {
                biased;
                request = connection.accept() => {
                    let Some((request, response)) = request.transpose()? else { break };
                    has_called.store(true, Relaxed);
                    if let Some(stream) = GrpcStream::accept(request, response) {
                        let (service, peer) = (Arc::clone(&service), Arc::clone(&peer));
                        let (inbox, own_link) = (stream.reader.inbox.clone(), Arc::clone(link));
                        link.streams.spawn(async move {
                            select! {
                                biased;
                                () = service.serve(peer, stream) => {}
                                () = inbox.fill(&own_link.window) => {}
                            }
                        });
                    }
                }
                () = &mut life => return Ok(()),
                () = &mut told_to_go => {
                    connection.graceful_shutdown();
                    told_to_go.set(go_away.notified());
                }
                () = window.due(&link.window) => {}
                _ = &mut dead => bail!("the peer did not answer a ping"),
            }
            let announce = |size| connection.set_initial_window_size(size).is_ok();
            window.adjust(&link.window, link.streams.len(), announce);
        }
        drop(connection);
        // If the client sent anything to a closed socket, the reset would discard unsent responses.
        let _ = timeout(LINGER, io::copy(&mut socket, &mut io::sink())).await;
        Ok(())
    }

    /// Says when to send GOAWAY, and returns when the connection has had its time to close.
    async fn live(&self, link: &Link, has_called: &AtomicBool, go_away: &Notify) {
        let settings = &self.settings;
        // The jitter keeps connections that opened together from closing together.
        let age = settings.max_connection_age.map(|age| age.mul_f64(0.9 + fastrand::f64() / 5.0));
        let unused = async {
            sleep(settings.silence()).await;
            if has_called.load(Relaxed) {
                pending().await
            }
        };
        // A token of its own, since this is polled at every wake-up and the shared one has a lock.
        let draining = self.draining.child_token();
        let grace = select! {
            () = draining.cancelled() => None,
            () = sleep_if(age) => settings.max_connection_age_grace,
            () = link.dismissed.notified() => Some(GOODBYE),
            () = unused => Some(settings.keepalive_timeout),
        };
        go_away.notify_one();
        link.closing.run_until_cancelled(sleep_if(grace)).await;
        link.closing.cancel();
        sleep(GOODBYE).await;
    }

    /// Returns when the peer is dead. The first large messages bring a ping forward, to time it.
    async fn keep_alive(&self, mut pings: PingPong, window: &WindowDemand) {
        for sent in 0u64.. {
            select! {
                () = sleep(self.settings.keepalive_interval) => {}
                () = window.wants_ping.notified(), if sent < EARLY_PINGS => {}
            }
            let sent_at = Instant::now();
            let pong = timeout(self.settings.keepalive_timeout, pings.ping(Ping::opaque()));
            if !matches!(pong.await, Ok(Ok(_))) {
                return;
            }
            window.note_round_trip(sent_at.elapsed());
        }
    }
}

/// For ever if there is no `time`.
async fn sleep_if(time: Option<Duration>) {
    match time {
        Some(time) => sleep(time).await,
        None => pending().await,
    }
}

/// For the mistakes that rustls names only by a code.
fn likely_fix(cause: &str) -> Option<&'static str> {
    let fixes = [
        (
            "UnsupportedCertVersion",
            "the client's certificate is version 1; sign it with extensions",
        ),
        ("CaUsedAsEndEntity", "the client sent an authority's certificate; sign one of its own"),
        ("InvalidContentType", "the client speaks plain text; have it use TLS, or https://"),
    ];
    fixes.into_iter().find(|(code, _)| cause.contains(code)).map(|(_, fix)| fix)
}
