//! One `Solve` stream after another: what is unanswered on this one, and when to try the next.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::stream::{self, BoxStream, StreamExt};
use tokio::sync::mpsc;
use tokio::time::Instant;
use tonic::Status;
use tonic::metadata::AsciiMetadataValue;

use super::Target;
use super::error::Failure;
use crate::maze::Maze;
use crate::pool::Priority;
use crate::rpc::PRIORITY_KEY;
use crate::rpc::proto::judge_client::JudgeClient;
use crate::rpc::proto::{SolveRequest, SolveResponse};

const FIRST_REST: Duration = Duration::from_millis(50);
const LONGEST_REST: Duration = Duration::from_secs(2);
/// A walk through the largest maze, and room for the other fields.
const MOST_RESPONSE_BYTES: usize = Maze::MOST_CELLS + (1 << 16);

/// News of a stream. `Broke` is its last.
pub(super) enum Event {
    /// A daemon has taken the call.
    Opened,
    Answered(SolveResponse),
    Broke(Failure),
}

/// The sending side of a stream.
struct Link {
    requests: mpsc::UnboundedSender<SolveRequest>,
    /// `None` once a daemon has taken the call.
    dialled_at: Option<Instant>,
    answered: u64,
}

#[derive(Default)]
pub(super) struct Lane {
    link: Option<Link>,
    /// The cases sent and not answered, in the order that their answers will come.
    unanswered: VecDeque<u64>,
    /// Streams in a row that broke without an answer.
    failures: u32,
    pub(super) resting_until: Option<Instant>,
    /// Time spent resting and dialling in vain since any lane had an answer.
    pub(super) wasted: Duration,
}

impl Lane {
    pub(super) fn load(&self) -> usize {
        self.unanswered.len()
    }

    /// Whether a daemon has cases of this lane's in hand.
    pub(super) fn is_working(&self) -> bool {
        self.load() > 0 && self.link.as_ref().is_some_and(|link| link.dialled_at.is_none())
    }

    /// Opens a stream unless one is open. It makes progress only while its events are read.
    pub(super) fn open(
        &mut self,
        target: &Target,
        priority: Priority,
    ) -> Option<BoxStream<'static, Event>> {
        if self.link.is_some() {
            return None;
        }
        let (requests, mut queued) = mpsc::unbounded_channel();
        self.link = Some(Link { requests, dialled_at: Some(Instant::now()), answered: 0 });
        let mut request = target.request(stream::poll_fn(move |task| queued.poll_recv(task)));
        if priority == Priority::Batch {
            request.metadata_mut().insert(PRIORITY_KEY, AsciiMetadataValue::from_static("batch"));
        }
        let mut client =
            JudgeClient::new(target.channel()).max_decoding_message_size(MOST_RESPONSE_BYTES);
        let call = async move {
            match client.solve(request).await {
                Ok(responses) => stream::iter([Event::Opened])
                    .chain(stream::unfold(Some(responses.into_inner()), next_event))
                    .boxed(),
                Err(status) => stream::iter([Event::Broke(status.into())]).boxed(),
            }
        };
        Some(stream::once(call).flatten().boxed())
    }

    pub(super) fn send(&mut self, case: u64, request: SolveRequest) {
        self.unanswered.push_back(case);
        if let Some(link) = &self.link {
            // If the stream has just broken, its last event will bring the case back.
            let _ = link.requests.send(request);
        }
    }

    pub(super) fn opened(&mut self) {
        if let Some(link) = &mut self.link {
            link.dialled_at = None;
        }
    }

    /// The case that the response with this index answers, if it is the one that was due.
    pub(super) fn answered(&mut self, index: u64) -> Option<u64> {
        let link = self.link.as_mut().filter(|link| link.answered == index)?;
        link.answered += 1;
        self.failures = 0;
        self.unanswered.pop_front()
    }

    /// Gives back the unanswered cases. If there are any, the lane rests before it takes more.
    pub(super) fn broke(&mut self) -> VecDeque<u64> {
        let dialled_at = self.link.take().and_then(|link| link.dialled_at);
        if self.load() > 0 {
            let most = FIRST_REST.saturating_mul(2u32.saturating_pow(self.failures));
            // Jitter keeps the clients of a restarted daemon from all coming back at once.
            let rest = most.min(LONGEST_REST).mul_f32(0.5 + fastrand::f32() / 2.0);
            self.failures += 1;
            self.resting_until = Some(Instant::now() + rest);
            self.wasted += rest + dialled_at.map_or(Duration::ZERO, |then| then.elapsed());
        }
        std::mem::take(&mut self.unanswered)
    }
}

type Responses = Option<tonic::Streaming<SolveResponse>>;

async fn next_event(responses: Responses) -> Option<(Event, Responses)> {
    let mut responses = responses?;
    let status = match responses.message().await {
        Ok(Some(response)) => return Some((Event::Answered(response), Some(responses))),
        Ok(None) => Status::unavailable("the daemon ended the stream"),
        Err(status) => status,
    };
    Some((Event::Broke(status.into()), None))
}
