//! What a judge needs to host the problem: grading outputs, validating and generating tests.
//! Knows no protobuf.

mod compare;
mod key;
mod test_file;

pub(crate) use compare::{Comparison, Judgement, Outcome};
pub(crate) use key::AnswerKey;
pub(crate) use test_file::{TestError, TestFile};
