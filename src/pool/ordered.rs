//! A queue for plain threads: work goes in at one end, and results leave the other in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::first_try::{NODES_IN_A_RUN, first_try};
use super::in_order::InOrder;
use super::job::{Finished, Work};
use super::queue::JobQueue;
use crate::usage::Usage;

/// What work that is fed and not yet taken may hold: tens of thousands of small cases, which keeps
/// the other workers busy behind a slow one.
const WINDOW_BYTES: usize = 16 << 20;

/// Any longer wait is cut into waits of this length, so that it cannot overflow the clock.
const LONGEST_WAIT: Duration = Duration::from_hours(1);

pub(super) fn open<W: Work>(queue: JobQueue<W>) -> (Feed<W>, Results<W>) {
    let (window, has_room) = Default::default();
    let pipe = Arc::new(Pipe { queue, window, has_room });
    let (sender, runs) = mpsc::channel();
    let feed = Feed { pipe: Arc::clone(&pipe), runs: sender, fed: 0, queued: 0 };
    (feed, Results { pipe, runs, run: VecDeque::new(), from_workers: InOrder::new() })
}

struct Pipe<W> {
    queue: JobQueue<W>,
    window: Mutex<FeedWindow>,
    has_room: Condvar,
}

#[derive(Default)]
struct FeedWindow {
    /// Of the work that is fed and not yet taken.
    bytes: usize,
    taker_gone: bool,
}

/// One piece of work in the order of results.
enum Pending<W: Work> {
    Done(Finished<W>),
    /// It is the next of those that went to the workers.
    Queued {
        tag: u64,
    },
}

fn bytes_of<W: Work>(work: &W) -> usize {
    size_of::<Pending<W>>() + work.bytes()
}

/// Where work goes in. Dropping it says that no more will.
pub(crate) struct Feed<W: Work> {
    pipe: Arc<Pipe<W>>,
    runs: mpsc::Sender<VecDeque<Pending<W>>>,
    fed: u64,
    queued: u64,
}

impl<W: Work> Feed<W> {
    /// Takes a run of work, first waiting while the window is full. What is instant is done on this
    /// thread. False if the [`Results`] have been dropped.
    #[must_use]
    pub(crate) fn submit(&mut self, run: impl IntoIterator<Item = W>) -> bool {
        let Pipe { queue, window, has_room } = &*self.pipe;
        let is_full = |window: &mut FeedWindow| window.bytes >= WINDOW_BYTES && !window.taker_gone;
        has_room.wait_while(&mut window.lock(), is_full);

        let (mut jobs, mut bytes, mut now) = (Vec::new(), 0, Instant::now());
        let pend = |mut work: W| {
            let tag = self.fed;
            self.fed += 1;
            bytes += bytes_of(&work);
            if work.may_be_instant() {
                let attempt = first_try(queue.crew(), &mut work, NODES_IN_A_RUN, now);
                now = attempt.ended;
                if let Ok(output) = attempt.output {
                    return Pending::Done(Finished { tag, work, output, usage: attempt.usage });
                }
            }
            jobs.push((self.queued, work, Usage::default()));
            self.queued += 1;
            Pending::Queued { tag }
        };
        let run = run.into_iter().map(pend).collect();
        window.lock().bytes += bytes;
        queue.submit(jobs);
        self.runs.send(run).is_ok()
    }
}

/// Where results come out, tagged from 0. Dropping it cancels the rest.
pub(crate) struct Results<W: Work> {
    pipe: Arc<Pipe<W>>,
    runs: mpsc::Receiver<VecDeque<Pending<W>>>,
    /// What is left of the oldest run.
    run: VecDeque<Pending<W>>,
    from_workers: InOrder<Finished<W>>,
}

impl<W: Work> Results<W> {
    /// Appends the next results to `into`, waiting up to `patience` for there to be any. False,
    /// with nothing appended, once the [`Feed`] is dropped and all have been taken.
    pub(crate) fn take(&mut self, into: &mut Vec<Finished<W>>, patience: Duration) -> bool {
        let (give_up, first) = (Instant::now() + patience.min(LONGEST_WAIT), into.len());
        loop {
            if self.run.is_empty() {
                match self.runs.recv_timeout(give_up.saturating_duration_since(Instant::now())) {
                    Ok(run) => self.run = run,
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return false,
                }
            }
            if self.awaits_a_worker() {
                for finished in self.pipe.queue.finished_by(give_up) {
                    self.from_workers.insert(finished.tag, finished);
                }
            }
            into.extend(std::iter::from_fn(|| self.pop()));
            if into.len() > first || Instant::now() >= give_up {
                break;
            }
        }
        let freed: usize = into[first..].iter().map(|finished| bytes_of(&finished.work)).sum();
        self.pipe.window.lock().bytes -= freed;
        self.pipe.has_room.notify_one();
        true
    }

    /// The next result, if it is at hand.
    fn pop(&mut self) -> Option<Finished<W>> {
        if self.awaits_a_worker() {
            return None;
        }
        match self.run.pop_front()? {
            Pending::Done(finished) => Some(finished),
            Pending::Queued { tag } => Some(Finished { tag, ..self.from_workers.pop()? }),
        }
    }

    fn awaits_a_worker(&self) -> bool {
        matches!(self.run.front(), Some(Pending::Queued { .. })) && !self.from_workers.has_next()
    }
}

impl<W: Work> Drop for Results<W> {
    fn drop(&mut self) {
        self.pipe.queue.cancel();
        self.pipe.window.lock().taker_gone = true;
        self.pipe.has_room.notify_one();
    }
}
