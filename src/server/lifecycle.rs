//! The server from its first connection to the end of its drain. It owns no signal and binds no
//! port, so that tests can run it in process.

use std::pin::pin;
use std::sync::Arc;

use anyhow::Result;
use futures_util::{Stream, StreamExt};
use tokio::net::TcpListener;
use tokio::select;
use tokio::time::timeout;
use tracing::{info, warn};

use super::daemon::Daemon;
use super::routes::Routes;
use super::transport::GOODBYE;

/// Serves until the first of `stops`, and then drains. A second one cuts the drain short.
pub(super) async fn serve(
    daemon: Arc<Daemon>,
    listener: TcpListener,
    stops: impl Stream,
) -> Result<()> {
    let (Daemon { transport, calls, .. }, mut stops) = (&*daemon, pin!(stops));
    let routes = Arc::new(Routes::new(Arc::clone(&daemon))?);
    let listening = tokio::spawn(transport.clone().listen(listener, routes));
    stops.next().await;

    daemon.begin_drain();
    listening.await?;
    info!(open_calls = calls.len(), "draining");
    calls.close();
    transport.connections.close();
    let drained = async {
        calls.wait().await;
        // A call may be on its way from a client that has yet to see its GOAWAY.
        let _ = timeout(GOODBYE, transport.connections.wait()).await;
        calls.wait().await;
    };
    select! {
        _ = timeout(daemon.startup.server.drain_timeout, drained) => {}
        Some(_) = stops.next() => {}
    }

    let dropped_calls = calls.len();
    transport.closing.cancel();
    let _ = timeout(GOODBYE, transport.connections.wait()).await;
    match dropped_calls {
        0 => info!("stopped"),
        _ => warn!(dropped_calls, "stopped"),
    }
    Ok(())
}
