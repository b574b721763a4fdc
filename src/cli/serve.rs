//! `tempter serve`: the daemon.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;

use super::exit::{self, Stop};
use crate::config::{self, Config, Flags, MOST_WORKERS};
use crate::server;

/// Run the gRPC daemon
///
/// SIGHUP reloads limits, tokens and certificates. SIGTERM or SIGINT answers the cases that have
/// been admitted and then exits 0; a second one drops them instead.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tempter serve
  tempter serve --config config/tempter.toml --listen 127.0.0.1:7000 --workers 4

Any key of the file can be set as TEMPTER_SECTION_KEY, such as TEMPTER_LIMITS_TIME_LIMIT=2s.")]
pub(super) struct ServeArguments {
    /// A TOML file of settings; none is needed
    #[arg(long, env = "TEMPTER_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to listen; port 0 picks a free one [default: 127.0.0.1:50051]
    #[arg(long, env = "TEMPTER_LISTEN", value_name = "ADDR", value_parser = config::address)]
    listen: Option<SocketAddr>,
    /// How many cases run at once [default: the cores that the process may use]
    #[arg(long, env = "TEMPTER_WORKERS", value_name = "N",
        value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_WORKERS as u64))]
    workers: Option<usize>,
    /// Only read the configuration and the files that it names
    #[arg(long)]
    check: bool,
}

pub(super) fn run(arguments: ServeArguments) -> Result<(), Stop> {
    let workers = arguments.workers.and_then(NonZeroUsize::new);
    let flags = Flags { file: arguments.config, listen: arguments.listen, workers };
    let config = Config::load(&flags).and_then(Config::check_exposure);
    let config = config.map_err(|cause| Stop::Refused(format!("{cause:#}")))?;
    if arguments.check {
        config.warnings.iter().for_each(|warning| exit::say(format_args!("warning: {warning}")));
        return writeln!(io::stdout(), "the configuration is valid").map_err(Stop::writing);
    }
    server::run(config, flags).map_err(|cause| Stop::Failed(format!("{cause:#}")))
}
