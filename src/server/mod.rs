//! The daemon: the Judge service, access, health, metrics, reload and drain.

mod access;
mod call;
mod caller;
mod connection;
mod daemon;
mod grade;
mod logging;
mod metadata;
mod metrics;
mod pipeline;
mod probes;
mod queue_memory;
mod routes;
mod solve;
mod tally;
mod tls;
mod turn;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::timeout;
use tracing::{error, info, warn};

use crate::config::{Config, Flags};
use connection::GOODBYE;
use daemon::Daemon;
use routes::Routes;

/// Serves until SIGTERM or SIGINT, and then drains. SIGHUP loads the configuration again by `flags`.
pub(crate) fn run(config: Config, flags: &Flags) -> Result<()> {
    logging::start(&config.fixed);
    // The usual soft limit is below `limits.max_connections`. If it stays so, `accept` will say.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .thread_name("network")
        .enable_all()
        .build()
        .context("cannot start the network threads")?;
    // Dropping the runtime then drops whatever calls are left, which cancels their cases.
    runtime.block_on(serve(config, flags))
}

async fn serve(config: Config, flags: &Flags) -> Result<()> {
    let mut stop =
        StopSignals([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]);
    let mut hang_up = signal(SignalKind::hangup())?;
    let fixed = config.fixed;
    let listener = bind("server.listen", fixed.listen)?;
    let probes = fixed.metrics_listen.map(|address| bind("metrics.listen", address)).transpose()?;
    let address = listener.local_addr()?;
    let metrics_address = probes.as_ref().map(TcpListener::local_addr).transpose()?;

    let daemon = Arc::new(Daemon::start(config).await?);
    let routes = Routes::new(Arc::clone(&daemon))?;
    let accepting = tokio::spawn(connection::accept_all(listener, Arc::new(routes)));
    if let Some(listener) = probes {
        tokio::spawn(probes::serve(listener, Arc::clone(&daemon)));
    }
    info!(
        %address,
        metrics_address = metrics_address.map(tracing::field::display),
        workers = fixed.workers,
        version = env!("CARGO_PKG_VERSION"),
        "listening"
    );

    loop {
        tokio::select! {
            () = stop.next() => break,
            _ = hang_up.recv() => reload(&daemon, flags),
        }
    }

    // The listener stays open meanwhile, so that probes hear NOT_SERVING and callers UNAVAILABLE.
    daemon.begin_drain().await;
    info!(open_calls = daemon.calls.len(), "draining");
    tokio::select! {
        _ = timeout(fixed.drain_timeout, daemon.calls.wait()) => {}
        () = stop.next() => {}
    }
    let dropped_calls = daemon.calls.len();
    accepting.abort();
    daemon.closing.cancel();
    daemon.connections.close();
    let _ = timeout(GOODBYE, daemon.connections.wait()).await;
    match dropped_calls {
        0 => info!("stopped"),
        _ => warn!(dropped_calls, "stopped"),
    }
    Ok(())
}

fn bind(key: &str, address: SocketAddr) -> Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        // Longer than the usual 128: after a restart every caller connects at once.
        socket.listen(4096)
    };
    listen().with_context(|| format!("{key}: cannot listen on {address}"))
}

fn reload(daemon: &Daemon, flags: &Flags) {
    let result = Config::load(flags).and_then(|config| daemon.reload(config));
    daemon.metrics.count_reload(result.is_ok());
    match result {
        Ok(()) => info!("reloaded"),
        Err(cause) => error!(cause = format!("{cause:#}"), "kept the old configuration"),
    }
}

struct StopSignals([Signal; 2]);

impl StopSignals {
    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}
