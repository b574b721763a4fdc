//! One request about one maze, from its bytes to its response.

use std::time::Instant;

use bytes::Bytes;
use prost::Message;
use tonic::Status;

use super::context::{CallContext, TINY, read_on};
use super::pipeline::Offer;
use super::wire::{Envelope, Invalid, KeepGoing};
use crate::config::CallLimits;
use crate::pool::{Extent, Finished, Interrupted, Need, Reservation, Summary, Work, Worker};
use crate::rpc::proto;
use crate::server::observe::{CaseResult, Tally};
use crate::usage::Usage;

/// Work that a request can ask for, with the response that it leads to.
pub(super) trait Question: Work + Sized {
    type Response: Message + 'static;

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

/// A question, and what its response needs. A worker builds the response too, since a long walk or
/// a certificate takes a while to write out.
pub(super) struct Asked<Q> {
    index: u64,
    pub(super) envelope: Envelope,
    question: Result<Q, Invalid>,
    /// `None` if it is answered at once.
    pub(super) reservation: Option<Reservation>,
}

impl<Q: Question> Asked<Q> {
    /// Reads a tiny request and gives it a first try. A larger one is read in the pool.
    pub(super) async fn read(
        context: &CallContext,
        limits: &CallLimits,
        index: u64,
        message: Bytes,
    ) -> Result<Offer<Self>, Status> {
        let new = |(envelope, question)| Self { index, envelope, question, reservation: None };
        if message.len() <= TINY {
            let started = Instant::now();
            let mut work = new(Q::read(&message, limits, &mut || true));
            let (output, first_try) = context.daemon.pool.first_try(&mut work, started);
            return Ok(Offer { work, output, charged: Usage::default(), first_try });
        }
        let (length, limits) = (message.len(), *limits);
        let read =
            move |worker: &mut Worker| read_on(worker, |go_on| Q::read(&message, &limits, go_on));
        let (read, charged) = Box::pin(context.run(("read", length), read)).await?;
        Ok(Offer { work: new(read), output: None, charged, first_try: Usage::default() })
    }

    /// The response to work that has ended, and the memory that it holds.
    pub(super) fn answer(
        finished: Finished<Self>,
        tally: &mut Tally,
    ) -> (Q::Response, Option<Reservation>) {
        let Finished { work: Self { index, envelope, reservation, .. }, output, usage, .. } =
            finished;
        let (result, mut response) = output.unwrap_or_else(|fault| {
            (
                CaseResult::InternalError,
                Q::bare_response(CaseResult::InternalError, fault.to_string()),
            )
        });
        tally.count_case(result, usage);
        Q::sign(&mut response, envelope.id, index, usage.into());
        (response, reservation)
    }

    fn respond(&mut self, worker: &mut Worker) -> Result<(CaseResult, Q::Response), Interrupted> {
        let question = match &mut self.question {
            Ok(question) => question,
            Err(cause) => {
                let invalid = CaseResult::InvalidCase;
                return Ok((invalid, Q::bare_response(invalid, cause.to_string())));
            }
        };
        // Taken out, so that a panic frees its place in the caller's queue.
        let mut held = self.reservation.take();
        let output = question.run(worker).map(|output| {
            let has_room = |bytes| held.as_mut().is_none_or(|held| held.try_grow(bytes));
            question.respond(output, &self.envelope, has_room)
        });
        self.reservation = held;
        output
    }
}

impl<Q: Question> Work for Asked<Q> {
    type Output = (CaseResult, Q::Response);

    fn run(&mut self, worker: &mut Worker) -> Result<Self::Output, Interrupted> {
        let output = self.respond(worker)?;
        // An answer that waits for its turn leaves its place in the caller's queue to other cases.
        if let Some(held) = &mut self.reservation {
            held.resize(Need { bytes: held.bytes().max(output.1.encoded_len()), cases: 0 });
        }
        Ok(output)
    }

    fn bytes(&self) -> usize {
        let work = self.question.as_ref().map_or(0, Q::bytes);
        // A letter a cell is less than twice what the work counts for each.
        let path = if self.envelope.want_path { 2 * work } else { 0 };
        size_of::<Finished<Self>>() + self.envelope.id.len() + work + path
    }

    fn summary(&self) -> Summary {
        self.question
            .as_ref()
            .map_or(Summary { kind: "refuse", size: Extent::Bytes(0) }, Q::summary)
    }
}
