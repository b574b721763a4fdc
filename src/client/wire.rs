//! A case as a request, and a response as an answer.

use std::time::Duration;

use super::{ClientError, Entry, Options};
use crate::maze::{Case, Move, Walk};
use crate::pool::{Fault, Solved, Usage};
use crate::rpc;
use crate::rpc::proto::{self, SolveRequest, SolveResponse};
use crate::solver::{Reason, Verdict};

pub(super) fn request(case: &Case, options: &Options) -> SolveRequest {
    let maze = case.maze();
    let row = |row| (0..maze.columns()).map(|column| maze.letter((row, column))).collect();
    SolveRequest {
        rows: (0..maze.rows()).map(row).collect(),
        steps: case.steps(),
        door: proto::DoorRule::from(case.door_rule()).into(),
        time_limit: options.time_limit.map(rpc::duration),
        want_path: options.want_walks,
        ..SolveRequest::default()
    }
}

pub(super) fn answer(
    tag: u64,
    Entry { line, case }: Entry,
    response: SolveResponse,
    options: &Options,
) -> Result<Solved, ClientError> {
    let verdict = match response.verdict() {
        proto::Verdict::Yes if options.want_walks => Ok(Verdict::Yes(walk(&response.path, &case)?)),
        proto::Verdict::Yes => Ok(Verdict::Yes(Walk::default())),
        proto::Verdict::No => Ok(Verdict::No(reason(response.reason()))),
        proto::Verdict::TimeLimitExceeded => Ok(Verdict::Stopped),
        proto::Verdict::MemoryLimitExceeded => Ok(Verdict::OutOfMemory),
        proto::Verdict::InvalidCase => {
            return Err(ClientError::Invalid { line, cause: response.error });
        }
        proto::Verdict::InternalError | proto::Verdict::Unspecified => Err(Fault),
    };
    Ok(Solved { tag, case, verdict, usage: usage(response.usage.unwrap_or_default()) })
}

/// The walk is checked again here, since it will be drawn.
fn walk(letters: &str, case: &Case) -> Result<Walk, ClientError> {
    let to_move = |letter| Move::ALL.into_iter().find(|step| step.letter() == letter);
    let walk: Option<Walk> = letters.chars().map(to_move).collect();
    let walk = walk.ok_or_else(|| ClientError::Nonsense("a walk has an unknown move".into()))?;
    walk.check(case).map_err(|error| ClientError::Nonsense(error.to_string()))?;
    Ok(walk)
}

fn reason(reason: proto::Reason) -> Reason {
    match reason {
        proto::Reason::Parity => Reason::Parity,
        proto::Reason::Unreachable => Reason::Unreachable,
        proto::Reason::TooFar => Reason::TooFar,
        proto::Reason::TooFewCells => Reason::TooFewCells,
        proto::Reason::ColourCount => Reason::ColourCount,
        proto::Reason::DegreeBound => Reason::DegreeBound,
        proto::Reason::NoSuchLength => Reason::NoSuchLength,
        proto::Reason::SearchExhausted => Reason::SearchExhausted,
        proto::Reason::LongestWalk => Reason::LongestWalk,
        proto::Reason::LinearBound => Reason::LinearBound,
        proto::Reason::Residue => Reason::Residue,
        proto::Reason::Combined => Reason::Combined,
        // prost reads a later release's new value as this one.
        proto::Reason::Unspecified => Reason::Unknown,
    }
}

fn usage(usage: proto::Usage) -> Usage {
    let time = |time: Option<_>| time.and_then(|time| Duration::try_from(time).ok());
    Usage {
        queue_time: time(usage.queue_time).unwrap_or_default(),
        wall_time: time(usage.wall_time).unwrap_or_default(),
        cpu_time: time(usage.cpu_time).unwrap_or_default(),
        nodes: usage.nodes,
    }
}
