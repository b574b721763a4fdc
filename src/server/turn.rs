//! Shares the network threads, where messages are read and quick cases solved, among busy calls.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::task::yield_now;
use tokio_util::task::AbortOnDropHandle;

use super::caller::Caller;

/// The turn of a caller with the heaviest weight. Lighter ones have theirs in proportion.
const LONGEST: Duration = Duration::from_micros(600);
const SHORTEST: Duration = Duration::from_micros(30);

/// How much more one call may do before it lets others run.
pub(super) struct Turn {
    left: Duration,
    waiting: Option<AbortOnDropHandle<()>>,
}

impl Turn {
    pub(super) fn new() -> Self {
        Self { left: SHORTEST, waiting: None }
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// Spends about what reading so many bytes or cells costs; timing it would add to that.
    pub(super) fn spend_reading(&mut self, size: usize) {
        self.spend(Duration::from_nanos(200 + 2 * size as u64));
    }

    /// Ready while some of the turn is left, and again when the next one comes.
    pub(super) fn poll(
        &mut self,
        cx: &mut Context,
        caller: &Arc<Caller>,
        heaviest: u32,
    ) -> Poll<()> {
        if self.left.is_zero() {
            let waiting = self.waiting.get_or_insert_with(|| wait(Arc::clone(caller)));
            let _ = ready!(Pin::new(waiting).poll(cx));
            self.waiting = None;
            self.left = (LONGEST * caller.share.weight() / heaviest).clamp(SHORTEST, LONGEST);
        }
        Poll::Ready(())
    }
}

/// Only a few of a caller's streams stand in the runtime's queue, so more of them buy no more CPU.
///
/// This is a task because the call may never be polled again, and would then keep its permit. Nor
/// could the call yield: tonic takes its first `Pending` as a cue to send, and then polls again.
fn wait(caller: Arc<Caller>) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(async move {
        let _permit = caller.turns.acquire().await;
        yield_now().await;
    }))
}
