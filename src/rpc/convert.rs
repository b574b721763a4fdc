//! Conversions between the crate's types and the generated ones.

use std::time::Duration;

use super::request::Invalid;
use super::{Envelope, proto};
use crate::contest::Outcome;
use crate::maze::{DoorRule, Move};
use crate::pool::{Fault, Solved, Usage};
use crate::solver::{Reason, Verdict};

/// What became of a request.
#[derive(Debug)]
pub(crate) enum Reply {
    Tried(Result<Verdict, Fault>, Usage),
    Invalid(Invalid),
}

impl From<Solved> for Reply {
    fn from(solved: Solved) -> Self {
        Self::Tried(solved.verdict, solved.usage)
    }
}

impl Reply {
    pub(crate) fn verdict(&self) -> proto::Verdict {
        match self {
            Self::Tried(verdict, _) => verdict.into(),
            Self::Invalid(_) => proto::Verdict::InvalidCase,
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        match self {
            Self::Tried(_, usage) => *usage,
            Self::Invalid(_) => Usage::default(),
        }
    }

    pub(crate) fn to_response(&self, envelope: Envelope, index: u64) -> proto::SolveResponse {
        let mut response = proto::SolveResponse {
            id: envelope.id,
            index,
            verdict: self.verdict().into(),
            usage: Some(self.usage().into()),
            ..Default::default()
        };
        match self {
            Self::Tried(Ok(Verdict::Yes(walk)), _) if envelope.want_path => {
                response.path = walk.moves().map(Move::letter).collect();
            }
            Self::Tried(Ok(Verdict::No(reason)), _) => response.set_reason((*reason).into()),
            Self::Tried(Ok(_), _) => {}
            Self::Tried(Err(fault), _) => response.error = fault.to_string(),
            Self::Invalid(cause) => response.error = cause.to_string(),
        }
        response
    }
}

/// Any time that a limit or a clock gives fits.
pub(crate) fn duration(time: Duration) -> prost_types::Duration {
    prost_types::Duration { seconds: time.as_secs() as i64, nanos: time.subsec_nanos() as i32 }
}

impl From<&Result<Verdict, Fault>> for proto::Verdict {
    fn from(verdict: &Result<Verdict, Fault>) -> Self {
        match verdict {
            Ok(Verdict::Yes(_)) => Self::Yes,
            Ok(Verdict::No(_)) => Self::No,
            Ok(Verdict::Stopped) => Self::TimeLimitExceeded,
            Ok(Verdict::OutOfMemory) => Self::MemoryLimitExceeded,
            Err(Fault) => Self::InternalError,
        }
    }
}

impl From<Usage> for proto::Usage {
    fn from(usage: Usage) -> Self {
        Self {
            queue_time: Some(duration(usage.queue_time)),
            wall_time: Some(duration(usage.wall_time)),
            cpu_time: Some(duration(usage.cpu_time)),
            nodes: usage.nodes,
        }
    }
}

impl From<Outcome> for proto::Outcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Accepted => Self::Accepted,
            Outcome::WrongAnswer => Self::WrongAnswer,
            Outcome::FormatError => Self::FormatError,
        }
    }
}

impl From<DoorRule> for proto::DoorRule {
    fn from(rule: DoorRule) -> Self {
        match rule {
            DoorRule::Exact => Self::Exact,
            DoorRule::Periodic => Self::Periodic,
        }
    }
}

impl From<Reason> for proto::Reason {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Parity => Self::Parity,
            Reason::Unreachable => Self::Unreachable,
            Reason::TooFar => Self::TooFar,
            Reason::TooFewCells => Self::TooFewCells,
            Reason::ColourCount => Self::ColourCount,
            Reason::DegreeBound => Self::DegreeBound,
            Reason::NoSuchLength => Self::NoSuchLength,
            Reason::SearchExhausted => Self::SearchExhausted,
            Reason::LongestWalk => Self::LongestWalk,
            Reason::LinearBound => Self::LinearBound,
            Reason::Residue => Self::Residue,
            Reason::Combined => Self::Combined,
            Reason::Unknown => Self::Unspecified,
        }
    }
}
