//! Makes glibc give freed memory back to the system. Other C libraries do so unasked.
//!
//! Left alone, it raises its threshold for mapping a block to the largest that has been freed, and
//! then keeps such blocks in each thread's arena. RSS would pass `pool.memory` several times over.

#![allow(unsafe_code, reason = "glibc's settings have no safe wrapper")]

use std::thread;
use std::time::Duration;

/// A block this large is mapped apart, and unmapped when it is freed.
const MAPPED_BLOCK: libc::c_int = 1 << 20;

/// How often the free pages among smaller blocks are given back.
const TRIM_EVERY: Duration = Duration::from_secs(1);

pub(super) fn return_freed_memory() -> std::io::Result<()> {
    // SAFETY: it takes no pointers, and glibc locks what it changes.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAPPED_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * MAPPED_BLOCK);
    }
    thread::Builder::new().name("trim".into()).spawn(|| {
        loop {
            thread::sleep(TRIM_EVERY);
            // SAFETY: as above.
            unsafe { libc::malloc_trim(0) };
        }
    })?;
    Ok(())
}
