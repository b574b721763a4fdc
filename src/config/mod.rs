//! The daemon's settings as types, checked before anything is bound.
//!
//! A flag beats a `TEMPTER_SECTION_KEY` variable, which beats the file.

mod access;
mod memory;
mod source;
mod value;

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use tracing::level_filters::LevelFilter;

pub(crate) use access::{Attribute, Auth, Credential, Tls, read_token};
pub(crate) use source::read_text;
pub(crate) use value::{address, duration, duration_or_zero, size};

use crate::maze::Maze;
use source::{Document, Section};
use value::count;

/// What the command line says, kept so that a reload reads the same file under the same flags.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flags {
    pub(crate) file: Option<PathBuf>,
    pub(crate) listen: Option<SocketAddr>,
    pub(crate) workers: Option<NonZeroUsize>,
}

/// All the settings. `config/tempter.toml` says what each means.
pub(crate) struct Config {
    pub(crate) fixed: Fixed,
    pub(crate) limits: Limits,
    pub(crate) tls: Option<Tls>,
    pub(crate) auth: Auth,
    /// What is allowed, but may not be what the operator meant.
    pub(crate) warnings: Vec<String>,
}

/// The settings that only a restart changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixed {
    pub(crate) listen: SocketAddr,
    pub(crate) drain_timeout: Duration,
    pub(crate) keepalive_interval: Duration,
    pub(crate) keepalive_timeout: Duration,
    pub(crate) workers: NonZeroUsize,
    pub(crate) queue: usize,
    pub(crate) queue_memory: usize,
    pub(crate) memory: usize,
    pub(crate) metrics_listen: Option<SocketAddr>,
    pub(crate) log_level: LevelFilter,
    pub(crate) log_as_json: bool,
}

/// The `[limits]` section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) time_limit: Duration,
    pub(crate) max_time_limit: Duration,
    pub(crate) memory_limit: usize,
    pub(crate) max_cells: usize,
    pub(crate) max_message_size: usize,
    pub(crate) max_batch: usize,
    pub(crate) max_id_length: usize,
    pub(crate) max_streams: usize,
    pub(crate) max_connections: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time_limit: Duration::from_secs(1),
            max_time_limit: Duration::from_secs(60),
            memory_limit: 512 << 20,
            max_cells: 1 << 20,
            max_message_size: 4 << 20,
            max_batch: 50_000,
            max_id_length: 256,
            max_streams: 256,
            max_connections: 1024,
        }
    }
}

/// The most workers that a flag or a setting may ask for.
pub(crate) const MOST_WORKERS: usize = 4096;

impl Config {
    /// Reads the file, the environment, and the files that they name.
    pub(crate) fn load(flags: &Flags) -> Result<Self> {
        let text = flags.file.as_deref().map(source::read_text).transpose()?.unwrap_or_default();
        let mut document = Document::parse(flags.file.as_deref(), &text)?;
        let mut warnings = Vec::new();
        let fixed = Fixed::read(&mut document, flags)?;
        let limits =
            document.section("limits", |keys| Limits::read(keys, &fixed, &mut warnings))?;
        let tls = document.section("tls", Tls::read)?;
        let checks_certificates = tls.as_ref().is_some_and(|tls| tls.client_ca.is_some());
        let auth = document.section("auth", |keys| Auth::read(keys, checks_certificates))?;
        warnings.extend(document.finish()?);

        let config = Self { fixed, limits, tls, auth, warnings };
        config.check_exposure(fixed.listen)?;
        Ok(config)
    }

    /// Refuses to serve all comers beyond this machine, unless told to.
    pub(crate) fn check_exposure(&self, listen: SocketAddr) -> Result<()> {
        let auth = &self.auth;
        let guarded = auth.checks_certificates || !auth.clients.is_empty();
        if !(listen.ip().to_canonical().is_loopback() || guarded || auth.allow_anonymous) {
            bail!(
                "server.listen: {listen} is open to other machines, and nothing checks who calls; \
                 add [[auth.clients]] or tls.client_ca, or set auth.allow_anonymous = true"
            );
        }
        Ok(())
    }
}

impl Fixed {
    fn read(document: &mut Document, flags: &Flags) -> Result<Self> {
        let seconds = Duration::from_secs;
        let (listen, drain_timeout, keepalive_interval, keepalive_timeout) =
            document.section("server", |keys| {
                Ok((
                    keys.get("listen", address)?,
                    keys.get("drain_timeout", duration_or_zero)?,
                    keys.get("keepalive_interval", duration)?,
                    keys.get("keepalive_timeout", duration)?,
                ))
            })?;
        let (workers, queue, queue_memory, memory) = document.section("pool", |keys| {
            Ok((
                keys.get("workers", count(MOST_WORKERS))?.and_then(NonZeroUsize::new),
                keys.get("queue", count(1 << 24))?,
                keys.get("queue_memory", size(1 << 10, usize::MAX))?,
                keys.get("memory", size(2 << 20, usize::MAX))?,
            ))
        })?;
        let (log_level, log_as_json) = document.section("log", |keys| {
            Ok((keys.get("level", value::log_level)?, keys.get("format", value::is_json)?))
        })?;
        let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Ok(Self {
            listen: flags.listen.or(listen).unwrap_or(([127, 0, 0, 1], 50051).into()),
            drain_timeout: drain_timeout.unwrap_or(seconds(30)),
            keepalive_interval: keepalive_interval.unwrap_or(seconds(30)),
            keepalive_timeout: keepalive_timeout.unwrap_or(seconds(20)),
            workers: flags.workers.or(workers).unwrap_or_else(cores),
            queue: queue.unwrap_or(1024),
            queue_memory: queue_memory.unwrap_or(32 << 20),
            memory: memory.map_or_else(|| memory::available().map(|all| all / 4 * 3), Ok)?,
            metrics_listen: document.section("metrics", |keys| keys.get("listen", address))?,
            log_level: log_level.unwrap_or(LevelFilter::INFO),
            log_as_json: log_as_json.unwrap_or(false),
        })
    }

    /// The part of `pool.memory` that is for running cases. The rest is for those that wait.
    pub(crate) fn running_memory(&self, memory_limit: usize) -> usize {
        (self.memory - self.memory / 8).max(memory_limit)
    }
}

impl Limits {
    fn read(keys: &mut Section, fixed: &Fixed, warnings: &mut Vec<String>) -> Result<Self> {
        let default = Self::default();
        let max_time_limit =
            keys.get("max_time_limit", duration)?.unwrap_or(default.max_time_limit);
        let time_limit = keys.get("time_limit", |text| match duration(text)? {
            limit if limit <= max_time_limit => Ok(limit),
            _ => bail!("{text} is more than limits.max_time_limit, {max_time_limit:?}"),
        })?;
        let memory_limit =
            keys.get("memory_limit", |text| match size(1 << 20, usize::MAX)(text)? {
                limit if limit <= fixed.memory => Ok(limit),
                _ => bail!("{text} is more than pool.memory, {}", value::show_size(fixed.memory)),
            })?;
        let mut get_count = |key, most, default| -> Result<usize> {
            Ok(keys.get(key, count(most))?.unwrap_or(default))
        };
        Ok(Self {
            time_limit: time_limit.unwrap_or(default.time_limit.min(max_time_limit)),
            max_time_limit,
            memory_limit: memory::fit(memory_limit, default.memory_limit, fixed, warnings),
            max_cells: get_count("max_cells", Maze::MOST_CELLS, default.max_cells)?,
            max_batch: get_count("max_batch", 1 << 24, default.max_batch)?,
            max_id_length: get_count("max_id_length", 1 << 16, default.max_id_length)?,
            max_streams: get_count("max_streams", 1024, default.max_streams)?,
            max_connections: get_count("max_connections", 1 << 20, default.max_connections)?,
            max_message_size: keys
                .get("max_message_size", size(1 << 10, 1 << 30))?
                .unwrap_or(default.max_message_size),
        })
    }
}
