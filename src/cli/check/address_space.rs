//! A judge may limit its checker's address space, and an allocation past that would abort the
//! process. So the solver's own limit is set to be met first.

use std::fs;

use rustix::param::page_size;
use rustix::process::{Resource, getrlimit};

/// For the maze and its walk, which the solver does not count.
const RESERVE_BYTES: u64 = 2 << 20;
/// About what the program maps, for a sandbox with no `/proc` to ask.
const ASSUMED_BYTES_IN_USE: u64 = 24 << 20;

/// The most that the solver may be allowed.
pub(super) fn room_for_the_solver() -> usize {
    let room = |(resource, column)| {
        let limit = getrlimit(resource).current?;
        let used = bytes_in_use(column).unwrap_or(ASSUMED_BYTES_IN_USE);
        // A vector sets aside up to twice what it holds.
        usize::try_from(limit.saturating_sub(used + RESERVE_BYTES) / 2).ok()
    };
    [(Resource::As, 0), (Resource::Data, 5)]
        .into_iter()
        .filter_map(room)
        .min()
        .unwrap_or(usize::MAX)
}

/// `column` is of `/proc/self/statm`.
fn bytes_in_use(column: usize) -> Option<u64> {
    let sizes = fs::read_to_string("/proc/self/statm").ok()?;
    let pages: u64 = sizes.split_whitespace().nth(column)?.parse().ok()?;
    Some(pages * page_size() as u64)
}
