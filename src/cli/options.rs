//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use super::exit::Stop;
use crate::client::{Access, Target};
use crate::config::{self, read_text, read_token};
use crate::maze::{DoorRule, Maze};

/// How cases are read and solved.
#[derive(clap::Args)]
pub(super) struct Rules {
    /// When the door stands open
    #[arg(long, value_name = "RULE", default_value = "exact", ignore_case = true)]
    door: Door,
    /// CPU time for each case, such as 500ms [default: 1s, or the daemon's]
    #[arg(long, value_name = "TIME", value_parser = config::duration)]
    pub(super) time_limit: Option<Duration>,
    /// Memory for each case
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = memory)]
    pub(super) memory_limit: usize,
    /// The largest maze, as rows times columns
    #[arg(long, value_name = "N", default_value_t = 1 << 20)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(2..=Maze::MOST_CELLS as u64))]
    pub(super) max_cells: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Door {
    /// After exactly T steps
    Exact,
    /// After T, 2T, 3T, ... steps
    Periodic,
}

impl Rules {
    pub(super) fn door_rule(&self) -> DoorRule {
        match self.door {
            Door::Exact => DoorRule::Exact,
            Door::Periodic => DoorRule::Periodic,
        }
    }

    /// The time limit where no daemon has a say.
    pub(super) fn local_time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(1))
    }
}

fn memory(text: &str) -> anyhow::Result<usize> {
    config::size(1 << 20, usize::MAX)(text)
}

/// How to be let in by the daemon that the command's `server` flag names.
#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
#[group(requires = "server")]
pub(super) struct AccessFiles {
    /// A file that holds the bearer token
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// The authority that signed the daemon's certificate, in PEM [default: the system's]
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// This client's certificate, in PEM, for mutual TLS
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The name on the daemon's certificate [default: the URL's host]
    #[arg(long, value_name = "NAME")]
    tls_name: Option<String>,
}

impl AccessFiles {
    pub(super) fn target(&self, url: &str) -> Result<Target, Stop> {
        let target =
            self.read().and_then(|access| Target::new(url, access).context(url.to_owned()));
        target.map_err(|error| Stop::Refused(format!("{error:#}")))
    }

    fn read(&self) -> anyhow::Result<Access> {
        let read = |path: &Option<PathBuf>| path.as_deref().map(read_text).transpose();
        Ok(Access {
            token: self.token_file.as_deref().map(read_token).transpose()?,
            authority: read(&self.tls_ca)?,
            certificate_and_key: read(&self.tls_cert)?.zip(read(&self.tls_key)?),
            server_name: self.tls_name.clone(),
        })
    }
}

/// What Polygon and other users of testlib tell a checker or a validator.
#[derive(clap::Args)]
pub(super) struct TestlibLabels {
    /// Accepted for testlib's sake, and ignored
    #[arg(long, value_name = "NAME")]
    testset: Option<String>,
    /// Accepted for testlib's sake, and ignored
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}
