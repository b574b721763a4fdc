//! The fields that several kinds of request have, and the ways in which a request can be invalid.

use std::time::Duration;

use prost::Message;

use super::fields::{FieldValue, Malformed};
use crate::config::CallLimits;
use crate::maze::{CaseError, DoorRule};
use crate::rpc::proto;

/// Why a request cannot be served.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Invalid {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error(transparent)]
    Case(#[from] CaseError),
    #[error("the id is {length} bytes long, past the limit of {most}")]
    LongId { length: usize, most: usize },
    #[error("door is {0}, which is no known door rule")]
    UnknownDoorRule(i32),
    #[error("time_limit must be a duration of more than zero")]
    NoTime,
    #[error("a time_limit of {asked:?} is past the limit of {most:?}")]
    TooMuchTime { asked: Duration, most: Duration },
    #[error("the request has neither input nor same_input nor input_sha256")]
    NoTest,
    #[error("input_sha256 has {0} bytes; send the digest's 32 bytes, not its hex digits")]
    NotADigest(usize),
}

/// As they were sent.
#[derive(Default)]
pub(super) struct RawTerms<'a> {
    pub(super) id: &'a str,
    pub(super) door: i32,
    time_limit: Option<prost_types::Duration>,
}

/// How tests are to be solved and outputs read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GradeTerms {
    pub(crate) door_rule: Option<DoorRule>,
    pub(crate) time_limit: Duration,
    pub(crate) case_sensitive: bool,
}

impl RawTerms<'_> {
    pub(super) fn merge_time_limit(&mut self, value: FieldValue) -> Result<(), Malformed> {
        self.time_limit.get_or_insert_default().merge(value.bytes()?).map_err(|_| Malformed)
    }

    pub(super) fn echoed_id(&self, limits: &CallLimits) -> String {
        self.id[..self.id.floor_char_boundary(limits.max_id_length)].to_owned()
    }

    /// The door rule, if it is specified, and the time limit.
    pub(super) fn check(
        &self,
        limits: &CallLimits,
    ) -> Result<(Option<DoorRule>, Duration), Invalid> {
        if self.id.len() > limits.max_id_length {
            return Err(Invalid::LongId { length: self.id.len(), most: limits.max_id_length });
        }
        let door_rule = match proto::DoorRule::try_from(self.door) {
            Ok(proto::DoorRule::Unspecified) => None,
            Ok(proto::DoorRule::Exact) => Some(DoorRule::Exact),
            Ok(proto::DoorRule::Periodic) => Some(DoorRule::Periodic),
            Err(_) => return Err(Invalid::UnknownDoorRule(self.door)),
        };
        let Some(asked) = self.time_limit else { return Ok((door_rule, limits.time_limit)) };
        let asked = match (asked.seconds.try_into(), asked.nanos.try_into()) {
            (Ok(0), Ok(0)) | (Err(_), _) | (_, Err(_)) => return Err(Invalid::NoTime),
            (Ok(seconds), Ok(nanoseconds)) => Duration::new(seconds, nanoseconds),
        };
        if asked > limits.max_time_limit {
            return Err(Invalid::TooMuchTime { asked, most: limits.max_time_limit });
        }
        Ok((door_rule, asked))
    }
}
