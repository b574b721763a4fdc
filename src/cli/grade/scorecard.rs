//! One submission's results. The fields are the keys of `--json`.

use serde::Serialize;

use super::layout::{Submission, Test};
use crate::contest::Judgement;
use crate::rpc::proto::Outcome;
use crate::rpc::without_prefix;

/// One output's judgement, or the cause of a judge error.
pub(super) type Graded = Result<Judgement, String>;

#[derive(Serialize)]
pub(super) struct Scorecard<'a> {
    pub(super) submission: &'a str,
    pub(super) outcome: &'static str,
    pub(super) tests_passed: usize,
    pub(super) tests_total: usize,
    tests: Vec<TestResult<'a>>,
    /// The first judge error, or else the first test that is not accepted.
    #[serde(skip)]
    deciding: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct TestResult<'a> {
    pub(super) test: &'a str,
    outcome: &'static str,
    passed: usize,
    total: usize,
    pub(super) first_wrong_case: Option<usize>,
    pub(super) message: &'a str,
}

impl<'a> Scorecard<'a> {
    pub(super) fn new(
        submission: &'a Submission,
        tests: &'a [Test],
        results: &'a [Graded],
    ) -> Self {
        let outcomes = || results.iter().map(outcome_of);
        let deciding = outcomes()
            .position(|outcome| outcome == Outcome::JudgeError)
            .or_else(|| outcomes().position(|outcome| outcome != Outcome::Accepted));
        Self {
            submission: &submission.name,
            outcome: name_of(deciding.map_or(Outcome::Accepted, |test| outcome_of(&results[test]))),
            tests_passed: outcomes().filter(|&outcome| outcome == Outcome::Accepted).count(),
            tests_total: tests.len(),
            tests: tests.iter().zip(results).map(|(test, it)| TestResult::new(test, it)).collect(),
            deciding,
        }
    }

    /// The test that gave the submission its outcome, unless that is accepted.
    pub(super) fn deciding_test(&self) -> Option<&TestResult<'a>> {
        self.deciding.map(|test| &self.tests[test])
    }
}

impl<'a> TestResult<'a> {
    fn new(test: &'a Test, result: &'a Graded) -> Self {
        let (passed, total, first_wrong_case, message) = match result {
            Ok(it) => (it.passed, it.total, it.first_wrong_case, &it.message),
            Err(cause) => (0, 0, None, cause),
        };
        let outcome = name_of(outcome_of(result));
        Self { test: &test.name, outcome, passed, total, first_wrong_case, message }
    }
}

fn outcome_of(result: &Graded) -> Outcome {
    result.as_ref().map_or(Outcome::JudgeError, |judgement| judgement.outcome.into())
}

fn name_of(outcome: Outcome) -> &'static str {
    without_prefix(outcome.as_str_name())
}
