//! Accepts connections, and runs TLS and HTTP/2 on each.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;
use tonic::body::Body;
use tracing::{debug, info, warn};

use super::access::Peer;
use super::routes::Routes;
use super::tls::Subject;
use crate::config::Fixed;

/// How long a peer has to take its last statuses and acknowledge that its connection is closing.
pub(super) const GOODBYE: Duration = Duration::from_millis(500);

/// How long a connection past the limit is kept, to be refused in words.
const SURPLUS_LIFE: Duration = Duration::from_secs(2);

/// How much of one call's requests may wait unread.
const STREAM_WINDOW: u32 = 64 << 10;

/// The largest that HTTP/2 allows, so that the streams' windows are the only bound. h2 also charges
/// each unread frame up to 256 bytes against half of this, and drops the connection when that runs
/// out. A stream's window of the smallest requests, a frame each, is charged about 3 MiB.
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;

/// How much of one call's responses may wait for the socket.
const SEND_BUFFER: usize = 64 << 10;

/// HTTP/2's own limit makes a client wait in silence. These leave it room to be refused in words,
/// and to check health.
const SPARE_STREAMS: usize = 32;

/// How many connections past the limit are kept at once. More are closed as they come.
const SPARE_CONNECTIONS: usize = 64;

/// A client may cancel all its calls the moment it makes them; h2 would allow only 20.
const EARLY_RESETS: usize = 2048;

/// Waits out a lack of descriptors or memory.
pub(super) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(error) => {
                warn!(cause = error.to_string(), "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

pub(super) async fn accept_all(listener: TcpListener, routes: Arc<Routes>) {
    let daemon = &routes.daemon;
    let (within_limit, spare) = (TaskTracker::new(), Arc::new(Semaphore::new(SPARE_CONNECTIONS)));
    loop {
        let (socket, address) = accept(&listener).await;
        let is_surplus = within_limit.len() >= daemon.policy.borrow().limits.max_connections;
        let place = match is_surplus {
            false => (Some(within_limit.token()), None),
            true => match Arc::clone(&spare).try_acquire_owned() {
                Ok(permit) => (None, Some(permit)),
                Err(_) => continue,
            },
        };
        let routes = Arc::clone(&routes);
        daemon.connections.spawn(async move {
            if let Err(cause) = serve(socket, address, is_surplus, routes).await {
                debug!(peer = %address, cause = format!("{cause:#}"), "connection failed");
            }
            drop(place);
        });
    }
}

async fn serve(
    socket: TcpStream,
    address: SocketAddr,
    is_surplus: bool,
    routes: Arc<Routes>,
) -> Result<()> {
    socket.set_nodelay(true)?;
    let fixed = &routes.daemon.fixed;
    // Keepalive cannot close a connection whose peer takes no more bytes, since it has a last word.
    #[cfg(target_os = "linux")]
    rustix::net::sockopt::set_tcp_user_timeout(&socket, silence(fixed).as_millis() as u32)?;
    let patience = if is_surplus { SURPLUS_LIFE } else { fixed.keepalive_timeout };
    let Some(tls) = routes.daemon.policy.borrow().tls.clone() else {
        return serve_http2(socket, Peer::new(address, None, is_surplus), routes).await;
    };
    match timeout(patience, tls.accept(socket)).await.context("no TLS handshake")? {
        Ok(socket) => {
            let subject = Subject::of_peer(socket.get_ref().1);
            serve_http2(socket, Peer::new(address, subject, is_surplus), routes).await
        }
        // A probe that only connects ends this way.
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(error.into()),
        Err(error) => {
            info!(peer = %address, cause = error.to_string(), "TLS handshake refused");
            Ok(())
        }
    }
}

/// How long a peer may show no sign of life.
fn silence(fixed: &Fixed) -> Duration {
    fixed.keepalive_interval + fixed.keepalive_timeout
}

async fn serve_http2(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    peer: Peer,
    routes: Arc<Routes>,
) -> Result<()> {
    let (daemon, peer) = (&routes.daemon, Arc::new(peer));
    let has_called = AtomicBool::new(false);
    let service = service_fn(|request: http::Request<Incoming>| {
        has_called.store(true, Relaxed);
        let (routes, peer) = (Arc::clone(&routes), Arc::clone(&peer));
        async move { Ok::<_, Infallible>(routes.respond(&peer, request.map(Body::new)).await) }
    });
    let max_streams = daemon.policy.borrow().limits.max_streams;
    let mut connection = pin!(
        http2::Builder::new(TokioExecutor::new())
            .timer(TokioTimer::new())
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_send_buf_size(SEND_BUFFER)
            .max_concurrent_streams((max_streams + SPARE_STREAMS) as u32)
            .max_pending_accept_reset_streams(EARLY_RESETS)
            .keep_alive_interval(daemon.fixed.keepalive_interval)
            .keep_alive_timeout(daemon.fixed.keepalive_timeout)
            .serve_connection(TokioIo::new(socket), service)
    );

    let unwanted = async {
        if peer.is_surplus {
            return sleep(SURPLUS_LIFE).await;
        }
        // Keepalive starts only after HTTP/2's greeting, which a peer might never send.
        sleep(silence(&daemon.fixed)).await;
        if has_called.load(Relaxed) {
            std::future::pending().await
        }
    };
    // A token of its own, since this is polled at every wake-up and the daemon's has one lock.
    let closing = daemon.closing.child_token();
    tokio::select! {
        biased;
        result = &mut connection => return Ok(result?),
        () = closing.cancelled() => {}
        () = unwanted => {}
    }
    connection.as_mut().graceful_shutdown();
    Ok(timeout(GOODBYE, connection).await??)
}
