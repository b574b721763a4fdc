//! Stopping.

use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::common::cases::*;
use crate::common::proto::{SolveRequest, Verdict};
use crate::common::{Daemon, Signal};

const SLOW_DRAIN: &str = "pool.workers = 1\nserver.drain_timeout = '1h'";

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_answers_what_was_admitted_and_turns_the_rest_away() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut daemon = Daemon::start(SLOW_DRAIN);
        let client = daemon.client().await;
        let mut health = HealthClient::new(client.channel.clone());
        let mut watch = health.watch(HealthCheckRequest::default()).await.unwrap().into_inner();
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
        assert_eq!(daemon.page("/readyz").0, 200);

        let gate = client.solve([endless()]).await;
        let mut idle = client.solve([]).await;
        let mut open = client.solve([lasting(400), yes(), lasting(20)]).await;
        let batch = tokio::spawn({
            let client = client.clone();
            async move { client.batch(vec![lasting(400), no()]).await }
        });
        daemon.await_load(1, 3);

        daemon.signal(signal);
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
        assert_eq!(daemon.page("/readyz").0, 503);
        daemon.logged("message", "draining");
        assert!(std::net::TcpStream::connect(&daemon.address).is_err(), "the port is closed");
        assert_eq!(idle.rest().await.1.code(), Code::Unavailable);
        open.send(yes());

        let (responses, status) = open.rest().await;
        let (undecided, yes, no) = (Verdict::TimeLimitExceeded, Verdict::Yes, Verdict::No);
        assert_eq!(verdicts(&responses), [undecided, yes, undecided]);
        assert_eq!(status.code(), Code::Unavailable);
        assert_eq!(verdicts(&batch.await.unwrap().unwrap()), [undecided, no]);
        assert!(!daemon.has_exited());
        drop(gate);
        assert_eq!(daemon.wait().code(), Some(0));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_waits_for_answers_that_flow_control_holds_back() {
    let mut daemon = Daemon::start(SLOW_DRAIN);
    let cells = 1 << 19;
    let long_walk =
        SolveRequest { want_path: true, time_limit: endless().time_limit, ..corridor(cells) };
    let mut stream = daemon.client().await.solve([long_walk]).await;
    stream.close();
    daemon.await_metric("case_cpu_seconds_count", 1);
    daemon.signal(Signal::TERM);
    assert_eq!(daemon.logged("message", "draining")["open_calls"], 1);
    assert_eq!(stream.next().await.path.len(), cells - 1);
    assert_eq!(daemon.wait().code(), Some(0));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_left_at_the_timeout_or_a_second_signal_gets_no_response() {
    for (config, signals) in
        [("pool.workers = 1\nserver.drain_timeout = '100ms'", 1), (SLOW_DRAIN, 2)]
    {
        let mut daemon = Daemon::start(config);
        let mut stream = daemon.client().await.solve(vec![endless(); 3]).await;
        daemon.await_load(1, 2);
        for _ in 0..signals {
            daemon.signal(Signal::TERM);
            daemon.logged("message", "draining");
        }
        assert_eq!(daemon.wait().code(), Some(0));
        assert_eq!(daemon.logged("message", "stopped")["dropped_calls"], 1);
        let (responses, status) = stream.rest().await;
        assert_eq!((responses.len(), status.code()), (0, Code::Unavailable));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_caller_that_does_not_read_cannot_outstay_the_timeout() {
    let mut daemon = Daemon::start("server.drain_timeout = '100ms'");
    let long_walk =
        SolveRequest { want_path: true, time_limit: endless().time_limit, ..corridor(1 << 19) };
    let _unread = daemon.client().await.solve([long_walk]).await;
    daemon.await_metric("case_cpu_seconds_count", 1);
    daemon.signal(Signal::TERM);
    assert_eq!(daemon.wait().code(), Some(0));
}
