//! The two ends that the caller's threads hold.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::dispatch;
use super::exchange::Exchange;
use crate::client::ClientError;
use crate::client::handle::Client;

pub(in crate::client) fn open<E: Exchange>(
    client: &Client,
    exchange: E,
) -> (RequestSender<E::Question>, ReplyReceiver<E::Reply>) {
    let (sender, questions) = mpsc::channel(1);
    let (deliver, delivered) = mpsc::channel(2);
    let dispatcher = dispatch::run(Arc::clone(&client.daemons), exchange, questions, deliver);
    let dispatcher = Some(client.runtime.spawn(dispatcher));
    let ready = VecDeque::new();
    (RequestSender(sender), ReplyReceiver { ready, delivered, dispatcher, client: client.clone() })
}

/// Where cases or mazes go in. Dropping it says that no more will.
#[derive(Debug)]
pub struct RequestSender<Q>(mpsc::Sender<Vec<(u64, Q)>>);

impl<Q> RequestSender<Q> {
    /// Sends each with a tag of the caller's choice, which its reply carries back. False if the
    /// stream has ended.
    ///
    /// It waits while too many replies are outstanding, so take them on another thread.
    #[must_use]
    pub fn send(&self, tagged: impl IntoIterator<Item = (u64, Q)>) -> bool {
        let mut tagged = tagged.into_iter().peekable();
        while tagged.peek().is_some() {
            if self.0.blocking_send(tagged.by_ref().take(dispatch::MAX_RUN).collect()).is_err() {
                return false;
            }
        }
        !self.0.is_closed()
    }
}

/// Where replies come out, in the order of their requests. Nothing follows an error. Dropping it
/// cancels the rest.
#[derive(Debug)]
pub struct ReplyReceiver<R> {
    ready: VecDeque<R>,
    delivered: mpsc::Receiver<Vec<R>>,
    dispatcher: Option<JoinHandle<Result<(), ClientError>>>,
    client: Client,
}

impl<R> ReplyReceiver<R> {
    /// Appends the replies that are ready to `into`, waiting up to `patience` for there to be any.
    /// False once all have been taken.
    pub fn receive(&mut self, into: &mut Vec<R>, patience: Duration) -> Result<bool, ClientError> {
        let is_open = self.fill(patience)?;
        into.extend(self.ready.drain(..));
        Ok(is_open)
    }

    fn fill(&mut self, patience: Duration) -> Result<bool, ClientError> {
        if !self.ready.is_empty() {
            return Ok(true);
        }
        self.client.runtime.block_on(async {
            match timeout(patience, self.delivered.recv()).await {
                Ok(Some(replies)) => self.ready = replies.into(),
                Ok(None) => {
                    if let Some(dispatcher) = self.dispatcher.take() {
                        dispatcher.await.expect("the dispatcher does not panic")?;
                    }
                    return Ok(false);
                }
                Err(_) => {}
            }
            Ok(true)
        })
    }
}

impl<R> Iterator for ReplyReceiver<R> {
    type Item = Result<R, ClientError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.fill(Duration::MAX) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl<R> Drop for ReplyReceiver<R> {
    fn drop(&mut self) {
        self.dispatcher.iter().for_each(JoinHandle::abort);
    }
}
