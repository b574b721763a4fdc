//! `Grade`: solves a test once, as `Solve` would, and judges outputs by the answers.

use std::collections::VecDeque;
use std::io::Cursor;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use tonic::Streaming;

use super::call::{Call, Method, Next};
use super::pipeline::Pipeline;
use crate::contest::{AnswerKey, Comparison, TestFile};
use crate::maze::{Case, DoorRule};
use crate::pool::Usage;
use crate::rpc::proto::{GradeResponse, Outcome};
use crate::rpc::{Envelope, GradeMessage, Reply, SolveMessage, Task, Test};

pub(super) struct Grade {
    requests: Streaming<Bytes>,
    answered: u64,
    /// The answers to the stream's last test, or why there are none.
    key: Result<(AnswerKey, DoorRule), String>,
    /// A request that has arrived counts as admitted, so a drain lets it finish.
    solving: Option<Box<(GradeMessage, Solving)>>,
}

impl Method for Grade {
    const NAME: &str = "Grade";
    type Response = GradeResponse;

    fn new(_: &Call, requests: Streaming<Bytes>) -> Self {
        let key = Err("no test has been sent on this stream".to_owned());
        Self { requests, answered: 0, key, solving: None }
    }

    fn poll_response(&mut self, call: &mut Call, cx: &mut Context) -> Next<GradeResponse> {
        loop {
            if let Some((_, solving)) = self.solving.as_deref_mut() {
                self.key = ready!(solving.poll_key(call, cx));
            }
            if let Some((request, solving)) = self.solving.take().map(|boxed| *boxed) {
                return Poll::Ready(Some(Ok(self.respond(call, request, solving.usage))));
            }
            ready!(call.poll_turn(cx));
            let Some(bytes) = ready!(call.poll_request(&mut self.requests, cx)?) else {
                return Poll::Ready(None);
            };
            let request = GradeMessage::read(&bytes, call.limits());
            match &request.test {
                Ok(Test::New { input, door_rule, time_limit }) => {
                    let solving = Solving::new(call, input.clone(), *door_rule, *time_limit);
                    self.solving = Some(Box::new((request, solving)));
                    continue;
                }
                // Outputs that follow must not be graded against the test before this one.
                Err(cause) if request.replaces_test => self.key = Err(cause.to_string()),
                _ => {}
            }
            return Poll::Ready(Some(Ok(self.respond(call, request, Usage::default()))));
        }
    }
}

impl Grade {
    fn respond(&mut self, call: &mut Call, request: GradeMessage, usage: Usage) -> GradeResponse {
        let judged = self.judge(&request).unwrap_or_else(|jury_message| GradeResponse {
            outcome: Outcome::JudgeError.into(),
            message: "the output could not be judged, through no fault of its own".to_owned(),
            jury_message,
            ..Default::default()
        });
        call.tally.count_output(judged.outcome());
        let index = self.answered;
        self.answered += 1;
        GradeResponse { id: request.id, index, usage: Some(usage.into()), ..judged }
    }

    /// Fails with the cause of a judge error.
    fn judge(&self, request: &GradeMessage) -> Result<GradeResponse, String> {
        let key = match (request.test.as_ref().map_err(ToString::to_string)?, &self.key) {
            (Test::New { .. }, Err(cause)) => return Err(cause.clone()),
            (Test::Same { .. }, Err(cause)) => {
                return Err(format!("same_input has no valid test before it: {cause}"));
            }
            (Test::Same { door_rule: Some(asked) }, Ok((_, solved))) if asked != solved => {
                return Err("same_input names another door rule than its test had".to_owned());
            }
            (_, Ok((key, _))) => key,
        };
        let comparison = Comparison {
            case_sensitive: request.case_sensitive,
            truncated: request.output_truncated,
        };
        let judgement =
            key.grade(&request.output[..], comparison).map_err(|error| error.to_string())?;
        Ok(GradeResponse {
            outcome: Outcome::from(judgement.outcome).into(),
            passed: judgement.passed as u32,
            total: judgement.total as u32,
            first_wrong_case: judgement.first_wrong_case.unwrap_or(0) as u32,
            message: judgement.message,
            jury_message: judgement.jury_message,
            ..Default::default()
        })
    }
}

/// A test on its way through the pool.
struct Solving {
    cases: std::iter::Enumerate<TestFile<Cursor<Bytes>>>,
    door_rule: DoorRule,
    time_limit: Duration,
    pipeline: Pipeline,
    unanswered: VecDeque<Case>,
    key: AnswerKey,
    usage: Usage,
}

impl Solving {
    fn new(call: &Call, input: Bytes, door_rule: DoorRule, time_limit: Duration) -> Self {
        Self {
            cases: TestFile::new(Cursor::new(input), door_rule, call.limits().max_cells)
                .enumerate(),
            door_rule,
            time_limit,
            pipeline: Pipeline::new(call),
            unanswered: VecDeque::new(),
            key: AnswerKey::default(),
            usage: Usage::default(),
        }
    }

    /// Gives up at the first fault in the text or undecided case, without waiting for other cases.
    fn poll_key(
        &mut self,
        call: &mut Call,
        cx: &mut Context,
    ) -> Poll<Result<(AnswerKey, DoorRule), String>> {
        loop {
            let mut fault = None;
            let source = |call: &mut Call, _: &mut Context| {
                let most = call.limits().max_batch;
                match self.cases.next() {
                    None => return Poll::Ready(None),
                    Some((_, Err(error))) => fault = Some(error.to_string()),
                    Some((before, _)) if before >= most => {
                        fault = Some(format!("the test is past the limit of {most} cases"));
                    }
                    Some((_, Ok(case))) => {
                        self.unanswered.push_back(case.clone());
                        let task = Ok(Task { case, time_limit: self.time_limit });
                        return Poll::Ready(Some(Ok(SolveMessage {
                            envelope: Envelope::default(),
                            task,
                        })));
                    }
                }
                Poll::Ready(None)
            };
            let next = self.pipeline.poll_next(call, cx, source);
            if let Some(fault) = fault {
                return Poll::Ready(Err(fault));
            }
            let Some(Ok(answered)) = ready!(next) else {
                return Poll::Ready(Ok((std::mem::take(&mut self.key), self.door_rule)));
            };
            self.usage += answered.reply.usage();
            match (self.unanswered.pop_front(), &answered.reply) {
                (Some(case), Reply::Tried(Ok(verdict), _)) => self.key.push(&case, verdict),
                _ => Err(format!("case {} is undecided: the solver failed", self.key.cases() + 1))?,
            }
            if let Some(undecided) = self.key.first_undecided() {
                return Poll::Ready(Err(undecided.to_string()));
            }
        }
    }
}
