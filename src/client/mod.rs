//! Streams cases to daemons, resends the unanswered, and gives the answers back in order.

mod dispatch;
mod error;
mod lane;
mod probe;
mod target;
mod wire;

use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc;

pub(crate) use error::ClientError;
pub(crate) use probe::probe;
pub(crate) use target::{Access, Target};

use crate::maze::Case;
use crate::pool::{Priority, Solved};

/// How to send a file's cases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Each has a connection of its own, so that a balancer of connections can share them out too.
    pub(crate) streams: NonZeroUsize,
    pub(crate) priority: Priority,
    /// `None` leaves it to the daemon.
    pub(crate) time_limit: Option<Duration>,
    /// If not, a YES comes with an empty walk.
    pub(crate) want_walks: bool,
    /// How long to go on retrying while no answer comes.
    pub(crate) retry_for: Duration,
}

/// A case, and the line of its file to name if a daemon refuses it.
pub(crate) struct Entry {
    pub(crate) line: u64,
    pub(crate) case: Case,
}

/// Starts a client for plain threads: one feeds it cases, and one takes the answers.
pub(crate) fn open(target: Target, options: Options) -> io::Result<(Feed, Answers)> {
    // A thread of its own keeps the connections alive while the taker is stuck writing.
    let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (feed, runs) = mpsc::channel(1);
    let (deliver, answers) = mpsc::channel(2);
    let dispatcher = runtime.spawn(dispatch::run(target, options, runs, deliver));
    Ok((Feed(feed), Answers { answers, dispatcher, runtime }))
}

/// Where cases go in. Dropping it says that no more will.
pub(crate) struct Feed(mpsc::Sender<Vec<Entry>>);

impl Feed {
    /// Waits while too many cases are unanswered. False if the client has stopped.
    #[must_use]
    pub(crate) fn submit(&self, run: Vec<Entry>) -> bool {
        self.0.blocking_send(run).is_ok()
    }
}

/// Where answers come out, tagged from 0. Dropping it cancels the rest.
pub(crate) struct Answers {
    answers: mpsc::Receiver<Vec<Solved>>,
    dispatcher: tokio::task::JoinHandle<Result<(), ClientError>>,
    runtime: Runtime,
}

impl Answers {
    /// Appends the next answers to `into`, waiting up to `patience` for there to be any. After
    /// false, which means that all have been taken, or an error, it must not be called again.
    pub(crate) fn take(
        &mut self,
        into: &mut Vec<Solved>,
        patience: Duration,
    ) -> Result<bool, ClientError> {
        self.runtime.block_on(async {
            match tokio::time::timeout(patience, self.answers.recv()).await {
                Ok(Some(answers)) => into.extend(answers),
                Ok(None) => {
                    let ending = (&mut self.dispatcher).await;
                    return ending.expect("the dispatcher does not panic").map(|()| false);
                }
                Err(_) => {}
            }
            Ok(true)
        })
    }
}
