//! A call for plain threads: cases go in at one end, and answers leave the other in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::{Call, Job, Solved};
use crate::maze::Case;

/// What cases that are fed and not yet taken may hold: tens of thousands of small ones, which keeps
/// the other workers busy behind a slow case.
const WINDOW_BYTES: usize = 16 << 20;

pub(super) fn open(call: Call, time_limit: Duration) -> (Feed, Answers) {
    let (call, window) = (Arc::new(call), Arc::new(Window::default()));
    let feed = Feed { call: Arc::clone(&call), window: Arc::clone(&window), time_limit, fed: 0 };
    let waker = Waker::from(Arc::clone(&window));
    let (early, arrived) = Default::default();
    (feed, Answers { call, window, waker, early, arrived, taken: 0 })
}

#[derive(Default)]
struct Window {
    state: Mutex<WindowState>,
    has_room: Condvar,
    has_news: Condvar,
}

#[derive(Default)]
struct WindowState {
    bytes: usize,
    /// Results came, or the feed ended, since the taker last looked.
    news: bool,
    feed_ended: bool,
    taker_gone: bool,
}

impl Wake for Window {
    fn wake(self: Arc<Self>) {
        self.state.lock().news = true;
        self.has_news.notify_one();
    }
}

/// Where cases go in. Dropping it says that no more will.
pub(crate) struct Feed {
    call: Arc<Call>,
    window: Arc<Window>,
    time_limit: Duration,
    fed: u64,
}

impl Feed {
    /// Empties `cases` into the pool as one run, first waiting while the window is full. False if
    /// the [`Answers`] have been dropped.
    #[must_use]
    pub(crate) fn submit(&mut self, cases: &mut Vec<Case>) -> bool {
        let mut state = self.window.state.lock();
        self.window
            .has_room
            .wait_while(&mut state, |state| state.bytes >= WINDOW_BYTES && !state.taker_gone);
        if state.taker_gone {
            return false;
        }
        state.bytes += cases.iter().map(Job::bytes_for).sum::<usize>();
        drop(state);

        let (now, first) = (Instant::now(), self.fed);
        self.fed += cases.len() as u64;
        let job = |(case, tag)| Job::new(tag, case, self.time_limit, now);
        self.call.submit(cases.drain(..).zip(first..self.fed).map(job));
        true
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.window.state.lock().feed_ended = true;
        Arc::clone(&self.window).wake();
    }
}

/// Where answers come out, tagged from 0. Dropping it cancels the rest.
pub(crate) struct Answers {
    call: Arc<Call>,
    window: Arc<Window>,
    waker: Waker,
    /// From the next answer on, those that have come.
    early: VecDeque<Option<Solved>>,
    arrived: Vec<Solved>,
    taken: u64,
}

impl Answers {
    /// Appends the next answers to `into`, waiting up to `patience` for there to be any. False,
    /// with nothing appended, once the [`Feed`] is dropped and all have been taken.
    pub(crate) fn take(&mut self, into: &mut Vec<Solved>, patience: Duration) -> bool {
        let give_up = Instant::now().checked_add(patience);
        loop {
            let freed = self.collect(into);
            let mut state = self.window.state.lock();
            if freed > 0 {
                state.bytes -= freed;
                self.window.has_room.notify_one();
                return true;
            }
            if state.feed_ended && state.bytes == 0 {
                return false;
            }
            if !std::mem::take(&mut state.news) {
                let Some(give_up) = give_up else {
                    self.window.has_news.wait(&mut state);
                    continue;
                };
                if self.window.has_news.wait_until(&mut state, give_up).timed_out() {
                    return true;
                }
            }
        }
    }

    /// Appends those whose turn has come, and says how much of the window they held.
    fn collect(&mut self, into: &mut Vec<Solved>) -> usize {
        let first = into.len();
        while self.call.poll_solved(&self.waker, &mut self.arrived).is_ready() {
            for solved in self.arrived.drain(..) {
                let ahead = (solved.tag - self.taken) as usize;
                if ahead >= self.early.len() {
                    self.early.resize_with(ahead + 1, || None);
                }
                self.early[ahead] = Some(solved);
                while let Some(next) = self.early.pop_front_if(|next| next.is_some()) {
                    into.extend(next);
                    self.taken += 1;
                }
            }
        }
        into[first..].iter().map(|solved| Job::bytes_for(&solved.case)).sum()
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        self.call.cancel();
        self.window.state.lock().taker_gone = true;
        self.window.has_room.notify_one();
    }
}
