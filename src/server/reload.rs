//! Reads the configuration again at each SIGHUP.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use tokio::signal::unix::Signal;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tracing::{error, info, warn};

use super::daemon::Daemon;
use crate::config::{Config, Credentials, Flags};

/// A file on a dead mount, or a pipe, may never be read.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) async fn reload_on(mut hang_up: Signal, daemon: Arc<Daemon>, flags: Flags) {
    while hang_up.recv().await.is_some() {
        let result = reload(&daemon, &flags).await.map_err(|cause| format!("{cause:#}"));
        match &result {
            Ok(()) => info!("reloaded"),
            Err(cause) => error!(cause, "kept the old configuration"),
        }
        daemon.metrics.count_reload(result.is_ok());
        let _ = spawn_blocking(move || tell_supervisor(result)).await;
    }
}

async fn reload(daemon: &Daemon, flags: &Flags) -> Result<()> {
    let result = read(flags, Config::load).await.flatten().and_then(|config| daemon.adopt(config));
    if result.is_err()
        && let Ok(Some(credentials)) = read(flags, Credentials::salvage).await
    {
        daemon.adopt_credentials(credentials);
        warn!("only the credentials that the file still names are valid now");
    }
    result
}

/// On a thread that nothing waits for, since the runtime would wait for its own at the exit.
async fn read<T: Send + 'static>(flags: &Flags, read: fn(&Flags) -> T) -> Result<T> {
    let (flags, (done, result)) = (flags.clone(), oneshot::channel());
    thread::Builder::new().name("reload".into()).spawn(move || _ = done.send(read(&flags)))?;
    let late = || format!("the configuration and its files were not read within {PATIENCE:?}");
    Ok(timeout(PATIENCE, result).await.with_context(late)??)
}

/// A signal has no reply, so the result is left where systemd's `ExecReload` can find it.
fn tell_supervisor(result: Result<(), String>) {
    if let Some(folder) = env::var_os("RUNTIME_DIRECTORY") {
        let line = format!("{}\n", result.err().as_deref().unwrap_or("ok"));
        if let Err(cause) = fs::write(Path::new(&folder).join("last-reload"), line) {
            warn!(cause = cause.to_string(), "cannot write last-reload");
        }
    }
}
