//! The client library, `tempter solve --server` and `tempter status`, against real daemons.

#[path = "../common/mod.rs"]
mod common;
#[path = "../cli/contest.rs"]
mod contest;
#[path = "../cli/run.rs"]
mod run;

mod access;
mod grade;
mod library;
mod resend;
mod solve;
mod status;
