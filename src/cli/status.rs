//! `tempter status`.

use std::io::{self, Write};
use std::time::Duration;

use bytesize::ByteSize;
use tokio::runtime;
use tonic_health::pb::health_check_response::ServingStatus;

use super::exit::{self, Stop};
use super::options::AccessFiles;
use crate::rpc::proto::GetInfoResponse;
use crate::{client, config};

/// Show a daemon's health and limits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0 only if the daemon is serving and lets this caller in.

Example:
  tempter status --server http://127.0.0.1:50051")]
pub(super) struct Arguments {
    /// The daemon
    #[arg(long, value_name = "URL")]
    server: String,
    /// How long to wait for it
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = config::duration)]
    timeout: Duration,
    #[command(flatten)]
    access: AccessFiles,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Stop> {
    let Arguments { server, timeout, access } = arguments;
    let target = access.target(server)?;
    let failed = |cause: &dyn std::fmt::Display| Stop::Failed(format!("{server}: {cause}"));
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| failed(&error))?;
    let probe =
        runtime.block_on(async { tokio::time::timeout(*timeout, client::probe(&target)).await });
    // A name that is still being looked up must not hold the process past its timeout.
    runtime.shutdown_background();
    let silence = format!("no reply within {}", humantime::format_duration(*timeout));
    let (health, info) = probe.map_err(|_| failed(&silence))?.map_err(|error| failed(&error))?;

    let mut facts = vec![("health", health.as_str_name().to_owned())];
    facts.extend(info.iter().flat_map(describe));
    let line = |(name, value)| exit::one_line(format_args!("{name}: {value}"));
    let written =
        io::stdout().write_all(facts.into_iter().map(line).collect::<String>().as_bytes());
    if health != ServingStatus::Serving {
        return Err(failed(&"the daemon is not serving"));
    }
    info.map_err(|error| failed(&error))?;
    written.map_err(Stop::writing)
}

fn describe(info: &GetInfoResponse) -> [(&'static str, String); 12] {
    let time = |time: Option<prost_types::Duration>| time.unwrap_or_default().to_string();
    let size = |bytes| ByteSize(bytes).to_string();
    [
        ("version", info.version.clone()),
        ("workers", info.workers.to_string()),
        ("queue", info.queue.to_string()),
        ("time_limit", time(info.time_limit)),
        ("max_time_limit", time(info.max_time_limit)),
        ("memory_limit", size(info.memory_limit_bytes)),
        ("max_cells", info.max_cells.to_string()),
        ("max_message", size(info.max_message_bytes)),
        ("max_batch", info.max_batch.to_string()),
        ("max_id", size(info.max_id_bytes.into())),
        ("max_streams", info.max_streams.to_string()),
        ("max_connections", info.max_connections.to_string()),
    ]
}
