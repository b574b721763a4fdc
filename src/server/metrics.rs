//! The Prometheus metrics.

use prometheus::core::Collector;
use prometheus::{
    CounterVec, Histogram, HistogramOpts, IntCounterVec, IntGauge, Opts, Registry, Result,
    TextEncoder,
};

use crate::pool::Load;

/// From a contest case to the longest time limit, in seconds.
const BUCKETS: [f64; 12] = [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0];

pub(super) struct Metrics {
    registry: Registry,
    pub(super) cases: IntCounterVec,
    pub(super) outputs: IntCounterVec,
    pub(super) cpu_by_caller: CounterVec,
    pub(super) calls: IntCounterVec,
    /// Of a case: its queue, wall and CPU time.
    pub(super) times: [Histogram; 3],
    reloads: IntCounterVec,
    queue_depth: IntGauge,
    busy_workers: IntGauge,
    open_streams: IntGauge,
    open_connections: IntGauge,
    tasks: IntGauge,
}

impl Metrics {
    pub(super) fn new(workers: usize) -> Result<Self> {
        let registry = Registry::new_custom(Some("tempter".to_owned()), None)?;
        let gauge = |name, help| register(&registry, IntGauge::new(name, help)?);
        let counter = |name, help, labels: &[&str]| {
            register(&registry, IntCounterVec::new(Opts::new(name, help), labels)?)
        };
        let histogram = |name, help| {
            let options = HistogramOpts::new(name, help).buckets(BUCKETS.to_vec());
            register(&registry, Histogram::with_opts(options)?)
        };
        gauge("workers", "Threads that solve cases.")?.set(workers as i64);
        let cpu = Opts::new("caller_cpu_seconds_total", "CPU time of the cases answered.");
        Ok(Self {
            cases: counter("cases_total", "Cases answered.", &["caller", "verdict"])?,
            outputs: counter("outputs_total", "Outputs graded.", &["caller", "outcome"])?,
            cpu_by_caller: register(&registry, CounterVec::new(cpu, &["caller"])?)?,
            calls: counter("calls_total", "Judge calls ended or refused.", &["method", "code"])?,
            times: [
                histogram("case_queue_seconds", "How long a case waited for a thread.")?,
                histogram("case_wall_seconds", "How long a case ran, by the wall clock.")?,
                histogram("case_cpu_seconds", "How long a case ran, by the CPU clock.")?,
            ],
            reloads: counter("reloads_total", "Reloads of the configuration.", &["result"])?,
            queue_depth: gauge("queue_depth", "Cases waiting for a worker.")?,
            busy_workers: gauge("busy_workers", "Workers that are solving a case.")?,
            open_streams: gauge("open_streams", "Judge calls in progress.")?,
            open_connections: gauge("open_connections", "Open gRPC connections.")?,
            tasks: gauge("runtime_tasks", "Tasks alive on the network threads.")?,
            registry,
        })
    }

    pub(super) fn count_reload(&self, succeeded: bool) {
        self.reloads.with_label_values(&[if succeeded { "ok" } else { "failed" }]).inc();
    }

    /// The text format, with the gauges as they are given.
    pub(super) fn render(&self, load: Load, streams: usize, connections: usize) -> Result<String> {
        self.queue_depth.set(load.queued as i64);
        self.busy_workers.set(load.busy_workers as i64);
        self.open_streams.set(streams as i64);
        self.open_connections.set(connections as i64);
        self.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

fn register<M: Collector + Clone + 'static>(registry: &Registry, metric: M) -> Result<M> {
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}
