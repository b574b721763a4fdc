//! The calls that grade one submission on one daemon.

use futures_util::{StreamExt, stream};
use tokio::time::Instant;
use tonic::Status;

use super::test::TestRun;
use crate::client::connection::Connection;
use crate::rpc::proto::test_output::Test;
use crate::rpc::proto::{GradeResponse, GradeSubmissionRequest, Outcome, TestOutput};

/// More than a request's own fields take, and more than a test's digest, tags and lengths do.
const FRAMING_BYTES: usize = 64;
const UPLOADS_AT_ONCE: usize = 8;
/// Behind a balancer, the call after an upload may reach another daemon.
const MAX_SEPARATE_UPLOADS: usize = 16;

pub(super) struct GradeCalls<'a> {
    connection: &'a Connection,
    header: &'a GradeSubmissionRequest,
    max_message: usize,
    max_tests: usize,
}

impl<'a> GradeCalls<'a> {
    pub(super) async fn on(
        connection: &'a Connection,
        header: &'a GradeSubmissionRequest,
    ) -> Result<Self, Status> {
        let info = connection.info().await?;
        let (max_message, max_tests) = (info.max_message_bytes as usize, info.max_batch as usize);
        Ok(Self { connection, header, max_message, max_tests })
    }

    /// Grades the runs that have no result yet. Those that it grades before a failure keep theirs.
    pub(super) async fn fill(
        &self,
        runs: &[TestRun<'_>],
        results: &mut [Option<GradeResponse>],
    ) -> Result<(), Status> {
        let ungraded = runs.iter().zip(results).filter(|(_, result)| result.is_none());
        let mut ungraded = ungraded.map(|(&run, result)| (self.cut(run), result)).peekable();
        while ungraded.peek().is_some() {
            let (mut batch, mut left) = (Vec::new(), self.room());
            while let Some((run, result)) = ungraded.next_if(|(run, _)| {
                batch.is_empty() || (batch.len() < self.max_tests && bytes(run) <= left)
            }) {
                if bytes(&run) > left {
                    *result = Some(self.too_large("the jury's answer", run.test.answer.len()));
                } else {
                    left -= bytes(&run);
                    batch.push((run, result));
                }
            }
            if batch.is_empty() {
                break;
            }

            let asked = Instant::now();
            let responses =
                self.call(batch.iter().map(|(run, _)| by_digest(run)).collect()).await?;
            let graded = batch.into_iter().zip(responses).map(async |((run, result), response)| {
                let is_known = response.outcome() != Outcome::UnknownTest;
                *result = Some(if is_known { response } else { self.upload(&run, asked).await? });
                Ok::<_, Status>(())
            });
            let mut graded = stream::iter(graded).buffer_unordered(UPLOADS_AT_ONCE);
            while graded.next().await.transpose()?.is_some() {}
        }
        Ok(())
    }

    /// Grades a run whose test the daemon lacked when it was `asked`.
    async fn upload(&self, run: &TestRun<'_>, asked: Instant) -> Result<GradeResponse, Status> {
        let last_upload = run.test.last_upload(self.connection.address);
        let mut last_upload = last_upload.lock().await;
        if last_upload.is_some_and(|ended| ended > asked) {
            drop(last_upload);
            let response = self.call_with_one(by_digest(run)).await?;
            let is_known = response.outcome() != Outcome::UnknownTest;
            return if is_known { Ok(response) } else { self.with_input(run).await };
        }
        let response = self.with_input(run).await?;
        *last_upload = Some(Instant::now());
        Ok(response)
    }

    async fn with_input(&self, run: &TestRun<'_>) -> Result<GradeResponse, Status> {
        let input = &run.test.input;
        let test = || Some(Test::Input(input.clone()));
        if input.len() + bytes(run) <= self.room() {
            return self.call_with_one(TestOutput { test: test(), ..by_digest(run) }).await;
        }
        if input.len() + FRAMING_BYTES > self.room() {
            return Ok(self.too_large("the test", input.len()));
        }
        // The test and the output fit only in separate messages.
        let mut upload = GradeResponse::default();
        for _ in 0..MAX_SEPARATE_UPLOADS {
            upload = self.call_with_one(TestOutput { test: test(), ..Default::default() }).await?;
            let response = self.call_with_one(by_digest(run)).await?;
            if response.outcome() != Outcome::UnknownTest {
                return Ok(response);
            }
        }
        if upload.outcome() == Outcome::JudgeError {
            return Ok(upload);
        }
        let both =
            "the daemon does not keep the test (see its cache.memory), and with this output it";
        Ok(self.too_large(both, input.len() + bytes(run)))
    }

    async fn call(&self, tests: Vec<TestOutput>) -> Result<Vec<GradeResponse>, Status> {
        let count = tests.len();
        let request = GradeSubmissionRequest { tests, ..self.header.clone() };
        let mut judge = self.connection.judge();
        let results = judge.grade_submission(self.connection.request(request)).await?;
        Some(results.into_inner().results)
            .filter(|results| results.len() == count)
            .ok_or_else(|| Status::data_loss("the response does not have a result for each test"))
    }

    async fn call_with_one(&self, test: TestOutput) -> Result<GradeResponse, Status> {
        Ok(self.call(vec![test]).await?.remove(0))
    }

    /// What the tests of one request may take.
    fn room(&self) -> usize {
        self.max_message.saturating_sub(FRAMING_BYTES)
    }

    fn cut<'r>(&self, run: TestRun<'r>) -> TestRun<'r> {
        let room = self.room().saturating_sub(FRAMING_BYTES + run.test.answer.len());
        match run.output.split_at_checked(room) {
            Some((output, [_, ..])) => TestRun { output, truncated: true, ..run },
            _ => run,
        }
    }

    fn too_large(&self, what: &str, bytes: usize) -> GradeResponse {
        GradeResponse {
            outcome: Outcome::JudgeError.into(),
            jury_message: format!(
                "{what} takes {bytes} bytes, too many for the daemon's limits.max_message_size of {}",
                self.max_message
            ),
            ..GradeResponse::default()
        }
    }
}

/// The most that a run takes in a request, by digest.
fn bytes(run: &TestRun<'_>) -> usize {
    FRAMING_BYTES + run.output.len() + run.test.answer.len()
}

fn by_digest(run: &TestRun<'_>) -> TestOutput {
    TestOutput {
        test: Some(Test::InputSha256(run.test.digest.as_ref().to_vec())),
        output: run.output.to_vec(),
        output_truncated: run.truncated,
        answer: run.test.answer.clone(),
    }
}
