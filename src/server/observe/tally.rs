//! One call's totals, which go into the metrics as it runs and into one log line when it is over.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use prometheus::local::LocalHistogram;
use tonic::{Code, Status};

use super::metrics::{CallerMetrics, Metrics};
use super::results::{CaseResult, OUTCOMES, VERDICTS};
use crate::pool::{Flow, Ledger};
use crate::rpc::proto::Outcome;
use crate::usage::Usage;

/// What is known of a call before it is let in.
pub(crate) struct Arrival {
    pub(crate) method: &'static str,
    pub(crate) peer: SocketAddr,
    pub(crate) trace_id: Option<String>,
}

impl Arrival {
    pub(crate) fn refuse(&self, metrics: &Metrics, status: &Status) {
        metrics.calls_of(self.method, status.code()).inc();
        tracing::info!(
            method = self.method,
            code = format!("{:?}", status.code()),
            cause = status.message(),
            peer = %self.peer,
            trace_id = self.trace_id,
            "call refused"
        );
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct CallCounts {
    verdicts: [u64; VERDICTS.len()],
    outcomes: [u64; OUTCOMES.len()],
}

/// Counts without locks or atomics, and publishes once for each run of cases.
pub(crate) struct Tally {
    line: Arc<LogLine>,
    metrics: Arc<Metrics>,
    started: Instant,
    counts: CallCounts,
    published: CallCounts,
    times: [LocalHistogram; 3],
}

impl Tally {
    pub(crate) fn new(
        arrival: Arrival,
        flow: Flow,
        caller: Arc<CallerMetrics>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let times = metrics.times.each_ref().map(|histogram| histogram.local());
        let (cpu_nanoseconds, nodes, ending) = Default::default();
        let line = Arc::new(LogLine { arrival, flow, caller, cpu_nanoseconds, nodes, ending });
        let (counts, published) = Default::default();
        Self { line, metrics, started: Instant::now(), counts, published, times }
    }

    /// Where the call's CPU time is written down.
    pub(crate) fn ledger(&self) -> Arc<dyn Ledger> {
        Arc::clone(&self.line) as _
    }

    pub(crate) fn count_case(&mut self, result: CaseResult, usage: Usage) {
        self.counts.verdicts[result as usize] += 1;
        if result != CaseResult::InvalidCase {
            let times = [usage.queue_time, usage.wall_time, usage.cpu_time];
            for (histogram, time) in self.times.iter().zip(times) {
                histogram.observe(time.as_secs_f64());
            }
        }
    }

    pub(crate) fn count_output(&mut self, outcome: Outcome) {
        self.counts.outcomes[outcome as usize - 1] += 1;
    }

    pub(crate) fn publish(&mut self) {
        let (now, before, caller) = (&self.counts, &self.published, &self.line.caller);
        if now == before {
            return;
        }
        let cases = caller.cases.iter().zip(now.verdicts.iter().zip(before.verdicts));
        let outputs = caller.outputs.iter().zip(now.outcomes.iter().zip(before.outcomes));
        for (counter, (&now, before)) in cases.chain(outputs) {
            if now > before {
                counter.inc_by(now - before);
            }
        }
        self.times.iter().for_each(LocalHistogram::flush);
        self.published = self.counts;
    }

    pub(crate) fn finish(mut self, code: Code) {
        self.publish();
        self.metrics.calls_of(self.line.arrival.method, code).inc();
        self.line.ending.get_or_init(|| (code, self.counts, self.started.elapsed()));
    }
}

/// It is written when the call and the last of its work have let go of it, so that work which was
/// cancelled counts in full.
struct LogLine {
    arrival: Arrival,
    flow: Flow,
    caller: Arc<CallerMetrics>,
    cpu_nanoseconds: AtomicU64,
    nodes: AtomicU64,
    ending: OnceLock<(Code, CallCounts, Duration)>,
}

impl Ledger for LogLine {
    fn charge(&self, cpu_time: Duration, nodes: u64) {
        self.cpu_nanoseconds.fetch_add(cpu_time.as_nanos() as u64, Relaxed);
        self.nodes.fetch_add(nodes, Relaxed);
        self.caller.cpu.inc_by(cpu_time.as_secs_f64());
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        // A call has no ending if the daemon stopped under it.
        let (code, CallCounts { verdicts, outcomes }, duration) = self.ending.take().unwrap_or((
            Code::Unavailable,
            CallCounts::default(),
            Duration::ZERO,
        ));
        let [yes, no, out_of_time, out_of_memory, invalid, failed, _complete] = verdicts;
        let Arrival { method, peer, trace_id } = &self.arrival;
        tracing::info!(
            method,
            code = format!("{code:?}"),
            caller = self.flow.share.name(),
            %peer,
            priority = self.flow.priority.name(),
            cases = verdicts.iter().sum::<u64>(),
            yes,
            no,
            undecided = out_of_time + out_of_memory + failed,
            invalid,
            outputs = outcomes.iter().sum::<u64>(),
            cpu_us = *self.cpu_nanoseconds.get_mut() / 1000,
            nodes = *self.nodes.get_mut(),
            duration_us = duration.as_micros() as u64,
            trace_id,
            "call"
        );
    }
}
