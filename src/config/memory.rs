//! Fits `pool.memory` to the machine, and divides it.

use anyhow::{Context, Result, ensure};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::source::Section;
use super::value::{show_size, size};

const UNKNOWN: &str = "cannot tell how much memory this machine has; set pool.memory";

/// The machine's memory, or the limit on this process's container or service if that is less.
fn available() -> Result<usize> {
    let mut system = System::new().context(UNKNOWN)?;
    system.refresh_memory();
    let group = this_process(&mut system).and_then(Process::cgroup_limits);
    let groups = [group, system.cgroup_limits()].into_iter().flatten();
    let bytes = groups.map(|group| group.total_memory).fold(system.total_memory(), u64::min);
    ensure!(bytes > 0, UNKNOWN);
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}

/// This process's RSS, or 0 if the system does not tell.
pub(crate) fn resident_memory() -> usize {
    let memory = |mut system| this_process(&mut system).map(Process::memory);
    System::new().ok().and_then(memory).unwrap_or(0) as usize
}

fn this_process(system: &mut System) -> Option<&Process> {
    let pid = sysinfo::get_current_pid().ok()?;
    let what = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, what);
    system.process(pid)
}

/// `pool.memory`, and the part of it that is `cache.memory`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemorySettings {
    pub(crate) total: usize,
    pub(crate) cache: usize,
}

impl MemorySettings {
    /// `total` is `pool.memory` if that is set, and `keys` are those of `[cache]`.
    pub(super) fn read(total: Option<usize>, keys: &mut Section) -> Result<Self> {
        let total = total.map_or_else(|| available().map(|all| all / 4 * 3), Ok)?;
        let cache = keys.get("memory", |text| {
            let (cache, pool) = (size(0, usize::MAX)(text)?, show_size(total));
            ensure!(cache <= total / 2, "{text} is more than half of pool.memory, {pool}");
            Ok(cache)
        })?;
        Ok(Self { total, cache: cache.unwrap_or(Self::default_cache(total)) })
    }

    /// The part for running and paused work, which always covers one case.
    pub(crate) fn running(self, memory_limit: usize) -> usize {
        // An eighth, of which the default cache is a part.
        let for_calls = self.total / 8 - Self::default_cache(self.total);
        (self.total - for_calls - self.cache).max(memory_limit)
    }

    /// One case's memory limit: the `chosen` one, or else as much of the default as there is.
    pub(super) fn fit(
        self,
        chosen: Option<usize>,
        default: usize,
        warnings: &mut Vec<String>,
    ) -> usize {
        let limit = chosen.unwrap_or(default.min(self.running(0)));
        let (pool, case) = (show_size(self.total), show_size(limit));
        if chosen.is_none() && limit < default {
            warnings
                .push(format!("pool.memory is {pool}, so limits.memory_limit defaults to {case}"));
        }
        if limit == self.total {
            warnings.push(format!(
                "limits.memory_limit is all of pool.memory, {pool}, which leaves none for queues: \
                 large requests are read one at a time, and no test is cached"
            ));
        }
        limit
    }

    fn default_cache(total: usize) -> usize {
        total / 32
    }
}
