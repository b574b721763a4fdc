//! Calls that end early, and what they leave behind.

use std::io::Read;

use tonic::Code;

use crate::common::cases::*;
use crate::common::{Daemon, PATIENCE, Relay, wait_for};

const ONE_WORKER: &str = "pool.workers = 1";

#[tokio::test(flavor = "multi_thread")]
async fn a_cancel_stops_the_calls_running_and_queued_cases_and_no_others() {
    let daemon = Daemon::start(ONE_WORKER);
    let client = daemon.client().await;
    let cancelled = client.solve(vec![endless(); 5]).await;
    daemon.await_load(1, 4);
    let _other = client.solve(vec![endless(); 2]).await;
    daemon.await_load(1, 6);

    drop(cancelled);
    daemon.await_load(1, 1);
    assert_eq!(daemon.logged("code", "Cancelled")["cases"], 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancel_stops_a_batch() {
    let daemon = Daemon::start(ONE_WORKER);
    let client = daemon.client().await;
    let call = tokio::spawn({
        let client = client.clone();
        async move { client.batch(vec![endless(); 5]).await }
    });
    daemon.await_load(1, 4);
    call.abort();
    daemon.await_load(0, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_daemon_enforces_a_deadline_itself() {
    let daemon = Daemon::start(ONE_WORKER);
    // tonic's client watches this only until the response's headers come.
    let client = daemon.client().await.with("grpc-timeout", "1500m");
    let (mut busy, mut idle) = (client.solve(vec![endless(); 5]).await, client.solve([]).await);
    client.batch(vec![endless()]).await.unwrap_err();
    for stream in [&mut busy, &mut idle] {
        let (responses, status) = stream.rest().await;
        assert_eq!((responses.len(), status.code()), (0, Code::DeadlineExceeded));
    }
    daemon.await_load(0, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_case_counts_in_the_metrics_and_the_log() {
    let daemon = Daemon::start(ONE_WORKER);
    let stream = daemon.client().await.solve([endless()]).await;
    let cpu = || daemon.metric("caller_cpu_seconds_total");
    wait_for("some CPU time", || (cpu() > 0.05).then_some(()));
    drop(stream);
    let line = daemon.logged("code", "Cancelled");
    assert!((line["cpu_us"].as_f64().unwrap() / 1e6 - cpu()).abs() < 1e-5, "{line}");
    assert!(line["nodes"].as_u64().unwrap() > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_connection_stops_its_cases() {
    let daemon = Daemon::start(ONE_WORKER);
    let (client, mut relay) = Relay::connect(&daemon).await;
    let _stream = client.solve(vec![endless(); 5]).await;
    daemon.await_load(1, 4);
    relay.cut().await;
    daemon.await_load(0, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn keepalive_finds_a_dead_peer_and_one_that_never_speaks() {
    let daemon = Daemon::start(
        "pool.workers = 1\nserver = { keepalive_interval = '100ms', keepalive_timeout = '2s' }",
    );
    let mut silent = std::net::TcpStream::connect(&daemon.address).unwrap();
    let (client, mut relay) = Relay::connect(&daemon).await;
    let _stream = client.solve(vec![endless(); 5]).await;
    daemon.await_load(1, 4);
    relay.freeze();
    daemon.await_load(0, 0);

    silent.set_read_timeout(Some(PATIENCE)).unwrap();
    silent.read_to_end(&mut Vec::new()).unwrap();
    daemon.await_metric("open_connections", 0);
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_streams_dropped_at_random_leave_nothing_behind() {
    use crate::common::churn;

    let daemon = Daemon::start("pool = { workers = 2, queue = 16 }");
    let held = || (daemon.metric("runtime_tasks") as usize, daemon.threads_and_descriptors());
    // The task that accepts may start after the log says that the daemon listens.
    daemon.client().await.health("").await.unwrap();
    daemon.await_metric("open_connections", 0);
    // A scrape holds a task and a descriptor for a moment after it has been read.
    let at_rest = (0..50).map(|_| held()).min().unwrap();
    churn(&daemon, 1000).await;
    daemon.await_load(0, 0);
    daemon.await_metric("open_streams", 0);
    daemon.await_metric("open_connections", 0);
    wait_for("tasks, threads and descriptors to go", || (held() == at_rest).then_some(()));
    assert_eq!(daemon.metric("calls_total"), 1000.0);
}
