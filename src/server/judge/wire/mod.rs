//! Reads requests in place, from their bytes. The field numbers are those of `judge.proto`.
//!
//! Decoded into the generated types, a message of empty rows would take tens of times its size, a
//! malformed one would end its call, and a long one could not be paused.

mod fields;
mod grade_request;
mod maze_request;
#[cfg(any(test, fuzzing))]
pub(crate) mod second_opinion;
mod terms;
#[cfg(test)]
mod tests;

pub(super) use fields::{KeepGoing, Repeated};
pub(super) use grade_request::{GradeMessage, SubmissionMessage, TestAndOutput, TestSource};
pub(super) use maze_request::{Envelope, read_lengths, read_solve};
pub(super) use terms::{GradeTerms, Invalid};
