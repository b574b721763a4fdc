//! A stream of questions about mazes: read, admit, run, respond.

use std::pin::pin;

use futures_util::{StreamExt, stream};
use tokio::select;
use tonic::Status;

use super::asked::{Asked, Question};
use super::call::Call;
use super::context::CallContext;
use super::pipeline::{Offer, Pipeline};
use super::requests::{Requests, reserve};
use crate::config::CallLimits;
use crate::pool::{Need, Quota, Work};

/// Answers each request when its turn comes. A caller that stops reading stops being read. When
/// the requests end in a status, those before it are still answered.
pub(super) async fn answer_each<Q: Question>(call: &mut Call) -> Result<(), Status> {
    let Call { context, requests, responses, account } = call;
    responses.send_headers()?;
    let most_in_line = context.daemon.startup.queue;
    let mut pipeline = Pipeline::<Box<Asked<Q>>>::new(context);
    // As a stream, so that a request which is half read or waits for room is not lost by `select!`.
    let mut intake = Intake { context, unordered: context.quota(), requests, read: 0 };
    let offers =
        stream::unfold(&mut intake, |intake| async { Some((intake.next().await, intake)) });
    let (mut offers, mut ending) = (pin!(offers), None);
    loop {
        while !responses.is_full()
            && let Some(mut finished) = pipeline.pop()
        {
            let reservation = finished.work.reservation.take();
            responses.push(Asked::answer(&mut finished, &mut account.tally), reservation);
        }
        let may_read =
            ending.is_none() && !responses.is_full() && pipeline.in_line() <= most_in_line;
        select! {
            biased;
            Some(offer) = offers.next(), if may_read => match offer {
                Ok(Some(offer)) => {
                    let is_ordered = !offer.work.envelope.unordered;
                    pipeline.push(offer, is_ordered, account);
                    if account.take_turns().await {
                        pipeline.collect_ready();
                    }
                }
                end => ending = Some(end.map(drop)),
            },
            flushed = async { account.settle(); responses.flush().await }, if !responses.is_empty() => flushed?,
            () = pipeline.collect(), if pipeline.has_work_in_pool() => {}
            else => return ending.expect("there is nothing left to read"),
        }
    }
}

struct Intake<'a> {
    context: &'a CallContext,
    /// Its ordered questions count against this one's quota.
    requests: &'a mut Requests,
    unordered: Quota,
    read: u64,
}

impl Intake<'_> {
    /// The next request, once there is room for it.
    async fn next<Q: Question>(&mut self) -> Result<Option<Offer<Box<Asked<Q>>>>, Status> {
        let Some(request) = self.requests.next(estimate).await? else { return Ok(None) };
        let limits = self.requests.limits();
        let mut offer = Asked::<Q>::read(self.context, limits, self.read, request.bytes).await?;
        offer.charged += request.usage;
        self.read += 1;

        let is_unordered = offer.work.envelope.unordered;
        let quota = if is_unordered { &self.unordered } else { self.requests.quota() };
        // An answer that can leave at once needs no room.
        if offer.output.is_none() || !(is_unordered || quota.is_empty()) {
            let need = Need { bytes: offer.work.bytes(), cases: offer.output.is_none().into() };
            offer.work.reservation = Some(reserve(request.reservation, quota, need).await);
        }
        Ok(Some(offer))
    }
}

/// The message, and then the maze and the walk, which together are less than twice as long.
fn estimate(length: usize, _: &CallLimits) -> Need {
    Need { bytes: 2 * length, cases: 1 }
}
