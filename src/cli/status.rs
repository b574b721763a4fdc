//! `tempter status`.

use std::io::{self, Write};
use std::time::Duration;

use bytesize::ByteSize;

use super::exit::{self, Stop};
use super::remote::AccessFiles;
use crate::client::Client;
use crate::config;
use crate::rpc::health::health_check_response::ServingStatus;
use crate::rpc::proto::GetInfoResponse;

/// Show a daemon's health and limits
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0 only if each daemon is serving and lets this caller in.

Example:
  tempter status --server http://127.0.0.1:50051")]
pub(super) struct StatusArguments {
    /// The daemon; repeat it, or use commas, for several
    #[arg(long, value_name = "URL", value_delimiter = ',', required = true)]
    server: Vec<String>,
    /// How long to wait for each
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = config::duration)]
    timeout: Duration,
    #[command(flatten)]
    access: AccessFiles,
}

pub(super) fn run(arguments: &StatusArguments) -> Result<(), Stop> {
    let StatusArguments { server: servers, timeout, access } = arguments;
    let client = |url| access.build(Client::builder([url]).retry_for(*timeout));
    let clients = servers.iter().map(client).collect::<Result<Vec<_>, _>>()?;
    let mut ending = Ok(());
    for (url, client) in servers.iter().zip(clients) {
        let heading = (servers.len() > 1).then(|| ("server", url.clone()));
        match show(&client, *timeout, heading) {
            Err(Stop::Failed(cause)) => {
                // The last failure is said on the way out.
                if let Err(Stop::Failed(earlier)) = ending {
                    exit::say(format_args!("tempter: {earlier}"));
                }
                ending = Err(Stop::Failed(format!("{url}: {cause}")));
            }
            shown => ending = ending.and(shown),
        }
    }
    ending
}

fn show(
    client: &Client,
    timeout: Duration,
    heading: Option<(&'static str, String)>,
) -> Result<(), Stop> {
    let (health, info) = client.probe(timeout).map_err(Stop::Failed)?;
    let mut facts = Vec::from_iter(heading);
    facts.push(("health", health.as_str_name().to_owned()));
    facts.extend(info.iter().flat_map(describe));
    let line = |(name, value)| exit::one_line(format_args!("{name}: {value}"));
    let written =
        io::stdout().write_all(facts.into_iter().map(line).collect::<String>().as_bytes());
    if health != ServingStatus::Serving {
        return Err(Stop::Failed("the daemon is not serving".into()));
    }
    info.map_err(Stop::Failed)?;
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
