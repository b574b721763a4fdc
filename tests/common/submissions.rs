//! Submissions to send.

use ring::digest::{SHA256, digest};

use super::proto::test_output::Test;
use super::proto::{GradeSubmissionRequest, TestOutput};

pub fn sha256(input: &str) -> Vec<u8> {
    digest(&SHA256, input.as_bytes()).as_ref().to_vec()
}

pub fn with_input(input: &str, output: &str) -> TestOutput {
    TestOutput {
        test: Some(Test::Input(input.into())),
        output: output.into(),
        ..Default::default()
    }
}

pub fn by_digest(input: &str, output: &str) -> TestOutput {
    TestOutput { test: Some(Test::InputSha256(sha256(input))), ..with_input("", output) }
}

pub fn submission(tests: impl Into<Vec<TestOutput>>) -> GradeSubmissionRequest {
    GradeSubmissionRequest { tests: tests.into(), ..Default::default() }
}
