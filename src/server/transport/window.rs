//! How much of its requests a call may send before they are read: HTTP/2's stream window.
//!
//! A narrow window bounds what waiting calls hold, but carries only its own size each round trip.
//! So while a large message is being read, the connection takes memory from the budget and shares
//! it out among its streams' windows. A near client gains nothing by that, and its bursts would
//! delay other callers, so the window is no wider than its round trip calls for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::pool::{KeptMemory, MemoryBudget};

const NARROW: usize = 64 << 10;

/// What a widened connection's streams share.
const WIDE: usize = 4 << 20;

/// The bytes a second that a window should be able to carry.
const RATE: f64 = 64e6;

/// How long it stays wide after a large message, for the next.
const STAYS_WIDE: Duration = Duration::from_secs(1);

/// h2 takes no new setting until the last is acknowledged, and does not say when that is.
const RETRY: Duration = Duration::from_millis(20);

/// The largest window that HTTP/2 allows.
const LARGEST: usize = (1 << 31) - 1;

/// How a connection's calls ask for a wide window.
#[derive(Default)]
pub(crate) struct WindowDemand {
    readers: TaskTracker,
    raised: Notify,
    /// The round trip is worth measuring now.
    pub(super) wants_ping: Notify,
    /// The least that has been measured.
    round_trip: Mutex<Option<Duration>>,
}

impl WindowDemand {
    /// Asks for it until the token is dropped, if so many bytes need it. `held` is the last token.
    pub(crate) fn for_bytes(
        &self,
        bytes: usize,
        held: Option<TaskTrackerToken>,
    ) -> Option<TaskTrackerToken> {
        let ask = || {
            let token = self.readers.token();
            self.raised.notify_one();
            self.wants_ping.notify_one();
            token
        };
        (bytes > 2 * NARROW).then(|| held.unwrap_or_else(ask))
    }

    pub(super) fn note_round_trip(&self, time: Duration) {
        let mut least = self.round_trip.lock();
        *least = Some(least.map_or(time, |least| least.min(time)));
    }

    /// The widest window that is of any use. A client is taken to be far until it is known.
    fn useful(&self) -> usize {
        let carried = |time: Duration| ((time.as_secs_f64() * RATE) as usize).next_power_of_two();
        self.round_trip.lock().map_or(WIDE, carried)
    }
}

/// One connection's stream window.
pub(super) struct StreamWindow {
    /// `server.stream_window`, which never changes.
    fixed: Option<usize>,
    budget: Arc<MemoryBudget>,
    announced: usize,
    /// With the time when it was last asked for.
    wide: Option<(KeptMemory, Instant)>,
}

impl StreamWindow {
    pub(super) fn new(fixed: Option<usize>, budget: Arc<MemoryBudget>) -> Self {
        Self { fixed, budget, announced: fixed.unwrap_or(NARROW), wide: None }
    }

    pub(super) fn size(&self) -> u32 {
        self.announced as u32
    }

    /// The connection's window. It must pass its streams' together, or calls that wait would stop
    /// those that are being read. The rest is for what is on its way while windows narrow.
    pub(super) fn of_connection(&self, max_streams: usize) -> u32 {
        (2 * max_streams * self.announced + 16 * WIDE).min(LARGEST) as u32
    }

    /// Waits until there may be something to [adjust](Self::adjust).
    pub(super) async fn due(&self, demand: &WindowDemand) {
        match self.wide.is_some() || self.fixed.is_none() && self.announced > NARROW {
            true => sleep(RETRY).await,
            false => demand.raised.notified().await,
        }
    }

    /// Calls `announce` if the size should change. That returns whether it could.
    pub(super) fn adjust(
        &mut self,
        demand: &WindowDemand,
        streams: usize,
        announce: impl FnOnce(u32) -> bool,
    ) {
        if self.fixed.is_some() {
            return;
        }
        let useful = demand.useful();
        if demand.readers.is_empty() || useful <= NARROW {
            self.wide.take_if(|(_, asked)| asked.elapsed() > STAYS_WIDE);
        } else {
            let memory = self.wide.take().map(|(memory, _)| memory);
            let memory = memory.or_else(|| self.budget.keep_if_spare(WIDE));
            self.wide = memory.map(|memory| (memory, Instant::now()));
        }
        // By powers of two, so that it seldom changes.
        let share = self.wide.as_ref().map_or(0, |_| WIDE / streams.next_power_of_two());
        let size = share.min(useful).max(NARROW);
        if size != self.announced && announce(size as u32) {
            self.announced = size;
        }
    }
}
