//! What a judge needs to host the problem: grading outputs, validating and generating tests.
//! Knows no protobuf.

mod evidence;
#[cfg(feature = "cli")]
mod generate;
mod grader;
mod judgement;
mod key;
mod reasons;
mod test_file;
#[cfg(test)]
mod tests;
mod token;
mod trusted;
#[cfg(feature = "cli")]
mod validate;

#[cfg(feature = "cli")]
pub(crate) use generate::{Generator, HardGenerator, Size, smaller_cases, trials};
#[cfg(feature = "cli")]
pub(crate) use grader::Grader;
pub use judgement::{Exhausted, GradeError, Judgement, Outcome, Undecided};
pub use key::AnswerKey;
#[cfg(feature = "cli")]
pub(crate) use reasons::explain_no;
pub use test_file::{TestError, TestFile};
pub use token::Comparison;
#[cfg(feature = "cli")]
pub(crate) use validate::{Bounds, BoundsHit, ValidationError, validate};
