//! Fairness, cancelling and accounting, by the clock.

use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::common::cases::{endless, lasting, time};
use crate::common::proto::SolveResponse;
use crate::common::{Daemon, Relay, Setup};
use crate::load::{Cases, round_trips, stream};
use crate::report::{Sample, figure, goal};

const ONE_WORKER: &str = "pool.workers = 1";

fn cpu_seconds(response: &SolveResponse) -> f64 {
    time(response.usage.unwrap().cpu_time).as_secs_f64()
}

/// Another caller's round trips, for the first five seconds of 40 two-second cases on one worker.
pub(crate) async fn fairness() {
    for name in ["contest-hard", "seven-hard"] {
        let (daemon, cases) = (Daemon::start(ONE_WORKER), Cases::of(name));
        let (client, rejudge) = (daemon.client().await, daemon.client().await);
        let _slow = rejudge.solve(vec![lasting(2000); 40]).await;
        let (started, mut rounds) = (Instant::now(), Vec::new());
        while started.elapsed() < Duration::from_secs(5) {
            rounds.push(round_trips(&client, &cases, 2000).await);
        }
        let p99: Sample = rounds.iter().map(|times| times.quantile(0.99) / 1e3).collect();
        let what = format!("{name}: p99 of each 2,000 cases, ms");
        goal(&what, &p99, "all under 20", p99.most() < 20.0);
        figure("slowest case, ms", rounds.iter().map(Sample::most).fold(0.0, f64::max) / 1e3);
    }
}

/// The lighter caller opens four connections to the heavier one's two.
pub(crate) async fn weights() {
    let of_length = |milliseconds| Cases::unchecked(vec![lasting(milliseconds)]);
    for (workers, what, cases) in
        [(1, "2 ms", of_length(2)), (1, "50 ms", of_length(50)), (2, "20 ms", of_length(20))]
    {
        let ratio = cpu_ratio(workers, cases).await;
        let what = format!("CPU ratio, {workers} worker(s), {what} cases");
        goal(&what, ratio, "2.7 to 3.3", (2.7..=3.3).contains(&ratio));
    }
    // These seldom reach a worker, so they show how the network threads are shared.
    for name in ["seven-hard", "contest-hard", "contest-random"] {
        figure(&format!("CPU ratio, 1 worker, {name} cases"), cpu_ratio(1, Cases::of(name)).await);
    }
}

async fn cpu_ratio(workers: usize, cases: Cases) -> f64 {
    let config = format!(
        "pool.workers = {workers}
         auth.clients = [
             {{ name = 'light', token_file = 'light' }},
             {{ name = 'heavy', token_file = 'heavy', weight = 3 }},
         ]"
    );
    let daemon = Setup::new(config).file("light", "l").file("heavy", "h").start();
    let mut callers = JoinSet::new();
    for token in ["h", "h", "l", "l", "l", "l"] {
        callers.spawn(stream(daemon.client().await.with_token(token), cases.clone(), usize::MAX));
    }
    let used = || {
        let series = |name| format!("caller_cpu_seconds_total{{caller=\"{name}\"}}");
        ["heavy", "light"].map(|name| daemon.metric(&series(name)))
    };
    sleep(Duration::from_secs(2)).await;
    let before = used();
    sleep(Duration::from_secs(6)).await;
    let after = used();
    callers.shutdown().await;
    (after[0] - before[0]) / (after[1] - before[1])
}

/// From the event until the metrics show no busy worker and no queued case.
pub(crate) async fn cancel() {
    let daemon = Daemon::start("pool.workers = 2");
    let cases = vec![endless(); 20];
    for event in ["cancel", "dropped connection", "deadline"] {
        let mut times = Vec::new();
        for round in 0..15 {
            let (client, mut relay) = Relay::connect(&daemon).await;
            // Each round meets the solver in another phase.
            let running = Duration::from_millis(150 + 17 * round);
            let timeout = if event == "deadline" { running.as_millis() } else { 60_000 };
            let happens = Instant::now() + running;
            let stream =
                client.with("grpc-timeout", &format!("{timeout}m")).solve(cases.clone()).await;
            sleep(happens - Instant::now()).await;
            match event {
                "cancel" => drop(stream),
                "dropped connection" => relay.cut().await,
                _ => {}
            }
            tokio::task::block_in_place(|| daemon.await_load(0, 0));
            times.push(happens.elapsed().as_secs_f64() * 1e3);
        }
        let times = Sample::from_iter(times);
        goal(&format!("{event}, ms"), &times, "all within 50", times.most() <= 50.0);
    }
}

pub(crate) async fn time_limit() {
    let daemon = Daemon::start("");
    let responses = daemon.client().await.batch(vec![lasting(500); 12]).await.unwrap();
    let over: Sample = responses.iter().map(|it| (cpu_seconds(it) / 0.5 - 1.0) * 100.0).collect();
    let is_met = over.quantile(0.0) >= 0.0 && over.most() <= 4.0;
    goal("CPU time past a 500 ms limit, %", over, "all within 4", is_met);
}

pub(crate) async fn accounting() {
    let daemon = Daemon::start("");
    let responses = daemon.client().await.batch(vec![lasting(300); 30]).await.unwrap();
    let (reported, charged) =
        (responses.iter().map(cpu_seconds).sum::<f64>(), daemon.cpu_seconds());
    figure("sum of cpu_time, s", reported);
    figure("charged by the kernel to the process, s", charged);
    let error = (reported / charged - 1.0) * 100.0;
    goal("difference, %", error, "within 5", error.abs() <= 5.0);
}
