//! One call's totals, which go into the metrics as it runs and into one log line when it ends.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use prometheus::local::LocalHistogram;
use tonic::Code;

use super::metrics::Metrics;
use crate::pool::{Priority, Usage};
use crate::rpc::Reply;
use crate::rpc::proto::Outcome;

/// By the proto's numbers.
const VERDICTS: [&str; 7] = [
    "unspecified",
    "yes",
    "no",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "invalid_case",
    "internal_error",
];
const OUTCOMES: [&str; 5] =
    ["unspecified", "accepted", "wrong_answer", "format_error", "judge_error"];

/// What is known of a call before it is let in.
pub(super) struct Arrival {
    pub(super) method: &'static str,
    pub(super) peer: SocketAddr,
    pub(super) trace_id: Option<String>,
}

impl Arrival {
    pub(super) fn log_refusal(&self, metrics: &Metrics, status: &tonic::Status) {
        let code = format!("{:?}", status.code());
        metrics.calls.with_label_values(&[self.method, &code]).inc();
        tracing::info!(
            method = self.method,
            code,
            cause = status.message(),
            peer = %self.peer,
            trace_id = self.trace_id,
            "call refused"
        );
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Counts {
    verdicts: [u64; VERDICTS.len()],
    outcomes: [u64; OUTCOMES.len()],
    usage: Usage,
}

/// Counts without locks or atomics, and publishes once for each run of cases.
pub(super) struct Tally {
    arrival: Arrival,
    started: Instant,
    counts: Counts,
    published: Counts,
    times: [LocalHistogram; 3],
}

impl Tally {
    pub(super) fn new(arrival: Arrival, metrics: &Metrics) -> Self {
        let times = metrics.times.each_ref().map(|histogram| histogram.local());
        let (counts, published) = Default::default();
        Self { arrival, started: Instant::now(), counts, published, times }
    }

    pub(super) fn count_case(&mut self, reply: &Reply) {
        self.counts.verdicts[reply.verdict() as usize] += 1;
        if let Reply::Tried(_, usage) = reply {
            self.counts.usage += *usage;
            let times = [usage.queue_time, usage.wall_time, usage.cpu_time];
            for (histogram, time) in self.times.iter().zip(times) {
                histogram.observe(time.as_secs_f64());
            }
        }
    }

    pub(super) fn count_output(&mut self, outcome: Outcome) {
        self.counts.outcomes[outcome as usize] += 1;
    }

    pub(super) fn publish(&mut self, metrics: &Metrics, caller: &str) {
        let (now, before) = (&self.counts, &self.published);
        if now == before {
            return;
        }
        for (counter, labels, now, before) in [
            (&metrics.cases, &VERDICTS[..], &now.verdicts[..], &before.verdicts[..]),
            (&metrics.outputs, &OUTCOMES[..], &now.outcomes[..], &before.outcomes[..]),
        ] {
            for (at, label) in labels.iter().enumerate().filter(|&(at, _)| now[at] > before[at]) {
                counter.with_label_values(&[caller, label]).inc_by(now[at] - before[at]);
            }
        }
        let cpu = now.usage.cpu_time - before.usage.cpu_time;
        metrics.cpu_by_caller.with_label_values(&[caller]).inc_by(cpu.as_secs_f64());
        self.times.iter().for_each(LocalHistogram::flush);
        self.published = self.counts;
    }

    pub(super) fn finish(
        &mut self,
        metrics: &Metrics,
        caller: &str,
        priority: Priority,
        code: Code,
    ) {
        self.publish(metrics, caller);
        let (Arrival { method, peer, trace_id }, code) = (&self.arrival, format!("{code:?}"));
        metrics.calls.with_label_values(&[*method, &code]).inc();
        let Counts { verdicts, outcomes, usage } = self.counts;
        let [_, yes, no, out_of_time, out_of_memory, invalid, failed] = verdicts;
        let microseconds = |time: Duration| time.as_micros() as u64;
        tracing::info!(
            method,
            code,
            caller,
            %peer,
            priority = if priority == Priority::Live { "live" } else { "batch" },
            cases = verdicts.iter().sum::<u64>(),
            yes,
            no,
            undecided = out_of_time + out_of_memory + failed,
            invalid,
            outputs = outcomes.iter().sum::<u64>(),
            cpu_us = microseconds(usage.cpu_time),
            nodes = usage.nodes,
            duration_us = microseconds(self.started.elapsed()),
            trace_id,
            "call"
        );
    }
}
