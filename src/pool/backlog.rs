//! The jobs that wait, and the rules for when a thread may take some.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::call::CallState;
use super::fair::{FairQueue, Ticket};
use super::{Job, Load, Settings};

/// The most jobs that a thread takes at once.
const LONGEST_RUN: usize = 256;

pub(super) type CallId = usize;

/// A kind of thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    /// Runs each case to its end.
    Workers,
    /// Gives each case one short try, while slow cases hold every worker.
    Express,
}

/// One call's waiting jobs, oldest first: answers in order wait for the oldest.
struct Waiting {
    call: Arc<CallState>,
    fresh: VecDeque<Job>,
    /// Those that outlasted the express lane.
    long: VecDeque<Job>,
    /// For each lane.
    tickets: [Option<Ticket>; 2],
}

pub(super) struct Backlog {
    settings: Settings,
    calls: BTreeMap<CallId, Waiting>,
    /// For each lane.
    queues: [FairQueue; 2],
    queued: usize,
    busy_workers: usize,
    /// The busy workers that are on a slow case.
    pub(super) held_workers: usize,
    reserved_memory: usize,
}

impl Backlog {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            settings,
            calls: BTreeMap::new(),
            queues: [Lane::Workers, Lane::Express].map(FairQueue::new),
            queued: 0,
            busy_workers: 0,
            held_workers: 0,
            reserved_memory: 0,
        }
    }

    pub(super) fn load(&self) -> Load {
        Load { queued: self.queued, busy_workers: self.busy_workers }
    }

    /// Adds new jobs behind the call's others.
    pub(super) fn add(&mut self, call: &Arc<CallState>, jobs: impl Iterator<Item = Job>) {
        self.change(call, |waiting| waiting.fresh.extend(jobs));
    }

    /// Takes back the jobs that a thread did not start, and those too long for the express lane.
    pub(super) fn give_back(
        &mut self,
        call: &Arc<CallState>,
        unstarted: &mut VecDeque<Job>,
        long: &mut Vec<Job>,
    ) {
        if !unstarted.is_empty() || !long.is_empty() {
            self.change(call, |waiting| {
                // Another thread may have given older jobs back meanwhile.
                let newest = unstarted.back().map_or(0, |job| job.tag);
                let older = waiting.fresh.partition_point(|job| job.tag < newest);
                if older > 0 {
                    unstarted.extend(waiting.fresh.drain(..older));
                    unstarted.make_contiguous().sort_by_key(|job| job.tag);
                }
                unstarted.drain(..).rev().for_each(|job| waiting.fresh.push_front(job));
                for job in long.drain(..) {
                    waiting.long.insert(waiting.long.partition_point(|it| it.tag < job.tag), job);
                }
            });
        }
    }

    pub(super) fn forget(&mut self, call: &Arc<CallState>) {
        self.change(call, |waiting| {
            waiting.fresh.clear();
            waiting.long.clear();
        });
    }

    /// Which kind of thread has work to start, when a case may use `memory_limit`.
    pub(super) fn wanted(&self, memory_limit: usize) -> Option<Lane> {
        let fits =
            self.reserved_memory.saturating_add(memory_limit) <= self.settings.running_memory;
        let free = self.busy_workers < self.settings.workers.get();
        let lane = if self.busy_workers == 0 || free && fits {
            Lane::Workers
        } else if self.held_workers == self.busy_workers {
            Lane::Express
        } else {
            return None;
        };
        (!self.queues[lane as usize].is_empty()).then_some(lane)
    }

    /// Moves the next run of one call's jobs into `run`, if `lane` is wanted. A worker is then busy,
    /// and holds `memory_limit`, until [`Backlog::free_worker`].
    pub(super) fn take(
        &mut self,
        lane: Lane,
        memory_limit: usize,
        run: &mut VecDeque<Job>,
    ) -> Option<Arc<CallState>> {
        if self.wanted(memory_limit) != Some(lane) {
            return None;
        }
        let queue = &mut self.queues[lane as usize];
        let waiting = self.calls.get_mut(&queue.next()?)?;
        let call = Arc::clone(&waiting.call);
        queue.remove(&call.share, waiting.tickets[lane as usize].take()?);

        let threads = self.settings.workers.get();
        self.change(&call, |waiting| {
            let oldest = |jobs: &VecDeque<Job>| jobs.front().map_or(u64::MAX, |job| job.tag);
            if lane == Lane::Workers && oldest(&waiting.long) < oldest(&waiting.fresh) {
                run.extend(waiting.long.pop_front());
            } else {
                // Some stay, so that the caller does not look idle and lose its credit.
                let length = waiting.fresh.len().div_ceil(2 * threads).min(LONGEST_RUN);
                let next_long =
                    if lane == Lane::Workers { oldest(&waiting.long) } else { u64::MAX };
                let length = length.min(waiting.fresh.partition_point(|job| job.tag < next_long));
                run.extend(waiting.fresh.drain(..length));
            }
        });
        if lane == Lane::Workers {
            self.busy_workers += 1;
            self.reserved_memory += memory_limit;
        }
        Some(call)
    }

    pub(super) fn free_worker(&mut self, memory_limit: usize) {
        self.busy_workers -= 1;
        self.reserved_memory -= memory_limit;
    }

    pub(super) fn queue(&mut self, lane: Lane) -> &mut FairQueue {
        &mut self.queues[lane as usize]
    }

    /// Edits a call's jobs, and then sees that it waits for just the lanes that can serve them.
    fn change(&mut self, call: &Arc<CallState>, edit: impl FnOnce(&mut Waiting)) {
        // The entry holds the call, so no other can have this address while it lasts.
        let id = Arc::as_ptr(call).addr();
        let waiting = self.calls.entry(id).or_insert_with(|| Waiting {
            call: Arc::clone(call),
            fresh: VecDeque::new(),
            long: VecDeque::new(),
            tickets: [None; 2],
        });
        self.queued -= waiting.fresh.len() + waiting.long.len();
        edit(waiting);
        let jobs = waiting.fresh.len() + waiting.long.len();
        self.queued += jobs;

        let wants = [jobs > 0, self.settings.express_lane && !waiting.fresh.is_empty()];
        for ((queue, ticket), wants) in self.queues.iter_mut().zip(&mut waiting.tickets).zip(wants)
        {
            if wants {
                ticket.get_or_insert_with(|| queue.push(&call.share, call.priority, id));
            } else if let Some(ticket) = ticket.take() {
                queue.remove(&call.share, ticket);
            }
        }
        if jobs == 0 {
            self.calls.remove(&id);
        }
    }
}
