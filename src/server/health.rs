//! `grpc.health.v1.Health`, which needs no token.

use std::io::Read;

use prost::Message;
use tonic::Status;

use super::daemon::Daemon;
use super::transport::{Encoding, GrpcStream, too_large};
use crate::rpc::health::health_check_response::ServingStatus;
use crate::rpc::health::{
    HealthCheckRequest, HealthCheckResponse, HealthListRequest, HealthListResponse,
};
use crate::rpc::proto::judge_server::SERVICE_NAME;

/// The largest request, which is just a name.
const SMALL_MESSAGE: usize = 4 << 10;

/// The first is the daemon as a whole.
const SERVICES: [&str; 2] = ["", SERVICE_NAME];

pub(super) async fn check(daemon: &Daemon, stream: &mut GrpcStream) -> Result<(), Status> {
    let HealthCheckRequest { service } = request(daemon, stream).await?;
    let health = health_of(daemon, &service);
    if health.status() == ServingStatus::ServiceUnknown {
        return Err(Status::not_found(format!("no such service; the service is {SERVICE_NAME}")));
    }
    stream.writer.push(&health, None);
    Ok(())
}

pub(super) async fn list(daemon: &Daemon, stream: &mut GrpcStream) -> Result<(), Status> {
    let HealthListRequest {} = request(daemon, stream).await?;
    let statuses = SERVICES.map(|service| (service.to_owned(), health_of(daemon, service)));
    stream.writer.push(&HealthListResponse { statuses: statuses.into() }, None);
    Ok(())
}

/// Health changes once, when a drain begins. The call then ends, so that its connection can.
pub(super) async fn watch(daemon: &Daemon, stream: &mut GrpcStream) -> Result<(), Status> {
    let HealthCheckRequest { service } = request(daemon, stream).await?;
    let first = health_of(daemon, &service);
    stream.writer.push(&first, None);
    stream.writer.flush().await?;
    daemon.transport.draining.cancelled().await;
    if first.status() == ServingStatus::Serving {
        stream.writer.push(&health_of(daemon, &service), None);
    }
    Err(Status::unavailable("the daemon is stopping"))
}

fn health_of(daemon: &Daemon, service: &str) -> HealthCheckResponse {
    let status = match SERVICES.contains(&service) {
        false => ServingStatus::ServiceUnknown,
        true if daemon.policy.borrow().is_draining => ServingStatus::NotServing,
        true => ServingStatus::Serving,
    };
    HealthCheckResponse { status: status.into() }
}

async fn request<M: Message + Default>(
    daemon: &Daemon,
    stream: &mut GrpcStream,
) -> Result<M, Status> {
    let malformed = || Status::invalid_argument("this method takes one well-formed request");
    let encoding = Encoding::of(&stream.head.headers)?;
    let prefix = stream.reader.prefix(SMALL_MESSAGE).await?.ok_or_else(malformed)?;
    let mut bytes =
        stream.reader.bytes(prefix.length, daemon.startup.server.keepalive_timeout).await?;
    if prefix.is_compressed {
        let mut plain = Vec::new();
        let decoder = encoding.ok_or_else(malformed)?.decoder(&bytes[..])?;
        if decoder.take(SMALL_MESSAGE as u64 + 1).read_to_end(&mut plain)? > SMALL_MESSAGE {
            return Err(too_large(SMALL_MESSAGE));
        }
        bytes = plain.into();
    }
    M::decode(bytes).map_err(|_| malformed())
}
