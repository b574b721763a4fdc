//! `Grade`: judges each output of a stream, in order.

use std::sync::{Arc, Weak};

use tonic::Status;

use super::call::Call;
use super::grading::{NotJudged, OutputGrading, bytes_to_solve};
use super::requests::reserve;
use super::wire::{GradeMessage, GradeTerms, Invalid, TestSource};
use crate::config::CallLimits;
use crate::pool::Need;
use crate::rpc::proto::GradeResponse;
use crate::server::test_cache::SolvedTest;

/// What `same_input` means.
struct LastTest {
    test: Weak<SolvedTest>,
    /// So that it outlasts the cache, unless idle streams would then fill the memory budget.
    _kept: Option<Arc<SolvedTest>>,
}

impl LastTest {
    fn new(test: &Arc<SolvedTest>) -> Self {
        let _kept = test.memory.is_affordable().then(|| Arc::clone(test));
        Self { test: Arc::downgrade(test), _kept }
    }
}

pub(super) async fn grade(call: &mut Call) -> Result<(), Status> {
    let Call { context, requests, responses, account } = call;
    responses.send_headers()?;
    let mut last_test = Err(NotJudged::JudgeError("no test has been sent on this stream".into()));
    for index in 0.. {
        let estimate = |length, limits: &CallLimits| need(length, length, limits);
        let Some(request) = requests.next(estimate).await? else { break };
        let (length, message, limits) = (request.bytes.len(), request.bytes, *requests.limits());
        let read = context.scan(length, move |go_on| GradeMessage::read(&message, &limits, go_on));
        let (GradeMessage { id, terms, files }, mut usage) = read.await?;
        usage += request.usage;
        let input = if let TestSource::Input(input) = &files.test { input.len() } else { 0 };
        let reservation =
            reserve(request.reservation, requests.quota(), need(length, input, &limits)).await;

        let mut grading = OutputGrading { context, account, limits: &limits, usage };
        let test = match (terms, &files.test) {
            (Ok(terms), TestSource::Same) => same_test(&last_test, terms),
            (Ok(_), TestSource::Missing) => Err(Invalid::NoTest.into()),
            (Ok(terms), _) => {
                let test = grading.find_test(&files, terms).await?;
                last_test = test.as_ref().map(LastTest::new).map_err(NotJudged::clone);
                test.map(|test| (test, terms))
            }
            (Err(cause), test) => {
                // Outputs that follow must not be graded against the test before this one.
                let names_test = matches!(test, TestSource::Input(_) | TestSource::Digest(_));
                if names_test || matches!(cause, Invalid::Malformed(_)) {
                    last_test = Err(cause.clone().into());
                }
                Err(cause.into())
            }
        };
        let response = grading.judge(test, files).await?;
        drop(reservation);
        responses.push(&GradeResponse { id, index, ..response }, None);
        account.settle();
        responses.flush().await?;
    }
    Ok(())
}

fn same_test(
    last: &Result<LastTest, NotJudged>,
    terms: GradeTerms,
) -> Result<(Arc<SolvedTest>, GradeTerms), NotJudged> {
    let refuse = |cause| Err(NotJudged::JudgeError(cause));
    let last = last.as_ref().and_then(|last| last.test.upgrade().ok_or(&NotJudged::UnknownTest));
    match last {
        Ok(test) if terms.door_rule.is_none_or(|asked| asked == test.door_rule) => {
            Ok((test, terms))
        }
        Ok(_) => refuse("same_input names another door rule than its test had".to_owned()),
        Err(NotJudged::JudgeError(cause)) => {
            refuse(format!("same_input has no valid test before it: {cause}"))
        }
        Err(NotJudged::UnknownTest) => Err(NotJudged::UnknownTest),
    }
}

/// For a message of `length` bytes, of which `input` are a test.
fn need(length: usize, input: usize, limits: &CallLimits) -> Need {
    Need { bytes: length + bytes_to_solve(input, limits), cases: 0 }
}
