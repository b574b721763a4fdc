//! What a judge needs to host the problem: grading outputs, validating and generating tests.
//! Knows no protobuf.

mod compare;
mod generate;
mod key;
mod test_file;
mod validate;

pub(crate) use compare::{Comparison, Judgement, Outcome};
pub(crate) use generate::{Generator, Size};
pub(crate) use key::AnswerKey;
pub(crate) use test_file::{TestError, TestFile};
pub(crate) use validate::{Bounds, ValidationError, validate};
