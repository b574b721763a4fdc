//! One caller: what all its calls and connections share.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::pool::{Holdings, Share};
use crate::server::observe::{CallerMetrics, Metrics};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// An entry of `auth.clients`.
    Client(Arc<str>),
    /// The subject of a certificate that no entry lists.
    Certificate(Arc<str>),
    Anonymous,
}

pub(crate) struct Caller {
    pub(crate) identity: Identity,
    pub(crate) share: Arc<Share>,
    pub(crate) holdings: Arc<Holdings>,
    pub(crate) metrics: Arc<CallerMetrics>,
}

/// Makes callers, and finds those that are still in use, so that a reload keeps their shares.
pub(crate) struct Callers {
    metrics: Arc<Metrics>,
    known: Mutex<HashMap<Identity, Weak<Caller>>>,
}

impl Callers {
    pub(crate) fn new(metrics: Arc<Metrics>) -> Self {
        Self { metrics, known: Mutex::default() }
    }

    /// Each anonymous caller is a new one.
    pub(super) fn get(&self, identity: Identity) -> Arc<Caller> {
        let mut known = self.known.lock();
        if let Some(caller) = known.get(&identity).and_then(Weak::upgrade) {
            return caller;
        }
        let (name, metrics) = match &identity {
            Identity::Client(name) => (&**name, self.metrics.of_caller(name)),
            Identity::Certificate(name) => (&**name, self.metrics.of_unlisted_caller(name)),
            Identity::Anonymous => ("anonymous", self.metrics.of_caller("anonymous")),
        };
        let (share, holdings) = (Arc::new(Share::new(name)), Arc::default());
        let caller = Arc::new(Caller { identity: identity.clone(), share, holdings, metrics });
        if identity != Identity::Anonymous {
            known.retain(|_, caller| caller.strong_count() > 0);
            known.insert(identity, Arc::downgrade(&caller));
        }
        caller
    }
}
