//! Conversions between the crate's types and the generated ones.

use super::proto;
use crate::maze::DoorRule;
use crate::solver::Reason;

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
        }
    }
}
