//! One caller's share of the pool, and its bounded queue.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use smallvec::SmallVec;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::queue_memory::{Account, Portion, QueueMemory};
use crate::config::Fixed;
use crate::pool::{Priority, Share};

/// The room for `BatchSolve` calls is counted in these, to fit a semaphore's permits.
const ROOM_UNIT: usize = 1 << 10;

/// A caller that may have many connections.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Client(String),
    Certificate(String),
}

/// Makes callers, and finds those that are still in use, so that a reload keeps their queues.
pub(super) struct Callers {
    places: usize,
    bytes_per_place: usize,
    room_units: u32,
    memory: Arc<QueueMemory>,
    known: Mutex<HashMap<Identity, Weak<Caller>>>,
}

impl Callers {
    /// All queues together may hold `memory` bytes.
    pub(super) fn new(fixed: &Fixed, memory: usize) -> Self {
        Self {
            places: fixed.queue,
            bytes_per_place: fixed.queue_memory.div_ceil(fixed.queue),
            room_units: (fixed.queue_memory / ROOM_UNIT).min(1 << 28) as u32,
            memory: QueueMemory::new(memory),
            known: Mutex::default(),
        }
    }

    pub(super) fn get(&self, identity: Identity) -> Arc<Caller> {
        let mut known = self.known.lock();
        if let Some(caller) = known.get(&identity).and_then(Weak::upgrade) {
            return caller;
        }
        known.retain(|_, caller| caller.strong_count() > 0);
        let (Identity::Client(name) | Identity::Certificate(name)) = &identity;
        let caller = self.make(name);
        known.insert(identity, Arc::downgrade(&caller));
        caller
    }

    /// A caller of its own, for one connection.
    pub(super) fn anonymous(&self) -> Arc<Caller> {
        self.make("anonymous")
    }

    fn make(&self, name: &str) -> Arc<Caller> {
        let batch_places = self.places.div_ceil(2);
        let room = || Arc::new(Semaphore::new(self.room_units as usize));
        Arc::new(Caller {
            name: name.to_owned(),
            share: Arc::new(Share::new(1)),
            turns: Semaphore::new(Handle::current().metrics().num_workers()),
            places: (Arc::new(Semaphore::new(self.places)), self.places),
            batch_places: (Arc::new(Semaphore::new(batch_places)), batch_places),
            bytes_per_place: self.bytes_per_place,
            memory: self.memory.open_account(),
            live_room: room(),
            batch_room: room(),
            room_units: self.room_units,
        })
    }
}

pub(super) struct Caller {
    pub(super) name: String,
    pub(super) share: Arc<Share>,
    /// How many of its busy streams may wait for a network thread at once.
    pub(super) turns: Semaphore,
    /// Its queue, and how many places that has. A large case takes several, which bounds the bytes.
    places: (Arc<Semaphore>, usize),
    /// Batch cases may fill only half, which leaves room for live ones.
    batch_places: (Arc<Semaphore>, usize),
    bytes_per_place: usize,
    memory: Arc<Account>,
    /// For its `BatchSolve` calls, by priority, so that a live one never waits for a rejudge.
    live_room: Arc<Semaphore>,
    batch_room: Arc<Semaphore>,
    room_units: u32,
}

/// Room for one case, from its admission until its answer is sent. The default holds none.
#[derive(Default)]
pub(super) struct Place {
    in_queues: SmallVec<[OwnedSemaphorePermit; 2]>,
    _memory: Option<Portion>,
}

/// Room for a whole `BatchSolve` and its response.
pub(super) type Room = OwnedSemaphorePermit;

impl Caller {
    pub(super) fn try_place(&self, priority: Priority, bytes: usize) -> Option<Place> {
        let take =
            |(from, permits)| Arc::<Semaphore>::clone(from).try_acquire_many_owned(permits).ok();
        let in_queues = self.needs(priority, bytes).map(take).collect::<Option<_>>()?;
        Some(Place { in_queues, _memory: Some(self.memory.try_take(bytes)?) })
    }

    /// Waits behind the caller's other calls.
    pub(super) async fn place(self: Arc<Self>, priority: Priority, bytes: usize) -> Place {
        let mut place = Place::default();
        for (from, permits) in self.needs(priority, bytes) {
            place.in_queues.extend(Arc::clone(from).acquire_many_owned(permits).await);
        }
        Place { _memory: Some(self.memory.take(bytes).await), ..place }
    }

    /// Waits behind the caller's other batches. One that is larger than all the room runs alone.
    pub(super) async fn room(self: Arc<Self>, priority: Priority, bytes: usize) -> Room {
        let room = if priority == Priority::Live { &self.live_room } else { &self.batch_room };
        let units = bytes.div_ceil(ROOM_UNIT).min(self.room_units as usize) as u32;
        Arc::clone(room).acquire_many_owned(units).await.expect("it is never closed")
    }

    fn needs(
        &self,
        priority: Priority,
        bytes: usize,
    ) -> impl Iterator<Item = (&Arc<Semaphore>, u32)> {
        let places = bytes.div_ceil(self.bytes_per_place);
        let queues = [&self.batch_places, &self.places].into_iter();
        queues
            .skip(usize::from(priority == Priority::Live))
            .map(move |(queue, size)| (queue, places.min(*size) as u32))
    }
}
