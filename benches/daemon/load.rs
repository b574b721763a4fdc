//! The ways in which the benchmarks load a server.

use std::sync::Arc;
use std::time::Instant;

use crate::common::Client;
use crate::common::cases::{answers, corpus};
use crate::common::proto::{SolveRequest, Verdict};
use crate::report::Sample;

/// Cases to send round and round, and their verdicts if the server gives true ones.
#[derive(Clone)]
pub(crate) struct Cases {
    requests: Arc<[SolveRequest]>,
    verdicts: Option<Arc<[Verdict]>>,
}

impl Cases {
    pub(crate) fn of(name: &str) -> Self {
        Self { requests: corpus(name).into(), verdicts: Some(answers(name).into()) }
    }

    pub(crate) fn unchecked(requests: Vec<SolveRequest>) -> Self {
        Self { requests: requests.into(), verdicts: None }
    }

    fn request(&self, index: usize) -> SolveRequest {
        self.requests[index % self.requests.len()].clone()
    }

    fn check(&self, index: usize, verdict: Verdict) {
        if let Some(verdicts) = &self.verdicts {
            assert_eq!(verdict, verdicts[index % verdicts.len()], "case {index}");
        }
    }
}

/// The seconds that it takes to stream `count` cases as fast as flow control allows.
pub(crate) async fn stream(client: Client, cases: Cases, count: usize) -> f64 {
    let started = Instant::now();
    let source = cases.clone();
    let requests = tokio_stream::iter((0..count).map(move |index| source.request(index)));
    let mut responses = client.judge().solve(client.request(requests)).await.unwrap().into_inner();
    let mut answered = 0;
    while let Some(response) = responses.message().await.unwrap() {
        cases.check(answered, response.verdict());
        answered += 1;
    }
    assert_eq!(answered, count);
    started.elapsed().as_secs_f64()
}

/// The microseconds that each of `count` cases takes, one at a time on an open stream.
pub(crate) async fn round_trips(client: &Client, cases: &Cases, count: usize) -> Sample {
    let mut stream = client.solve([]).await;
    let mut times = Vec::with_capacity(count);
    for index in 0..count {
        let (request, started) = (cases.request(index), Instant::now());
        let response = stream.ask(request).await;
        times.push(started.elapsed().as_secs_f64() * 1e6);
        cases.check(index, response.verdict());
    }
    times.into_iter().collect()
}
