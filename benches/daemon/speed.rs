//! How fast cases and outputs pass through.

use std::time::Instant;

use crate::common::cases::{corpus, data};
use crate::common::proto::grade_request::Test;
use crate::common::proto::{GradeRequest, Outcome};
use crate::common::{Client, Daemon};
use crate::echo::Echo;
use crate::load::{Cases, round_trips, stream};
use crate::report::{Sample, figure, goal};

const ROUNDS: usize = 11;

/// Measures the daemon and the echo server by turns: a sample of each, and of each round's ratio.
async fn alternate<F: Future<Output = f64>>(measure: impl Fn(Client, Cases) -> F) -> [Sample; 3] {
    let (daemon, echo) = (Daemon::start(""), Echo::start());
    let sides = [
        (daemon.client().await, Cases::of("contest-random")),
        (Client::connect(&echo.address).await, Cases::unchecked(corpus("contest-random"))),
    ];
    let mut rounds = Vec::new();
    for round in 0..=ROUNDS {
        let mut figures = [0.0; 2];
        for side in [round % 2, 1 - round % 2] {
            let (client, cases) = sides[side].clone();
            figures[side] = measure(client, cases).await;
        }
        rounds.push([figures[0], figures[1], figures[0] / figures[1]]);
    }
    // The first round warms up.
    [0, 1, 2].map(|column| rounds[1..].iter().map(|round| round[column]).collect())
}

pub(crate) async fn throughput() {
    let rate = |client, cases| async { 500.0 / stream(client, cases, 500_000).await };
    let [daemon, echo, ratio] = alternate(rate).await;
    figure("daemon, thousands of contest-random cases a second", daemon);
    figure("echo server", echo);
    goal("ratio", &ratio, "at least 0.75", ratio.median() >= 0.75);
}

pub(crate) async fn round_trip() {
    let median = |client, cases| async move { round_trips(&client, &cases, 5000).await.median() };
    let [daemon, echo, ratio] = alternate(median).await;
    figure("daemon, median microseconds", daemon);
    figure("echo server", echo);
    goal("ratio", &ratio, "at most 1.5", ratio.median() <= 1.5);
}

/// What the default of `pool.queue` is chosen by: a stream in which some cases go to the workers.
pub(crate) async fn queue_sizes() {
    let cases = Cases::of("contest-hard");
    let sizes = [1, 16, 64, 256, 1024, 4096, 16384];
    let daemons = sizes.map(|size| Daemon::start(&format!("pool.queue = {size}")));
    let mut rates = sizes.map(|_| Vec::new());
    for _ in 0..5 {
        for (daemon, rates) in daemons.iter().zip(&mut rates) {
            rates.push(50.0 / stream(daemon.client().await, cases.clone(), 50_000).await);
        }
    }
    for (size, rates) in sizes.into_iter().zip(rates) {
        let what = format!("queue {size}, thousands of contest-hard cases a second");
        figure(&what, Sample::from_iter(rates));
    }
}

/// Outputs of 1,000 cases each, on one stream. Every tenth is wrong in its last answer.
pub(crate) async fn grade() {
    let daemon = Daemon::start("");
    let client = daemon.client().await;
    let run = async |outputs: usize| {
        let (input, right) = (data("seven-hard.in"), data("seven-hard.ans"));
        let (rest, last) = right.trim_end().rsplit_once('\n').unwrap();
        let wrong = format!("{rest}\n{}\n", if last == "YES" { "NO" } else { "YES" });
        let request = move |index| GradeRequest {
            test: Some(if index == 0 {
                Test::Input(input.clone().into())
            } else {
                Test::SameInput(true)
            }),
            output: if index % 10 == 9 { wrong.clone() } else { right.clone() }.into(),
            ..Default::default()
        };
        let started = Instant::now();
        let requests = tokio_stream::iter((0..outputs).map(request));
        let mut responses = client.judge().grade(requests).await.unwrap().into_inner();
        for index in 0..outputs {
            let expected = if index % 10 == 9 { Outcome::WrongAnswer } else { Outcome::Accepted };
            assert_eq!(responses.message().await.unwrap().unwrap().outcome(), expected);
        }
        outputs as f64 / started.elapsed().as_secs_f64()
    };
    let mut rates = Vec::new();
    for _ in 0..5 {
        rates.push(run(10_000).await);
    }
    let (rates, before) = (Sample::from_iter(rates), daemon.memory("VmHWM"));
    goal("10,000 outputs, a second", &rates, "at least 5000", rates.median() >= 5000.0);
    figure("peak MiB", before);
    run(100_000).await;
    let after = daemon.memory("VmHWM");
    goal("peak MiB after 100,000 more", after, "within 1 MiB of that", after < before + 1.0);
}
