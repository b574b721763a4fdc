//! The handle that every call starts from.

use std::fmt;
use std::sync::Arc;

use tokio::runtime::{self, Runtime};

use super::daemons::Daemons;

/// Calls a set of daemons. Clones share its connections, and any number of threads may use it.
///
/// Its methods block, so async code calls them from a thread that may block, such as Tokio's
/// `spawn_blocking` gives.
#[derive(Clone)]
pub struct Client {
    pub(super) daemons: Arc<Daemons>,
    pub(super) runtime: runtime::Handle,
    _thread: Arc<ClientThread>,
}

impl Client {
    pub(super) fn start(daemons: Daemons) -> std::io::Result<Self> {
        // A thread of its own keeps the connections alive while the caller is busy.
        let mut runtime = runtime::Builder::new_multi_thread();
        let runtime = runtime.worker_threads(1).thread_name("client").enable_all().build()?;
        Ok(Self {
            daemons: Arc::new(daemons),
            runtime: runtime.handle().clone(),
            _thread: Arc::new(ClientThread(Some(runtime))),
        })
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Client").finish_non_exhaustive()
    }
}

struct ClientThread(Option<Runtime>);

impl Drop for ClientThread {
    /// A plain drop would wait for any name that is being looked up, and panic in async code.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
