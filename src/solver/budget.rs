//! Counts work and memory, so that runs are deterministic, and asks the caller now and then whether to go on.

use super::EngineNodes;

/// Nodes between two calls of the caller's watch: about a hundred microseconds.
const POLL_INTERVAL: u64 = 4096;
/// The watch is also asked whenever the memory held passes the most that it was told by this much.
const MEMORY_STEP: usize = 256 << 10;

/// Says whether a run is to go on. It may block for long, which pauses the run.
pub(crate) trait Watch {
    /// `memory_held` is in bytes, and includes what is about to be allocated.
    fn keep_going(&mut self, memory_held: usize) -> bool;
}

impl<F: FnMut() -> bool> Watch for F {
    fn keep_going(&mut self, _: usize) -> bool {
        self()
    }
}

/// Why an engine returned without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// The whole case is to stop.
    Stopped,
    /// The engine's turn is over.
    TurnOver,
    /// The engine would pass the memory limit.
    OutOfMemory,
}

pub(super) type Run<T> = Result<T, Halt>;

pub(super) struct Budget<'a> {
    spent: u64,
    /// The least of the three marks below, so that `spend` compares once.
    next_mark: u64,
    next_poll: u64,
    turn_ends: u64,
    limit: u64,
    memory: usize,
    spare_memory: usize,
    /// The part of the spare memory that a certificate takes. No scope gives it back.
    set_aside: usize,
    most_told: usize,
    engines: EngineNodes,
    credited_up_to: u64,
    watch: &'a mut dyn Watch,
}

impl<'a> Budget<'a> {
    pub(super) fn new(limit: u64, memory: usize, watch: &'a mut dyn Watch) -> Self {
        Self {
            spent: 0,
            next_mark: limit.min(POLL_INTERVAL),
            next_poll: POLL_INTERVAL,
            turn_ends: u64::MAX,
            limit,
            memory,
            spare_memory: memory,
            set_aside: 0,
            most_told: 0,
            engines: EngineNodes::default(),
            credited_up_to: 0,
            watch,
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    /// Puts the nodes from mark `since` on down to `engine`, less those of engines that it ran.
    #[inline]
    pub(super) fn credit(&mut self, engine: &'static str, since: u64) {
        self.engines.add(engine, self.spent - since.max(self.credited_up_to));
        self.credited_up_to = self.spent;
    }

    /// The nodes of each engine. Those of none went on the first, cheap steps.
    #[inline]
    pub(super) fn take_engine_nodes(&mut self) -> EngineNodes {
        let credited: u64 = self.engines.iter().map(|(_, nodes)| nodes).sum();
        self.engines.add("setup", self.spent - credited);
        std::mem::take(&mut self.engines)
    }

    /// Charges work, best before it is done.
    #[inline]
    pub(super) fn spend(&mut self, nodes: usize) -> Run<()> {
        self.spent += nodes as u64;
        if self.spent > self.next_mark { self.pass_mark() } else { Ok(()) }
    }

    /// Charges for item `index` of a scan that takes a few nanoseconds an item.
    #[inline]
    pub(super) fn spend_on_scan(&mut self, index: usize) -> Run<()> {
        if index.is_multiple_of(64) { self.spend(8) } else { Ok(()) }
    }

    /// A table of `length` copies of `value`, held until the enclosing [`Budget::scope`] ends.
    pub(super) fn table<T: Clone>(&mut self, length: usize, value: T) -> Run<Vec<T>> {
        let mut table = self.list(length)?;
        // In parts, since first touching the pages of a large table takes milliseconds.
        while table.len() < length {
            let part = (length - table.len()).min(1 << 14);
            self.spend(1 + part * size_of::<T>() / 128)?;
            table.resize(table.len() + part, value.clone());
        }
        Ok(table)
    }

    /// An empty list with room for `most` items, held as a [`Budget::table`] is.
    pub(super) fn list<T>(&mut self, most: usize) -> Run<Vec<T>> {
        self.hold(most * size_of::<T>())?;
        Ok(Vec::with_capacity(most))
    }

    /// Gives `engine` up to `nodes` of work. `None` if it needed more.
    pub(super) fn turn<T>(
        &mut self,
        nodes: u64,
        engine: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<Option<T>> {
        let outer = self.turn_ends;
        self.end_turn_at(outer.min(self.spent.saturating_add(nodes)));
        let result = engine(self);
        self.end_turn_at(outer);
        match result {
            Err(Halt::TurnOver) if self.spent <= outer => Ok(None),
            result => result.map(Some),
        }
    }

    /// Claims memory, before it is allocated, until the enclosing [`Budget::scope`] ends.
    pub(super) fn hold(&mut self, bytes: usize) -> Run<()> {
        if bytes > self.spare_memory.saturating_sub(self.set_aside) {
            return Err(Halt::OutOfMemory);
        }
        self.spare_memory -= bytes;
        if self.held().saturating_sub(self.most_told) >= MEMORY_STEP { self.ask() } else { Ok(()) }
    }

    /// Claims memory for a certificate, if it is spare and at least half is left to the engines.
    pub(super) fn set_aside(&mut self, bytes: usize) -> bool {
        let fits = self.set_aside + bytes <= self.spare_memory.min(self.memory / 2);
        self.set_aside += if fits { bytes } else { 0 };
        fits
    }

    /// Gives back memory claimed by [`Budget::set_aside`].
    pub(super) fn put_back(&mut self, bytes: usize) {
        self.set_aside -= bytes;
    }

    /// Charges for the work of another part of the crate between two of its polls, and tells the
    /// watch of the `bytes` that it holds.
    pub(super) fn lend(&mut self, bytes: usize) -> Run<()> {
        self.scope(|budget| {
            budget.spare_memory = budget.spare_memory.saturating_sub(bytes);
            budget.spend(POLL_INTERVAL as usize + 1)
        })
    }

    /// Gives back memory claimed by [`Budget::hold`].
    pub(super) fn release(&mut self, bytes: usize) {
        self.spare_memory += bytes;
    }

    pub(super) fn spare_memory(&self) -> usize {
        self.spare_memory
    }

    /// Runs `work`, which frees all that it claims, however it ends.
    pub(super) fn scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let spare = self.spare_memory;
        let result = work(self);
        self.spare_memory = spare;
        result
    }

    fn held(&self) -> usize {
        self.memory.saturating_sub(self.spare_memory) + self.set_aside
    }

    #[cold]
    fn ask(&mut self) -> Run<()> {
        self.most_told = self.most_told.max(self.held());
        if self.watch.keep_going(self.held()) { Ok(()) } else { Err(Halt::Stopped) }
    }

    fn end_turn_at(&mut self, mark: u64) {
        self.turn_ends = mark;
        self.next_mark = self.next_poll.min(self.turn_ends).min(self.limit);
    }

    #[cold]
    fn pass_mark(&mut self) -> Run<()> {
        if self.spent > self.limit {
            return Err(Halt::Stopped);
        }
        if self.spent > self.next_poll {
            self.ask()?;
            self.next_poll = self.spent + POLL_INTERVAL;
            self.end_turn_at(self.turn_ends);
        }
        if self.spent > self.turn_ends { Err(Halt::TurnOver) } else { Ok(()) }
    }
}
