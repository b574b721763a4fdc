//! The ways in which a case, an output and a call can end, as the metrics name them.

use tonic::Code;

use crate::solver::Verdict;

/// How the work on one maze ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseResult {
    Yes,
    No,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    InvalidCase,
    InternalError,
    /// `Lengths` left nothing unknown.
    Complete,
}

impl CaseResult {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Yes(_) => Self::Yes,
            Verdict::No(_) => Self::No,
            Verdict::Stopped => Self::TimeLimitExceeded,
            Verdict::OutOfMemory => Self::MemoryLimitExceeded,
        }
    }
}

/// In the order of [`CaseResult`].
pub(super) const VERDICTS: [&str; 7] = [
    "yes",
    "no",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "invalid_case",
    "internal_error",
    "complete",
];

/// In the order of the proto's `Outcome`, from 1.
pub(super) const OUTCOMES: [&str; 5] =
    ["accepted", "wrong_answer", "format_error", "judge_error", "unknown_test"];

/// All that the daemon ends a call with.
pub(super) const CODES: [Code; 10] = [
    Code::Ok,
    Code::Cancelled,
    Code::InvalidArgument,
    Code::DeadlineExceeded,
    Code::ResourceExhausted,
    Code::OutOfRange,
    Code::Unimplemented,
    Code::Internal,
    Code::Unavailable,
    Code::Unauthenticated,
];
