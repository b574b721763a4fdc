//! Takes a call's cases through admission and the pool, and gives their replies when their turn comes.

use std::collections::{HashMap, VecDeque};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tonic::Status;

use super::call::{Call, Next};
use super::caller::Place;
use crate::pool::{self, Job, Solved};
use crate::rpc::{Envelope, Reply, SolveMessage};

/// A request that is ready to be answered.
pub(super) struct Answered {
    pub(super) index: u64,
    pub(super) envelope: Envelope,
    pub(super) reply: Reply,
}

/// An admitted request.
struct Entry {
    index: u64,
    envelope: Envelope,
    /// `None` while its case is in the pool.
    reply: Option<Reply>,
    place: Place,
}

impl Entry {
    fn into_answered(self) -> Option<Answered> {
        Some(Answered { index: self.index, envelope: self.envelope, reply: self.reply? })
    }
}

/// A request that has been read, and waits for room in its caller's queue. No more are read meanwhile.
struct Parked {
    entry: Entry,
    job: Option<Job>,
    place: Pin<Box<dyn Future<Output = Place> + Send>>,
}

/// Dropping it cancels its cases.
pub(super) struct Pipeline {
    pool: pool::Call,
    read: u64,
    parked: Option<Box<Parked>>,
    ordered: VecDeque<Entry>,
    /// By index, while they are in the pool.
    unordered: HashMap<u64, Entry>,
    unordered_done: VecDeque<Entry>,
    unsubmitted: Vec<Job>,
    solved: Vec<Solved>,
    uncharged: Duration,
    /// How the source ended. The cases before that are still answered.
    end: Option<Result<(), Status>>,
}

impl Pipeline {
    pub(super) fn new(call: &Call) -> Self {
        Self {
            pool: call.open_pool_call(),
            read: 0,
            parked: None,
            ordered: VecDeque::new(),
            unordered: HashMap::new(),
            unordered_done: VecDeque::new(),
            unsubmitted: Vec::new(),
            solved: Vec::new(),
            uncharged: Duration::ZERO,
            end: None,
        }
    }

    /// The next reply. It reads from `source` only as far as there is room.
    pub(super) fn poll_next(
        &mut self,
        call: &mut Call,
        cx: &mut Context,
        mut source: impl FnMut(&mut Call, &mut Context) -> Next<SolveMessage>,
    ) -> Next<Answered> {
        let answered = loop {
            if let Some(answered) = self.pop_done() {
                break answered;
            }
            match self.poll_read(call, cx, &mut source) {
                Poll::Ready(Some(answered)) => break answered,
                Poll::Ready(None) => continue,
                Poll::Pending => self.submit(),
            }
            if !self.uncharged.is_zero() {
                self.pool.charge(std::mem::take(&mut self.uncharged));
            }
            if self.ordered.is_empty() && self.unordered.is_empty() {
                self.shrink();
                return self
                    .end
                    .take()
                    .map_or(Poll::Pending, |end| Poll::Ready(end.err().map(Err)));
            }
            ready!(self.poll_pool(cx));
        };
        // The transport may not ask again for a long time.
        self.submit();
        call.tally.count_case(&answered.reply);
        Poll::Ready(Some(Ok(answered)))
    }

    /// An idle stream does not keep the room that its last burst needed.
    fn shrink(&mut self) {
        const KEPT: usize = 16;
        self.ordered.shrink_to(KEPT);
        self.unordered.shrink_to(KEPT);
        self.unordered_done.shrink_to(KEPT);
        self.unsubmitted.shrink_to(KEPT);
        self.solved.shrink_to(KEPT);
    }

    fn pop_done(&mut self) -> Option<Answered> {
        let unordered = self.unordered_done.pop_front();
        unordered
            .or_else(|| self.ordered.pop_front_if(|next| next.reply.is_some()))?
            .into_answered()
    }

    /// Takes one request further. One that can be answered at once needs no place, and is returned.
    fn poll_read(
        &mut self,
        call: &mut Call,
        cx: &mut Context,
        source: &mut impl FnMut(&mut Call, &mut Context) -> Next<SolveMessage>,
    ) -> Poll<Option<Answered>> {
        if self.parked.is_some() {
            return self.poll_parked(cx).map(|()| None);
        }
        if self.end.is_some() {
            return Poll::Pending;
        }
        ready!(call.poll_turn(cx));
        let SolveMessage { envelope, task } = match ready!(source(call, cx)) {
            Some(Ok(message)) => message,
            end => {
                self.end = Some(end.transpose().map(drop));
                return Poll::Pending;
            }
        };
        let index = self.read;
        self.read += 1;
        call.turn.spend_reading(task.as_ref().map_or(0, |task| task.case.maze().cells()));

        let mut bytes = size_of::<Entry>() + envelope.id.len();
        let (reply, job) = match task {
            Ok(task) => {
                bytes += Job::bytes_for(&task.case);
                self.try_quickly(call, Job::new(index, task.case, task.time_limit, Instant::now()))
            }
            Err(cause) => (Some(Reply::Invalid(cause)), None),
        };
        let reply = match reply {
            Some(reply) if envelope.unordered || self.ordered.is_empty() => {
                return Poll::Ready(Some(Answered { index, envelope, reply }));
            }
            reply => reply,
        };

        let entry = Entry { index, envelope, reply, place: Place::default() };
        match call.caller.try_place(call.priority, bytes) {
            Some(place) => self.admit(Entry { place, ..entry }, job),
            None => {
                let place = Box::pin(Arc::clone(&call.caller).place(call.priority, bytes));
                self.parked = Some(Box::new(Parked { entry, job, place }));
            }
        }
        Poll::Ready(None)
    }

    /// Gives either the reply, or the job back.
    fn try_quickly(&mut self, call: &mut Call, job: Job) -> (Option<Reply>, Option<Job>) {
        match self.pool.try_quickly(job) {
            Ok(solved) => {
                self.uncharged += solved.usage.cpu_time;
                call.turn.spend(solved.usage.cpu_time);
                (Some(solved.into()), None)
            }
            Err(job) => {
                call.turn.spend(job.usage().cpu_time);
                (None, Some(job))
            }
        }
    }

    fn poll_parked(&mut self, cx: &mut Context) -> Poll<()> {
        let Some(parked) = &mut self.parked else { return Poll::Ready(()) };
        // A call's oldest case always has room, and so neither kind waits for the other to leave.
        let is_oldest = match parked.entry.envelope.unordered {
            true => self.unordered.is_empty(),
            false => self.ordered.is_empty(),
        };
        match parked.place.as_mut().poll(cx) {
            Poll::Ready(place) => parked.entry.place = place,
            Poll::Pending if is_oldest => {}
            Poll::Pending => return Poll::Pending,
        }
        if let Some(parked) = self.parked.take() {
            self.admit(parked.entry, parked.job);
        }
        Poll::Ready(())
    }

    fn admit(&mut self, entry: Entry, job: Option<Job>) {
        self.unsubmitted.extend(job);
        if entry.envelope.unordered {
            self.unordered.insert(entry.index, entry);
        } else {
            self.ordered.push_back(entry);
        }
    }

    fn submit(&mut self) {
        if !self.unsubmitted.is_empty() {
            self.pool.submit(self.unsubmitted.drain(..));
        }
    }

    fn poll_pool(&mut self, cx: &mut Context) -> Poll<()> {
        ready!(self.pool.poll_solved(cx.waker(), &mut self.solved));
        for solved in self.solved.drain(..) {
            if let Ok(at) = self.ordered.binary_search_by_key(&solved.tag, |entry| entry.index) {
                self.ordered[at].reply = Some(solved.into());
            } else if let Some(entry) = self.unordered.remove(&solved.tag) {
                self.unordered_done.push_back(Entry { reply: Some(solved.into()), ..entry });
            }
        }
        Poll::Ready(())
    }
}
