//! Asks a daemon how it is.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::Client;
use crate::rpc::health::HealthCheckRequest;
use crate::rpc::health::health_check_response::ServingStatus;
use crate::rpc::health::health_client::HealthClient;
use crate::rpc::proto::GetInfoResponse;

/// Health, then `GetInfo`, which may fail by itself since only it needs a token.
type HealthAndInfo = (ServingStatus, Result<GetInfoResponse, String>);

impl Client {
    /// Asks the first address that replies, trying each once. Both calls go over one connection, so
    /// that they describe one daemon where a balancer shares out connections.
    pub(crate) fn probe(&self, patience: Duration) -> Result<HealthAndInfo, String> {
        let began = Instant::now();
        let ask = async {
            loop {
                let lease = self.daemons.lease().await.map_err(|failure| failure.message)?;
                let mut health = HealthClient::new(lease.connection.channel.clone());
                match health.check(HealthCheckRequest::default()).await {
                    Ok(health) => {
                        let info = lease.connection.info().await.cloned();
                        let info = info.map_err(|status| lease.fail(&status).message);
                        return Ok((health.into_inner().status(), info));
                    }
                    Err(status) => {
                        let failure = lease.fail(&status);
                        if !failure.is_retryable || self.daemons.all_failed_since(began) {
                            return Err(failure.message);
                        }
                    }
                }
            }
        };
        let late = |_| Err(format!("no reply within {}", humantime::format_duration(patience)));
        self.runtime.block_on(async { timeout(patience, ask).await.unwrap_or_else(late) })
    }
}
