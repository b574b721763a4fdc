//! The `[limits]` section, which a reload changes.

use std::time::Duration;

use anyhow::{Result, bail};

use super::memory::MemorySettings;
use super::source::Section;
use super::value::{count, duration, memory_limit, show_size, size, switch};
use crate::defaults;
use crate::maze::Maze;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CallLimits {
    pub(crate) time_limit: Duration,
    pub(crate) max_time_limit: Duration,
    pub(crate) memory_limit: usize,
    pub(crate) max_cells: usize,
    pub(crate) max_message_size: usize,
    pub(crate) max_batch: usize,
    pub(crate) max_id_length: usize,
    pub(crate) max_streams: usize,
    pub(crate) max_connections: usize,
    pub(crate) verify: bool,
}

impl CallLimits {
    pub(crate) const DEFAULT: Self = Self {
        time_limit: defaults::TIME_LIMIT,
        max_time_limit: Duration::from_secs(60),
        memory_limit: defaults::MEMORY_LIMIT,
        max_cells: defaults::MAX_CELLS,
        max_message_size: 4 << 20,
        max_batch: 50_000,
        max_id_length: 256,
        max_streams: 256,
        max_connections: 1024,
        verify: false,
    };

    pub(super) fn read(
        keys: &mut Section,
        memory: MemorySettings,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let default = Self::DEFAULT;
        let max_time_limit =
            keys.get("max_time_limit", duration)?.unwrap_or(default.max_time_limit);
        let time_limit = keys.get("time_limit", |text| match duration(text)? {
            limit if limit <= max_time_limit => Ok(limit),
            _ => bail!("{text} is more than limits.max_time_limit, {max_time_limit:?}"),
        })?;
        let memory_limit = keys.get("memory_limit", |text| match memory_limit(text)? {
            limit if limit <= memory.total => Ok(limit),
            _ => bail!("{text} is more than pool.memory, {}", show_size(memory.total)),
        })?;
        let mut get_count = |key, most, default| -> Result<usize> {
            Ok(keys.get(key, count(most))?.unwrap_or(default))
        };
        Ok(Self {
            time_limit: time_limit.unwrap_or(default.time_limit.min(max_time_limit)),
            max_time_limit,
            memory_limit: memory.fit(memory_limit, default.memory_limit, warnings),
            max_cells: get_count("max_cells", Maze::MOST_CELLS, default.max_cells)?,
            max_batch: get_count("max_batch", 1 << 24, default.max_batch)?,
            max_id_length: get_count("max_id_length", 1 << 16, default.max_id_length)?,
            max_streams: get_count("max_streams", 1024, default.max_streams)?,
            max_connections: get_count("max_connections", 1 << 20, default.max_connections)?,
            max_message_size: keys
                .get("max_message_size", size(1 << 10, 1 << 30))?
                .unwrap_or(default.max_message_size),
            verify: keys.get("verify", switch)?.unwrap_or(default.verify),
        })
    }
}
