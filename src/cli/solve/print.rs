//! An answer as text.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::explain::explain;
use crate::pool::Solved;
use crate::rpc::proto;
use crate::solver::Verdict;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Json,
    Explained,
}

impl Style {
    pub(super) fn print(self, solved: &Solved, out: &mut impl Write) -> io::Result<()> {
        match (self, &solved.verdict) {
            (Self::Plain, Ok(Verdict::Yes(_))) => out.write_all(b"YES\n"),
            (Self::Plain, Ok(Verdict::No(_))) => out.write_all(b"NO\n"),
            (Self::Plain, _) => out.write_all(b"UNKNOWN\n"),
            (Self::Json, _) => {
                serde_json::to_writer(&mut *out, &Record::of(solved))?;
                out.write_all(b"\n")
            }
            (Self::Explained, _) => explain(solved, out),
        }
    }
}

/// A line of `--json`. The verdicts and reasons are the proto's, without their prefixes.
#[derive(Serialize)]
struct Record {
    case: u64,
    verdict: &'static str,
    path: Option<String>,
    reason: Option<&'static str>,
    queue_us: f64,
    wall_us: f64,
    cpu_us: f64,
    nodes: u64,
}

impl Record {
    fn of(Solved { tag, verdict, usage, .. }: &Solved) -> Self {
        let (path, reason) = match verdict {
            Ok(Verdict::Yes(walk)) => (Some(walk.to_string()), None),
            Ok(Verdict::No(reason)) => (None, Some(proto::Reason::from(*reason))),
            _ => (None, None),
        };
        let micros = |time: Duration| time.as_nanos() as f64 / 1e3;
        Self {
            case: tag + 1,
            verdict: proto::Verdict::from(verdict).as_str_name().trim_start_matches("VERDICT_"),
            path,
            reason: reason.map(|reason| reason.as_str_name().trim_start_matches("REASON_")),
            queue_us: micros(usage.queue_time),
            wall_us: micros(usage.wall_time),
            cpu_us: micros(usage.cpu_time),
            nodes: usage.nodes,
        }
    }
}
