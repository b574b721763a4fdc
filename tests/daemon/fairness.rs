//! Who gets a worker next. An endless case freezes the pool, so the order shows without a clock.

use tempter::{Case, DoorRule, Limits, Maze, Solver};
use tonic::Code;

use crate::common::cases::*;
use crate::common::proto::{SolveRequest, Verdict};
use crate::common::{Daemon, Setup};

const ONE_WORKER: &str = "pool.workers = 1";

/// Too long for the connection's own thread, and short enough for the express lane.
fn middling() -> SolveRequest {
    let is_middling = |request: &SolveRequest| {
        let maze = Maze::from_rows(&request.rows).unwrap();
        let case = Case::new(maze, request.steps, DoorRule::Exact).unwrap();
        (2000..16_000).contains(&Solver::new().solve(&case, Limits::default()).nodes)
    };
    (5..14).map(|power| corridor(1 << power)).find(is_middling).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn quick_cases_pass_slow_ones_that_hold_every_worker() {
    let daemon = Daemon::start(ONE_WORKER);
    let rejudge = daemon.client().await;
    let _slow = rejudge.solve(vec![endless(); 40]).await;
    daemon.await_load(1, 39);
    for client in [daemon.client().await, rejudge] {
        let mut stream = client.solve([]).await;
        assert_eq!(stream.ask(no()).await.verdict(), Verdict::No);
        assert_eq!(stream.ask(middling()).await.verdict(), Verdict::Yes);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_live_case_waits_for_one_batch_case_at_most_even_when_they_fill_the_queue() {
    let daemon = Daemon::start("pool = { workers = 1, queue = 8 }");
    let live = daemon.client().await;
    let batch = live.with("tempter-priority", "batch");
    let running = batch.solve([endless()]).await;
    daemon.await_load(1, 0);
    let _waiting = batch.solve(vec![endless(); 20]).await;
    daemon.await_load(1, 3);

    let mut stream = live.solve(vec![lasting(20); 3]).await;
    daemon.await_load(1, 6);
    drop(running);
    stream.close();
    assert_eq!(verdicts(&stream.rest().await.0), [Verdict::TimeLimitExceeded; 3]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_caller_goes_before_a_backlog() {
    let daemon = Daemon::start(ONE_WORKER);
    let first = daemon.client().await;
    let running = first.solve([endless()]).await;
    daemon.await_load(1, 0);
    let _backlog = first.solve(vec![endless(); 5]).await;
    daemon.await_load(1, 5);

    let mut stream = daemon.client().await.solve([lasting(20)]).await;
    daemon.await_load(1, 6);
    drop(running);
    assert_eq!(stream.next().await.verdict(), Verdict::TimeLimitExceeded);
}

#[tokio::test(flavor = "multi_thread")]
async fn callers_share_by_weight_however_many_streams_and_connections_they_open() {
    let config = "
        pool.workers = 1
        auth.allow_anonymous = true
        auth.clients = [
            { name = 'light', token_file = 'light' },
            { name = 'heavy', token_file = 'heavy', weight = 3 },
        ]";
    let daemon = Setup::new(config).file("light", "l").file("heavy", "h").start();
    let gate = daemon.client().await.solve([endless()]).await;
    daemon.await_load(1, 0);
    let mut light = Vec::new();
    for _ in 0..8 {
        light.push(daemon.client().await.with_token("l").solve(vec![lasting(20); 4]).await);
    }
    let mut heavy = daemon.client().await.with_token("h").solve(vec![lasting(20); 30]).await;
    heavy.send(endless());
    daemon.await_load(1, 63);

    drop(gate);
    for _ in 0..30 {
        heavy.next().await;
    }
    let light_cases = daemon.metric("cases_total{caller=\"light\"");
    assert!((7.0..=13.0).contains(&light_cases), "{light_cases} cases beside 30");
}

#[tokio::test(flavor = "multi_thread")]
async fn first_tries_at_a_long_queue_do_not_cost_its_caller_turns() {
    let daemon = Daemon::start(ONE_WORKER);
    let gate = daemon.client().await.solve([endless()]).await;
    daemon.await_load(1, 0);
    let mut short = daemon.client().await.solve([lasting(20), lasting(20), endless()]).await;
    daemon.await_load(1, 3);
    let mut long = daemon.client().await.solve(vec![lasting(20); 300]).await;
    // The express lane reaches this one only after it has tried all the others.
    assert_eq!(long.ask(unordered(middling())).await.index, 300);

    drop(gate);
    assert_eq!(long.next().await.index, 0);
    assert_eq!(short.next().await.index, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_priority_is_refused() {
    let daemon = Daemon::start("");
    let status = daemon.client().await.with("tempter-priority", "urgent").info().await.unwrap_err();
    assert_eq!(status.code(), Code::InvalidArgument);
    assert!(status.message().contains("live or batch"));
}
