//! One request about one maze, from its bytes to its response.

use std::mem::take;
use std::time::Instant;

use bytes::Bytes;
use prost::Message;
use tonic::Status;

use super::context::{CallContext, read_on};
use super::pipeline::Offer;
use super::wire::{Envelope, Invalid, KeepGoing};
use crate::config::CallLimits;
use crate::pool::{Extent, Finished, Interrupted, Need, Reservation, Summary, Work, Worker};
use crate::rpc::proto;
use crate::server::observe::{CaseResult, Tally};
use crate::usage::Usage;

/// Work that a request can ask for, with the response that it leads to.
pub(super) trait Question: Work + Sized {
    type Response: Message + Default + 'static;

    fn read(
        message: &[u8],
        limits: &CallLimits,
        keep_going: KeepGoing,
    ) -> (Envelope, Result<Self, Invalid>);

    /// `has_room` is asked for any part that the work's size does not bound.
    fn respond(
        &self,
        output: Self::Output,
        envelope: &Envelope,
        has_room: impl FnOnce(usize) -> bool,
    ) -> (CaseResult, Self::Response);

    /// One that says only how the work ended, and any `error`.
    fn bare_response(result: CaseResult, error: String) -> Self::Response;

    fn sign(response: &mut Self::Response, id: String, index: u64, usage: proto::Usage);
}

/// A question, and in the end its response. A worker builds that too, since a long walk or a
/// certificate takes a while to write out. It travels in a box, which is cheaper to move.
pub(super) struct Asked<Q: Question> {
    index: u64,
    pub(super) envelope: Envelope,
    question: Result<Q, Invalid>,
    response: Q::Response,
    /// `None` if it is answered at once.
    pub(super) reservation: Option<Reservation>,
}

impl<Q: Question> Asked<Q> {
    fn new(index: u64, (envelope, question): (Envelope, Result<Q, Invalid>)) -> Box<Self> {
        Box::new(Self {
            index,
            envelope,
            question,
            response: Default::default(),
            reservation: None,
        })
    }

    /// Reads a tiny request, and gives it a first try.
    pub(super) fn try_here(
        context: &CallContext,
        limits: &CallLimits,
        index: u64,
        message: &[u8],
    ) -> Offer<Box<Self>> {
        let started = Instant::now();
        let mut work = Self::new(index, Q::read(message, limits, &mut || true));
        let (output, first_try) = context.daemon.pool.first_try(&mut work, started);
        Offer { work, output, charged: Usage::default(), first_try }
    }

    pub(super) async fn read_in_pool(
        context: &CallContext,
        limits: &CallLimits,
        index: u64,
        message: Bytes,
    ) -> Result<Offer<Box<Self>>, Status> {
        let (length, limits) = (message.len(), *limits);
        let read =
            move |worker: &mut Worker| read_on(worker, |go_on| Q::read(&message, &limits, go_on));
        let (read, charged) = context.run(("read", length), read).await?;
        Ok(Offer {
            work: Self::new(index, read),
            output: None,
            charged,
            first_try: Usage::default(),
        })
    }

    /// Counts work that has ended, and completes its response.
    pub(super) fn answer<'a>(
        finished: &'a mut Finished<Box<Self>>,
        tally: &mut Tally,
    ) -> &'a mut Q::Response {
        let Self { index, envelope, response, .. } = &mut *finished.work;
        let result = finished.output.unwrap_or_else(|fault| {
            *response = Q::bare_response(CaseResult::InternalError, fault.to_string());
            CaseResult::InternalError
        });
        tally.count_case(result, finished.usage);
        Q::sign(response, take(&mut envelope.id), *index, finished.usage.into());
        response
    }
}

impl<Q: Question> Work for Box<Asked<Q>> {
    type Output = CaseResult;

    fn run(&mut self, worker: &mut Worker) -> Result<CaseResult, Interrupted> {
        let Asked { envelope, question, response, reservation, .. } = &mut **self;
        // Taken out, so that a panic frees its place in the caller's queue.
        let mut held = reservation.take();
        let result;
        (result, *response) = match question {
            Ok(question) => {
                let output = question.run(worker).inspect_err(|_| *reservation = held.take())?;
                let has_room = |bytes| held.as_mut().is_none_or(|held| held.try_grow(bytes));
                question.respond(output, envelope, has_room)
            }
            Err(cause) => {
                let invalid = CaseResult::InvalidCase;
                (invalid, Q::bare_response(invalid, cause.to_string()))
            }
        };
        // An answer that waits for its turn leaves its place in the caller's queue to other cases.
        if let Some(held) = &mut held {
            held.resize(Need { bytes: held.bytes().max(response.encoded_len()), cases: 0 });
        }
        *reservation = held;
        Ok(result)
    }

    fn bytes(&self) -> usize {
        let work = self.question.as_ref().map_or(0, Q::bytes);
        // A letter a cell is less than twice what the work counts for each.
        let path = if self.envelope.want_path { 2 * work } else { 0 };
        size_of::<(Finished<Self>, Asked<Q>)>() + self.envelope.id.len() + work + path
    }

    fn summary(&self) -> Summary {
        self.question
            .as_ref()
            .map_or(Summary { kind: "refuse", size: Extent::Bytes(0) }, Q::summary)
    }
}
