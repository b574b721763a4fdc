//! What all connections share, and how a reload or a drain changes it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tracing::warn;

use super::access::Access;
use super::caller::Callers;
use super::metrics::Metrics;
use super::tls::{self, Authorities};
use crate::config::{Config, Fixed, Limits};
use crate::pool::{self, Pool};
use crate::rpc::proto::judge_server::SERVICE_NAME;

/// The settings that change while the daemon runs. Open calls follow them.
#[derive(Clone)]
pub(super) struct Policy {
    pub(super) limits: Limits,
    pub(super) access: Arc<Access>,
    pub(super) tls: Option<TlsAcceptor>,
    pub(super) draining: bool,
}

impl Policy {
    fn new(config: Config, before: Option<&Access>, callers: &Callers) -> Result<Self> {
        let roots = config.tls.as_ref().and_then(|tls| tls.client_ca.clone());
        let authorities = roots.map(Authorities::new).transpose()?;
        let tls = config.tls.map(|tls| tls::acceptor(tls, authorities.as_ref())).transpose()?;
        config.warnings.iter().for_each(|warning| warn!(warning, "check the configuration"));
        let access = Arc::new(Access::new(config.auth, authorities, before, callers));
        Ok(Self { limits: config.limits, access, tls, draining: false })
    }
}

pub(super) struct Daemon {
    pub(super) fixed: Fixed,
    pub(super) policy: watch::Sender<Policy>,
    pub(super) pool: Pool,
    running_memory: usize,
    pub(super) callers: Callers,
    pub(super) metrics: Metrics,
    pub(super) health: HealthReporter,
    /// The Judge calls that have not yet written their last byte.
    pub(super) calls: TaskTracker,
    pub(super) connections: TaskTracker,
    /// Ends the calls that are left, and tells connections to say goodbye.
    pub(super) closing: CancellationToken,
}

impl Daemon {
    pub(super) async fn start(config: Config) -> Result<Self> {
        let (fixed, memory_limit) = (config.fixed, config.limits.memory_limit);
        let running_memory = fixed.running_memory(memory_limit);
        let workers = fixed.workers;
        let pool = Pool::start(pool::Settings {
            workers,
            express_lane: true,
            memory_limit,
            running_memory,
        })
        .context("cannot start the workers")?;
        let callers = Callers::new(&fixed, fixed.memory - running_memory);
        let daemon = Self {
            fixed,
            policy: watch::Sender::new(Policy::new(config, None, &callers)?),
            pool,
            running_memory,
            callers,
            metrics: Metrics::new(workers.get())?,
            health: HealthReporter::new(),
            calls: TaskTracker::new(),
            connections: TaskTracker::new(),
            closing: CancellationToken::new(),
        };
        daemon.report_health(ServingStatus::Serving).await;
        Ok(daemon)
    }

    /// Takes the limits, the callers and the certificates of `config`: all of them or none.
    pub(super) fn reload(&self, config: Config) -> Result<()> {
        config.check_exposure(self.fixed.listen)?;
        let memory_limit = config.limits.memory_limit;
        ensure!(
            memory_limit <= self.running_memory,
            "limits.memory_limit: the pool has {} bytes for running cases until it is restarted",
            self.running_memory
        );
        if config.fixed != self.fixed {
            warn!("changes to [server], [pool], [metrics] and [log] wait for a restart");
        }
        let before = Arc::clone(&self.policy.borrow().access);
        self.policy.send_replace(Policy::new(config, Some(&before), &self.callers)?);
        self.pool.set_memory_limit(memory_limit);
        Ok(())
    }

    pub(super) async fn begin_drain(&self) {
        self.policy.send_modify(|policy| policy.draining = true);
        self.calls.close();
        self.report_health(ServingStatus::NotServing).await;
    }

    async fn report_health(&self, status: ServingStatus) {
        for service in ["", SERVICE_NAME] {
            self.health.set_service_status(service, status).await;
        }
    }
}
