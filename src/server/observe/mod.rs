//! What operators see: logs, metrics, and the pool's activity.

mod activity;
mod logging;
mod metrics;
mod results;
mod tally;

pub(super) use activity::Activity;
pub(super) use logging::Log;
pub(super) use metrics::{CallerMetrics, Metrics, Readings};
pub(super) use results::CaseResult;
pub(super) use tally::{Arrival, Tally};
