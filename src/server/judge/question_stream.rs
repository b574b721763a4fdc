//! A stream of questions about mazes: read, admit, run, respond.

use std::pin::pin;

use tokio::select;
use tonic::Status;

use super::account::CallAccount;
use super::asked::{Asked, Question};
use super::call::Call;
use super::context::{CallContext, TINY};
use super::pipeline::Pipeline;
use super::requests::{Requests, reserve};
use crate::config::CallLimits;
use crate::pool::{Finished, Need, Work};
use crate::server::transport::MessageWriter;

/// Answers each request when its turn comes. When the requests end in a status, those before it
/// are still answered.
pub(super) async fn answer_each<Q: Question>(call: &mut Call) -> Result<(), Status> {
    let Call { context, requests, responses, account } = call;
    responses.send_headers()?;
    let (pipeline, most_in_line) = (Pipeline::new(context), context.daemon.startup.queue);
    let mut answers = Answers::<Q> { pipeline, most_in_line, responses, account };
    let ending = admit_each(context, requests, &mut answers).await;
    while answers.advance().await? {}
    ending
}

/// A contest case that is at hand passes through without an await, which would cost more than
/// solving it.
async fn admit_each<Q: Question>(
    context: &CallContext,
    requests: &mut Requests,
    answers: &mut Answers<'_, Q>,
) -> Result<(), Status> {
    // Ordered questions count against the quota that the requests are read under.
    let unordered = context.quota();
    for index in 0.. {
        let at_hand = if answers.has_room() { requests.next_at_hand()? } else { None };
        let (message, held, usage) = match at_hand {
            Some(message) => (message, None, None),
            None => match answers.meanwhile(requests.next(estimate)).await?? {
                Some(request) => (request.bytes, request.reservation, Some(request.usage)),
                None => break,
            },
        };
        let limits = requests.limits();
        let mut offer = match message.len() {
            ..=TINY => Asked::try_here(context, limits, index, &message),
            _ => answers.meanwhile(Asked::read_in_pool(context, limits, index, message)).await??,
        };
        usage.into_iter().for_each(|usage| offer.charged += usage);

        let is_ordered = !offer.work.envelope.unordered;
        if let Some(result) = offer.output
            && (!is_ordered || answers.pipeline.in_line() == 0)
        {
            // An answer that can leave at once needs no room.
            let usage = offer.settle(answers.account);
            answers.respond(Finished { tag: index, work: offer.work, output: result, usage });
        } else {
            let need = Need { bytes: offer.work.bytes(), cases: offer.output.is_none().into() };
            let quota = if is_ordered { requests.quota() } else { &unordered };
            offer.work.reservation = Some(answers.meanwhile(reserve(held, quota, need)).await?);
            answers.pipeline.push(offer, is_ordered, answers.account);
        }
        if answers.account.is_turn_over() {
            answers.account.take_turns().await;
            answers.pipeline.collect_ready();
            answers.respond_to_ready();
        }
    }
    Ok(())
}

/// The message, and then the maze and the walk, which together are less than twice as long.
fn estimate(length: usize, _: &CallLimits) -> Need {
    Need { bytes: 2 * length, cases: 1 }
}

/// A stream's way out.
struct Answers<'a, Q: Question> {
    pipeline: Pipeline<Box<Asked<Q>>>,
    most_in_line: usize,
    responses: &'a mut MessageWriter,
    account: &'a mut CallAccount,
}

impl<Q: Question> Answers<'_, Q> {
    /// A caller that stops reading stops being read.
    fn has_room(&self) -> bool {
        !self.responses.is_full() && self.pipeline.in_line() <= self.most_in_line
    }

    /// Goes on answering while it waits for `step`, which goes on only while there is room.
    async fn meanwhile<T>(&mut self, step: impl Future<Output = T>) -> Result<T, Status> {
        let mut step = pin!(step);
        loop {
            select! {
                biased;
                done = &mut step, if self.has_room() => return Ok(done),
                has_more = self.advance() => if !has_more? {
                    return Ok(step.await);
                },
            }
        }
    }

    /// Sends what is ready, or else waits for the pool. False if there is nothing to wait for.
    /// Dropping the future loses nothing.
    async fn advance(&mut self) -> Result<bool, Status> {
        self.respond_to_ready();
        self.account.settle();
        let (has_responses, has_work) =
            (!self.responses.is_empty(), self.pipeline.has_work_in_pool());
        select! {
            biased;
            flushed = self.responses.flush(), if has_responses => flushed.map(|()| true),
            () = self.pipeline.collect(), if has_work => Ok(true),
            else => Ok(false),
        }
    }

    fn respond_to_ready(&mut self) {
        while !self.responses.is_full()
            && let Some(finished) = self.pipeline.pop()
        {
            self.respond(finished);
        }
    }

    fn respond(&mut self, mut finished: Finished<Box<Asked<Q>>>) {
        let reservation = finished.work.reservation.take();
        self.responses.push(Asked::answer(&mut finished, &mut self.account.tally), reservation);
    }
}
