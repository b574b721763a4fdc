//! Deals cases out to the lanes, deals again those of a lane that breaks, and puts the answers in
//! order. A case is on one lane at a time, so it is answered once.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::stream::{BoxStream, SelectAll};
use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

use super::error::Failure;
use super::lane::{Event, Lane};
use super::{ClientError, Entry, Options, Target, wire};
use crate::pool::Solved;
use crate::rpc::proto::SolveResponse;

/// How many cases may be read and not yet delivered, and what their mazes may hold.
const WINDOW_CASES: usize = 12_000;
const WINDOW_BYTES: usize = 64 << 20;
const HANG_UP_TIME: Duration = Duration::from_secs(3);

/// Ends when `runs` has and all its cases are delivered, or when nobody takes answers any more.
pub(super) async fn run(
    target: Target,
    options: Options,
    mut runs: mpsc::Receiver<Vec<Entry>>,
    deliver: mpsc::Sender<Vec<Solved>>,
) -> Result<(), ClientError> {
    let mut dispatcher = Dispatcher::new(target, options);
    let ending = dispatcher.serve(&mut runs, &deliver).await;
    // The answers that came before a failure are still good.
    let (answers, _) = dispatcher.take_ready();
    let _ = deliver.send(answers).await;
    if ending.is_ok() && dispatcher.window.is_empty() {
        dispatcher.hang_up().await;
    }
    ending
}

struct Slot {
    entry: Entry,
    /// A failure that resending cannot mend waits its turn too, behind the answers before it.
    response: Option<Result<SolveResponse, Failure>>,
}

impl Slot {
    /// Roughly, with its request and its response.
    fn bytes(&self) -> usize {
        let maze = self.entry.case.maze();
        maze.rows() * 32 + maze.cells() * 2
    }
}

struct Dispatcher {
    target: Target,
    options: Options,
    lanes: Vec<Lane>,
    events: SelectAll<BoxStream<'static, (usize, Event)>>,
    /// The cases from number `delivered` on.
    window: VecDeque<Slot>,
    window_bytes: usize,
    delivered: u64,
    /// Cases on no lane, in order.
    unsent: Vec<u64>,
    /// Whether any call has been taken.
    was_let_in: bool,
}

impl Dispatcher {
    fn new(target: Target, options: Options) -> Self {
        Self {
            target,
            options,
            lanes: (0..options.streams.get()).map(|_| Lane::default()).collect(),
            events: SelectAll::new(),
            window: VecDeque::new(),
            window_bytes: 0,
            delivered: 0,
            unsent: Vec::new(),
            was_let_in: false,
        }
    }

    async fn serve(
        &mut self,
        runs: &mut mpsc::Receiver<Vec<Entry>>,
        deliver: &mpsc::Sender<Vec<Solved>>,
    ) -> Result<(), ClientError> {
        let mut more_input = true;
        while more_input || !self.window.is_empty() {
            self.deal();
            let is_ready = self.window.front().is_some_and(|slot| slot.response.is_some());
            let has_room = self.window.len() < WINDOW_CASES && self.window_bytes < WINDOW_BYTES;
            let rested = self.lanes.iter().filter_map(|lane| lane.resting_until).min();
            // Responses are read even when they cannot be delivered: the window bounds them.
            tokio::select! {
                Some(event) = self.events.next() => {
                    self.note(event)?;
                    while let Some(Some(event)) = self.events.next().now_or_never() {
                        self.note(event)?;
                    }
                }
                room = deliver.reserve(), if is_ready => {
                    let Ok(room) = room else { break };
                    let (answers, ending) = self.take_ready();
                    room.send(answers);
                    ending?;
                }
                run = runs.recv(), if more_input && has_room => match run {
                    Some(run) => self.admit(run),
                    None => more_input = false,
                },
                () = sleep_until(rested.unwrap_or_else(Instant::now)), if rested.is_some() => {
                    for lane in &mut self.lanes {
                        lane.resting_until.take_if(|until| Some(*until) <= rested);
                    }
                }
            }
        }
        Ok(())
    }

    /// Closes the sending sides and lets the daemons end the calls, so that they log no cancel.
    async fn hang_up(mut self) {
        self.lanes.clear();
        let _ = timeout(HANG_UP_TIME, self.events.count()).await;
    }

    fn admit(&mut self, run: Vec<Entry>) {
        for entry in run {
            let slot = Slot { entry, response: None };
            self.unsent.push(self.delivered + self.window.len() as u64);
            self.window_bytes += slot.bytes();
            self.window.push_back(slot);
        }
    }

    /// Gives each unsent case to the least loaded lane, so that a faster daemon gets more.
    fn deal(&mut self) {
        if self.lanes.iter().all(|lane| lane.resting_until.is_some()) {
            return;
        }
        for case in self.unsent.drain(..) {
            let awake = self.lanes.iter_mut().enumerate().filter(|it| it.1.resting_until.is_none());
            let (number, lane) = awake.min_by_key(|it| it.1.load()).expect("one is awake");
            if let Some(events) = lane.open(&self.target, self.options.priority) {
                self.events.push(events.map(move |event| (number, event)).boxed());
            }
            let slot = &self.window[(case - self.delivered) as usize];
            lane.send(case, wire::request(&slot.entry.case, &self.options));
        }
    }

    fn note(&mut self, (number, event): (usize, Event)) -> Result<(), ClientError> {
        match event {
            Event::Opened => {
                self.was_let_in = true;
                self.lanes[number].opened();
            }
            Event::Answered(response) => {
                let case = self.lanes[number].answered(response.index);
                let case = case.ok_or_else(|| ClientError::Nonsense("it is out of turn".into()))?;
                self.window[(case - self.delivered) as usize].response = Some(Ok(response));
                self.lanes.iter_mut().for_each(|lane| lane.wasted = Duration::ZERO);
            }
            Event::Broke(failure) => self.recover(number, failure)?,
        }
        Ok(())
    }

    fn recover(&mut self, number: usize, failure: Failure) -> Result<(), ClientError> {
        let Options { retry_for, .. } = self.options;
        let wasted = self.lanes[number].wasted;
        let unanswered = self.lanes[number].broke();
        let Some(first) = unanswered.iter().min() else { return Ok(()) };
        if !failure.may_pass() {
            self.window[(first - self.delivered) as usize].response = Some(Err(failure));
            return Ok(());
        }
        if wasted >= retry_for && !self.lanes.iter().any(Lane::is_working) {
            return Err(if failure.is_hang_up() && !self.was_let_in {
                ClientError::ShutOut(failure)
            } else {
                ClientError::GaveUp { after: retry_for, last: failure }
            });
        }
        self.unsent.extend(unanswered);
        self.unsent.sort_unstable();
        Ok(())
    }

    /// The answers whose turn has come, up to any that is an error; none follow that one.
    fn take_ready(&mut self) -> (Vec<Solved>, Result<(), ClientError>) {
        let mut answers = Vec::new();
        while let Some(response) = self.window.front_mut().and_then(|slot| slot.response.take())
            && let Some(slot) = self.window.pop_front()
        {
            self.window_bytes -= slot.bytes();
            let answer = |it| wire::answer(self.delivered, slot.entry, it, &self.options);
            match response.map_err(ClientError::from).and_then(answer) {
                Ok(answer) => answers.push(answer),
                Err(error) => {
                    self.window.clear();
                    return (answers, Err(error));
                }
            }
            self.delivered += 1;
        }
        (answers, Ok(()))
    }
}
