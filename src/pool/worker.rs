//! What the pool's threads do: take a run of jobs, solve them, hand back the results together.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::backlog::{Backlog, Lane};
use super::call::CallState;
use super::runner::{REPORT_EVERY, Runner};
use super::{Job, Settings, Solved};
use crate::solver::Limits;

/// A try on the express lane: about a millisecond.
const EXPRESS_NODES: u64 = 1 << 15;

/// A case that has run this long holds its worker. Waiting for shorter ones is cheaper than giving
/// every case a try that may be wasted.
const SLOW: Duration = Duration::from_millis(4);

/// What a pool's threads and calls have in common.
pub(super) struct Shared {
    pub(super) backlog: Mutex<Backlog>,
    /// For each lane.
    idle: [Condvar; 2],
    memory_limit: AtomicUsize,
    closed: AtomicBool,
}

impl Shared {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            backlog: Mutex::new(Backlog::new(settings)),
            idle: Default::default(),
            memory_limit: AtomicUsize::new(settings.memory_limit),
            closed: AtomicBool::new(false),
        }
    }

    pub(super) fn memory_limit(&self) -> usize {
        self.memory_limit.load(Relaxed)
    }

    pub(super) fn set_memory_limit(&self, bytes: usize) {
        self.memory_limit.store(bytes, Relaxed);
        self.wake(&self.backlog.lock());
    }

    /// Wakes one thread if there is work for it. That one wakes the next.
    pub(super) fn wake(&self, backlog: &Backlog) {
        if let Some(lane) = backlog.wanted(self.memory_limit()) {
            self.idle[lane as usize].notify_one();
        }
    }

    pub(super) fn close(&self) {
        let _backlog = self.backlog.lock();
        self.closed.store(true, Relaxed);
        self.idle.iter().for_each(|idle| _ = idle.notify_all());
    }

    /// The life of one thread.
    pub(super) fn work(&self, lane: Lane) {
        let mut runner = Runner::new();
        let mut hand = Hand::default();
        let mut backlog = self.backlog.lock();
        while !self.closed.load(Relaxed) {
            let memory_limit = self.memory_limit();
            let taken = backlog.take(lane, memory_limit, &mut hand.unstarted);
            self.wake(&backlog);
            let Some(call) = taken else {
                self.idle[lane as usize].wait(&mut backlog);
                continue;
            };
            let mut turn = Turn { shared: self, lane, call, hand: &mut hand, held: false };
            MutexGuard::unlocked(&mut backlog, || turn.run(&mut runner, memory_limit));
            turn.settle(&mut backlog);
            backlog.held_workers -= usize::from(turn.held);
            if lane == Lane::Workers {
                backlog.free_worker(memory_limit);
            }
        }
    }
}

/// What a thread holds of one call. It is empty between turns, and kept for its buffers.
#[derive(Default)]
struct Hand {
    unstarted: VecDeque<Job>,
    long: Vec<Job>,
    solved: Vec<Solved>,
    /// CPU time for this lane's account.
    uncharged: Duration,
    /// That of the cases that ended on the express lane, for the workers' account.
    uncharged_aside: Duration,
}

/// One thread's work on one run of jobs.
struct Turn<'a> {
    shared: &'a Shared,
    lane: Lane,
    call: Arc<CallState>,
    hand: &'a mut Hand,
    held: bool,
}

impl Turn<'_> {
    /// Solves jobs until the run or a short time is over.
    fn run(&mut self, runner: &mut Runner, memory_limit: usize) {
        let nodes = if self.lane == Lane::Express { EXPRESS_NODES } else { u64::MAX };
        let limits = Limits::default().with_memory(memory_limit).with_nodes(nodes);
        let mut now = Instant::now();
        let turn_ends = now + REPORT_EVERY;
        while now < turn_ends
            && !self.call.is_abandoned()
            && let Some(mut job) = self.hand.unstarted.pop_front()
        {
            let earlier_tries = job.usage.cpu_time;
            let mut reported = Duration::ZERO;
            let verdict = runner.attempt(&mut job, limits, now, |used| {
                self.hand.uncharged += used - reported;
                reported = used;
                self.report(now.elapsed())
            });
            self.hand.uncharged += (job.usage.cpu_time - earlier_tries).saturating_sub(reported);
            // A try that decided nothing counts against the caller's share of the workers only when
            // its case ends. Else trying a long queue ahead of time would cost the caller its turns.
            match self.lane {
                Lane::Workers => self.hand.uncharged += earlier_tries,
                Lane::Express if verdict.is_some() => {
                    self.hand.uncharged_aside += job.usage.cpu_time
                }
                Lane::Express => {}
            }
            now = job.waiting_since;
            match verdict {
                Some(verdict) => self.hand.solved.push(job.solved(verdict)),
                None => self.hand.long.push(job),
            }
        }
        self.call.deliver(&mut self.hand.solved);
    }

    /// Lets go of all but the case that is running, so that nothing waits behind it, and says
    /// whether that case is still wanted.
    fn report(&mut self, running_for: Duration) -> bool {
        self.call.deliver(&mut self.hand.solved);
        let mut backlog = self.shared.backlog.lock();
        self.settle(&mut backlog);
        if self.lane == Lane::Workers && !self.held && running_for >= SLOW {
            self.held = true;
            backlog.held_workers += 1;
        }
        self.shared.wake(&backlog);
        !self.call.is_abandoned() && !self.shared.closed.load(Relaxed)
    }

    fn settle(&mut self, backlog: &mut Backlog) {
        let hand = &mut *self.hand;
        if self.call.is_abandoned() {
            hand.unstarted.clear();
            hand.long.clear();
            backlog.forget(&self.call);
        }
        backlog.give_back(&self.call, &mut hand.unstarted, &mut hand.long);
        let share = &self.call.share;
        backlog.queue(self.lane).charge(share, take(&mut hand.uncharged));
        backlog.queue(Lane::Workers).charge_aside(share, take(&mut hand.uncharged_aside));
    }
}
