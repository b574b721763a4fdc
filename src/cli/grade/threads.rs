//! Works through a list on several threads, and hands over the results in the list's order.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Instant;

use crate::cli::batch::PROGRESS_INTERVAL;
use crate::cli::exit::Stop;

/// How many results a thread may be ahead by, which bounds the memory.
const LOOKAHEAD: usize = 64;

/// `take` runs on this thread. Between results it gets `None` at intervals, to show progress.
pub(super) fn map_in_order<T: Sync, U: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> U + Sync,
    mut take: impl FnMut(Option<U>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (threads, work) = (threads.min(items.len()), &work);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, results) = sync_channel(LOOKAHEAD);
            let mut share = items[first..].iter().step_by(threads);
            let run = move || _ = share.try_for_each(|item| sender.send(work(item)));
            thread::Builder::new().spawn_scoped(scope, run).map(|_| results)
        };
        let lanes: Vec<_> =
            (0..threads).map(start).collect::<Result<_, _>>().map_err(Stop::starting)?;
        let mut last_tick = Instant::now();
        for lane in lanes.iter().cycle().take(items.len()) {
            let result = loop {
                if last_tick.elapsed() >= PROGRESS_INTERVAL {
                    last_tick = Instant::now();
                    take(None)?;
                }
                match lane.recv_timeout(PROGRESS_INTERVAL) {
                    Ok(result) => break result,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Stop::Failed("a thread has a bug".into()));
                    }
                }
            };
            take(Some(result))?;
        }
        Ok(())
    })
}
