//! Fits the memory settings to the machine.

use anyhow::{Context, Result, ensure};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::Fixed;
use super::value::show_size;

const UNKNOWN: &str = "cannot tell how much memory this machine has; set pool.memory";

/// The machine's memory, or the limit on this process's container or service if that is less.
pub(super) fn available() -> Result<usize> {
    let mut system = System::new().context(UNKNOWN)?;
    system.refresh_memory();
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let this = ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(this, false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let groups = [group, system.cgroup_limits()].into_iter().flatten();
    let bytes = groups.map(|group| group.total_memory).fold(system.total_memory(), u64::min);
    ensure!(bytes > 0, UNKNOWN);
    Ok(bytes.try_into().unwrap_or(usize::MAX))
}

/// One case's memory limit: the `chosen` one, or else as much of the default as the pool has.
pub(super) fn fit(
    chosen: Option<usize>,
    default: usize,
    fixed: &Fixed,
    warnings: &mut Vec<String>,
) -> usize {
    let limit = chosen.unwrap_or(default.min(fixed.running_memory(0)));
    let (pool, case) = (show_size(fixed.memory), show_size(limit));
    if chosen.is_none() && limit < default {
        warnings.push(format!("pool.memory is {pool}, so limits.memory_limit defaults to {case}"));
    }
    let at_once = fixed.running_memory(limit) / limit;
    if at_once < fixed.workers.get() {
        warnings.push(format!(
            "only {at_once} of {} workers can run at once: pool.memory is {pool}, and \
             limits.memory_limit lets a case use {case}",
            fixed.workers
        ));
    }
    if fixed.running_memory(limit) == fixed.memory {
        warnings.push(format!(
            "limits.memory_limit is all of pool.memory, {pool}, which leaves none for queues: \
             each call admits one case at a time"
        ));
    }
    limit
}
