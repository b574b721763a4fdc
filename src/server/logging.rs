//! Log lines on standard error.
//!
//! Text from outside goes in a field as a string, which both formats quote and escape; never in the
//! message, and never by `%`.

use std::{io, panic};

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::Fixed;

pub(super) fn start(settings: &Fixed) {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        // Reporting a failed write to standard error would panic.
        .log_internal_errors(false);
    let lines =
        if settings.log_as_json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    // The libraries stay silent: at their finer levels they print headers, which hold tokens.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), settings.log_level);
    tracing_subscriber::registry().with(lines).with(ours).init();
    panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panicked")));
}
