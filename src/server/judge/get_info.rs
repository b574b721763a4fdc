//! `GetInfo`: what the daemon is and allows.

use tonic::Status;

use super::call::Call;
use crate::pool::Need;
use crate::rpc::duration;
use crate::rpc::proto::GetInfoResponse;

pub(super) async fn get_info(call: &mut Call) -> Result<(), Status> {
    call.requests.only(|bytes, _| Need { bytes, cases: 0 }).await?;
    let (startup, limits) = (&call.context.daemon.startup, call.requests.limits());
    let info = GetInfoResponse {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        workers: startup.workers.get() as u32,
        queue: startup.queue as u32,
        time_limit: Some(duration(limits.time_limit)),
        max_time_limit: Some(duration(limits.max_time_limit)),
        memory_limit_bytes: limits.memory_limit as u64,
        max_cells: limits.max_cells as u64,
        max_message_bytes: limits.max_message_size as u64,
        max_batch: limits.max_batch as u32,
        max_id_bytes: limits.max_id_length as u32,
        max_streams: limits.max_streams as u32,
        max_connections: limits.max_connections as u32,
    };
    call.responses.push(&info, None);
    Ok(())
}
