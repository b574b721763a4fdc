//! A call's work on its way through the pool, and its results when their turn comes.

use std::collections::VecDeque;

use futures_util::FutureExt;
use tokio::select;

use super::account::CallAccount;
use super::context::CallContext;
use crate::pool::{Fault, Finished, InOrder, JobQueue, Work};
use crate::usage::Usage;

/// Work that may have had a first try.
pub(super) struct Offer<W: Work> {
    pub(super) work: W,
    /// If the first try was enough.
    pub(super) output: Option<Result<W::Output, Fault>>,
    /// What has been charged for it, and what the first try adds to that.
    pub(super) charged: Usage,
    pub(super) first_try: Usage,
}

impl<W: Work> Offer<W> {
    /// Puts the first try on `account`, and gives the whole usage so far.
    pub(super) fn settle(&self, account: &mut CallAccount) -> Usage {
        account.owe(self.first_try);
        let mut usage = self.charged;
        usage += self.first_try;
        usage
    }
}

/// Dropping it cancels its work.
pub(super) struct Pipeline<W: Work> {
    /// Two queues take turns on the workers, so that neither kind of work waits for the other.
    ordered: JobQueue<W>,
    unordered: JobQueue<W>,
    pushed_ordered: u64,
    pushed_unordered: u64,
    in_order: InOrder<Finished<W>>,
    out_of_order: VecDeque<Finished<W>>,
    in_pool: usize,
}

impl<W: Work> Pipeline<W> {
    pub(super) fn new(context: &CallContext) -> Self {
        Self {
            ordered: context.queue(),
            unordered: context.queue(),
            pushed_ordered: 0,
            pushed_unordered: 0,
            in_order: InOrder::new(),
            out_of_order: VecDeque::new(),
            in_pool: 0,
        }
    }

    pub(super) fn push(&mut self, offer: Offer<W>, is_ordered: bool, account: &mut CallAccount) {
        let (usage, Offer { work, output, .. }) = (offer.settle(account), offer);
        let (queue, pushed) = match is_ordered {
            true => (&self.ordered, &mut self.pushed_ordered),
            false => (&self.unordered, &mut self.pushed_unordered),
        };
        let tag = std::mem::replace(pushed, *pushed + 1);
        match output {
            Some(output) => self.file(Finished { tag, work, output, usage }, is_ordered),
            None => {
                queue.submit([(tag, work, usage)]);
                self.in_pool += 1;
            }
        }
    }

    /// A result whose turn has come.
    pub(super) fn pop(&mut self) -> Option<Finished<W>> {
        let unordered = self.out_of_order.pop_front();
        if unordered.is_some() && self.out_of_order.is_empty() {
            self.out_of_order.shrink_to(1);
        }
        unordered.or_else(|| self.in_order.pop())
    }

    /// How much ordered work has been pushed and not popped.
    pub(super) fn in_line(&self) -> usize {
        (self.pushed_ordered - self.in_order.given()) as usize
    }

    pub(super) fn has_work_in_pool(&self) -> bool {
        self.in_pool > 0
    }

    /// Waits for the pool to finish something. Dropping the future loses nothing.
    pub(super) async fn collect(&mut self) {
        let (finished, is_ordered) = select! {
            finished = self.ordered.finished() => (finished, true),
            finished = self.unordered.finished() => (finished, false),
        };
        for finished in finished {
            self.in_pool -= 1;
            self.file(finished, is_ordered);
        }
    }

    /// Takes what the pool has finished, without waiting.
    pub(super) fn collect_ready(&mut self) {
        if self.has_work_in_pool() {
            self.collect().now_or_never();
        }
    }

    /// The next ordered result, waiting for it only while more than `window` are in line.
    pub(super) async fn next_past(&mut self, window: usize) -> Option<Finished<W>> {
        loop {
            match self.pop() {
                None if self.in_line() > window => self.collect().await,
                next => return next,
            }
        }
    }

    fn file(&mut self, finished: Finished<W>, is_ordered: bool) {
        match is_ordered {
            true => self.in_order.insert(finished.tag, finished),
            false => self.out_of_order.push_back(finished),
        }
    }
}
