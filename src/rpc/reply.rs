//! What became of a request, as a response.

use super::request::Invalid;
use super::{Envelope, proto};
use crate::maze::Move;
use crate::pool::{Fault, Solved, Usage};
use crate::solver::Verdict;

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
