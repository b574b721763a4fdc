//! How time and memory grow.

use std::time::Instant;

use tokio::task::{JoinSet, block_in_place};

use crate::common::cases::yes;
use crate::common::proto::SolveRequest;
use crate::common::{Daemon, Flood, churn};
use crate::load::{Cases, round_trips, stream};
use crate::report::{Sample, figure, goal};

/// The seconds and the peak MiB that a fresh daemon takes for so many streams of so many cases.
async fn cost(cases: &Cases, (streams, count): (usize, usize)) -> (f64, f64) {
    let daemon = Daemon::start("");
    let client = daemon.client().await;
    let started = Instant::now();
    let streams = (0..streams).map(|_| stream(client.clone(), cases.clone(), count));
    streams.collect::<JoinSet<_>>().join_all().await;
    (started.elapsed().as_secs_f64(), daemon.memory("VmHWM"))
}

pub(crate) async fn scaling() {
    let cases = Cases::of("contest-random");
    for (what, small, large) in
        [("cases", (1, 200_000), (1, 2_000_000)), ("streams", (25, 10_000), (250, 10_000))]
    {
        let mut rounds = Vec::new();
        for _ in 0..5 {
            rounds.push((cost(&cases, small).await, cost(&cases, large).await));
        }
        let time: Sample = rounds.iter().map(|(small, large)| large.0 / small.0).collect();
        goal(
            &format!("ten times the {what}: time ratio"),
            &time,
            "at most 12",
            time.median() <= 12.0,
        );
        let small: Sample = rounds.iter().map(|(small, _)| small.1).collect();
        let large: Sample = rounds.iter().map(|(_, large)| large.1).collect();
        figure(&format!("peak MiB with the fewer {what}"), &small);
        match what {
            "cases" => {
                let is_flat = large.median() < small.median() + 1.0;
                goal("peak MiB with ten times as many", large, "within 1 MiB of that", is_flat);
            }
            _ => figure("peak MiB with ten times as many", large),
        }
    }
}

/// The first rounds fill the allocator's pools, so a leak shows as growth after them.
pub(crate) async fn leaks() {
    let daemon = Daemon::start("");
    let mut resident = Vec::new();
    for _ in 0..100 {
        churn(&daemon, 1000).await;
        // The client's connections close on this same thread, so it must not simply block.
        block_in_place(|| daemon.await_metric("open_connections", 0));
        daemon.await_load(0, 0);
        resident.push(daemon.memory("VmRSS"));
    }
    let [earlier, later]: [Sample; 2] =
        [&resident[40..70], &resident[70..]].map(|rounds| rounds.iter().copied().collect());
    figure("MiB after 41,000 to 70,000 dropped streams", &earlier);
    let is_flat = later.median() < earlier.median() + 2.0;
    goal("MiB after 71,000 to 100,000", later, "within 2 MiB of that", is_flat);
}

/// Messages of 4 MiB that the generated types would take 48 and 176 MiB to hold.
pub(crate) async fn decode() {
    let daemon = Daemon::start("");
    let client = daemon.client().await;
    let before = daemon.memory("VmHWM");
    let empty_rows = SolveRequest { rows: vec![String::new(); 2_000_000], ..yes() };
    client.batch(vec![empty_rows]).await.unwrap();
    client.batch(vec![SolveRequest::default(); 2_000_000]).await.unwrap_err();
    let growth = daemon.memory("VmHWM") - before;
    goal("MiB for 4 MiB of empty rows or requests", growth, "at most 16", growth <= 16.0);
}

pub(crate) async fn flood() {
    let daemon = Daemon::start("");
    let flood = Flood::until_stopped(&daemon);
    figure("cases that grpcio sent before it was stopped", flood.sent);
    let times = round_trips(&daemon.client().await, &Cases::of("contest-random"), 2000).await;
    figure("another caller meanwhile, median microseconds", times.median());
    flood.read_all();
    let peak = daemon.memory("VmHWM");
    goal("peak MiB, once every answer was read", peak, "under 64", peak < 64.0);
}
