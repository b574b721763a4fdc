//! Asks a daemon how it is.

use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::Target;
use super::error::Failure;
use crate::rpc::proto::judge_client::JudgeClient;
use crate::rpc::proto::{GetInfoRequest, GetInfoResponse};

/// Health, then `GetInfo`, which may fail by itself since only it needs a token. Both go over one
/// connection, so that they describe one daemon where a balancer shares out connections.
pub(crate) async fn probe(
    target: &Target,
) -> Result<(ServingStatus, Result<GetInfoResponse, Failure>), Failure> {
    let channel = target.channel();
    let health = HealthClient::new(channel.clone()).check(HealthCheckRequest::default()).await?;
    let info = JudgeClient::new(channel).get_info(target.request(GetInfoRequest {})).await;
    Ok((health.into_inner().status(), info.map(tonic::Response::into_inner).map_err(Failure::from)))
}
