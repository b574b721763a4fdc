//! What release 0.1.0 promised. Every expected value here is that release's, so a test that fails
//! shows a broken promise: fix the code, and leave the test. `buf breaking` guards `proto/`.

#[path = "../common/mod.rs"]
mod common;
#[path = "../cli/run.rs"]
#[allow(dead_code, reason = "these tests need only a part")]
mod run;

mod commands;
mod configuration;
mod generate;
mod library;
mod metrics;
