//! What a call has done on the network threads, and when it must let other calls have them.

use std::mem::take;
use std::time::Duration;

use tokio::task::yield_now;
use tonic::Code;

use super::context::CallContext;
use crate::server::observe::Tally;
use crate::usage::Usage;

/// How long a call that always has more to do keeps its thread. Weights do not count here.
const TURN: Duration = Duration::from_micros(300);

/// About what a message costs apart from its work. Timing that would add to it.
const HANDLING: Duration = Duration::from_nanos(300);

pub(super) struct CallAccount {
    context: CallContext,
    pub(super) tally: Tally,
    /// First tries are charged together, since one costs less than taking the scheduler's lock.
    uncharged: Usage,
    this_turn: Duration,
}

impl CallAccount {
    pub(super) fn new(context: CallContext, tally: Tally) -> Self {
        Self { context, tally, uncharged: Usage::default(), this_turn: Duration::ZERO }
    }

    /// Notes a first try, to be charged for soon.
    pub(super) fn owe(&mut self, usage: Usage) {
        self.uncharged += usage;
        self.spend(usage);
    }

    /// Counts work towards the end of this turn.
    pub(super) fn spend(&mut self, usage: Usage) {
        self.this_turn += usage.wall_time + HANDLING;
    }

    pub(super) fn is_turn_over(&self) -> bool {
        self.this_turn >= TURN
    }

    /// Lets other calls run if this one's turn is over.
    pub(super) async fn take_turns(&mut self) {
        if self.is_turn_over() {
            self.this_turn = Duration::ZERO;
            self.settle();
            yield_now().await;
        }
    }

    /// Brings the caller's share and the metrics up to date.
    pub(super) fn settle(&mut self) {
        if self.uncharged != Usage::default() {
            self.context.charge(take(&mut self.uncharged));
        }
        self.tally.publish();
    }

    pub(super) fn close(mut self, code: Code) {
        self.settle();
        self.tally.finish(code);
    }
}
