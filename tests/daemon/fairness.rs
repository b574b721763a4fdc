//! Who gets a worker. Endless cases hold them, so an answer shows that it took one over.

use tonic::Code;

use crate::common::cases::*;
use crate::common::proto::{SolveRequest, Verdict};
use crate::common::{Daemon, Setup, wait_for};

const ONE_WORKER: &str = "pool.workers = 1";

#[tokio::test(flavor = "multi_thread")]
async fn any_other_call_takes_a_worker_over_from_slow_cases_that_fill_the_queue() {
    let daemon = Daemon::start("pool = { workers = 1, queue = 8 }");
    let client = daemon.client().await;
    for (priority, queued) in [("live", 7), ("batch", 3)] {
        let slow = client.with("tempter-priority", priority).solve(vec![endless(); 40]).await;
        daemon.await_load(1, queued);
        for caller in [&daemon.client().await, &client] {
            for priority in ["live", "batch"] {
                let cases = vec![no(), corridor(5000), lasting(3)];
                let responses =
                    caller.with("tempter-priority", priority).batch(cases).await.unwrap();
                assert_eq!(
                    verdicts(&responses),
                    [Verdict::No, Verdict::Yes, Verdict::TimeLimitExceeded]
                );
            }
        }
        drop(slow);
        daemon.await_load(0, 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn callers_share_by_weight_however_many_streams_and_connections_they_open() {
    let config = "
        pool.workers = 1
        auth.clients = [
            { name = 'light', token_file = 'light' },
            { name = 'heavy', token_file = 'heavy', weight = 3 },
        ]";
    let daemon = Setup::new(config).file("light", "l").file("heavy", "h").start();
    let mut streams = Vec::new();
    for token in ["l", "l", "l", "l", "l", "l", "h"] {
        streams.push(daemon.client().await.with_token(token).solve([endless()]).await);
    }
    daemon.await_load(1, 6);
    let used = || {
        ["heavy", "light"]
            .map(|name| daemon.metric(&format!("caller_cpu_seconds_total{{caller=\"{name}\"")))
    };
    let before = used();
    let [heavy, light] =
        wait_for("enough CPU time", || Some(used()).filter(|now| now[0] > before[0] + 2.0));
    let ratio = (heavy - before[0]) / (light - before[1]);
    assert!((2.4..3.6).contains(&ratio), "{ratio}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_priority_is_refused() {
    let daemon = Daemon::start("");
    let status = daemon.client().await.with("tempter-priority", "urgent").info().await.unwrap_err();
    assert_eq!(status.code(), Code::InvalidArgument);
    assert!(status.message().contains("live or batch"));
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_that_wait_behind_a_slow_case_leave_the_workers_to_the_callers_other_streams() {
    let daemon = Daemon::start("pool.workers = 4");
    let client = daemon.client().await;
    let _ordered = client.solve([vec![endless()], vec![yes(); 1100]].concat()).await;
    wait_for("the first tries", || daemon.page("/activity").1.contains("running ").then_some(()));
    let _other = client.solve(vec![endless(); 10]).await;
    daemon.await_load(4, 7);
}

#[tokio::test(flavor = "multi_thread")]
async fn large_requests_are_read_in_the_pool_and_the_reading_is_charged() {
    let daemon = Daemon::start(ONE_WORKER);
    let mut rows = vec![".".to_owned(); 1 << 20];
    rows[0] = "S".to_owned();
    let without_a_door = SolveRequest { rows, ..yes() };
    let response = daemon.client().await.batch(vec![without_a_door]).await.unwrap().remove(0);
    assert!(response.error.contains("no door"));
    // No machine reads a million rows in less, and only the pool has a queue.
    let usage = response.usage.unwrap();
    assert!(time(usage.cpu_time).as_micros() > 500 && !time(usage.queue_time).is_zero());
    assert!(
        daemon.logged("message", "call")["cpu_us"].as_u64().unwrap()
            >= time(usage.cpu_time).as_micros() as u64
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_of_callers_with_slow_calls_shuts_out_neither_a_new_one_nor_batch_work() {
    let daemon = Daemon::start(ONE_WORKER);
    let mut streams = Vec::new();
    for _ in 0..20 {
        let client = daemon.client().await;
        for _ in 0..8 {
            streams.push(client.solve([endless()]).await);
        }
    }
    wait_for("many paused cases", || (daemon.metric("paused_cases") >= 64.0).then_some(()));
    for priority in ["live", "batch"] {
        let mut stream = daemon.client().await.with("tempter-priority", priority).solve([]).await;
        assert_eq!(stream.ask(lasting(2)).await.verdict(), Verdict::TimeLimitExceeded);
    }
    assert!(daemon.metric("paused_cases") < 100.0);
}
