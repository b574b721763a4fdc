//! The memory budget. The benchmarks measure RSS under the same loads at full size.

use bytes::Bytes;
use h2::SendStream;
use h2::client::{ResponseFuture, SendRequest};
use prost::Message;
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::common::cases::*;
use crate::common::proto::grade_request::Test;
use crate::common::proto::{BatchSolveRequest, GradeRequest, Outcome, SolveRequest, Verdict};
use crate::common::{Daemon, wait_for};

const MIB: f64 = (1 << 20) as f64;

/// 8 MiB for all that is not running.
const SMALL_POOL: &str = "pool = { workers = 2, memory = '64MiB' }\nlimits.time_limit = '60s'";

async fn connect(daemon: &Daemon) -> SendRequest<Bytes> {
    let socket = TcpStream::connect(&daemon.address).await.unwrap();
    let mut builder = h2::client::Builder::new();
    let (connection, driver) =
        builder.initial_connection_window_size(1 << 30).handshake(socket).await.unwrap();
    tokio::spawn(driver);
    connection
}

/// Starts a call, and sends a message's prefix and then these bytes.
async fn begin(
    daemon: &Daemon,
    method: &str,
    length: usize,
    bytes: &[u8],
) -> (ResponseFuture, SendStream<Bytes>) {
    let head = http::Request::post(format!("{}/tempter.v1.Judge/{method}", daemon.url()));
    let head = head.header("content-type", "application/grpc").body(()).unwrap();
    let (response, mut request) = connect(daemon).await.send_request(head, false).unwrap();
    let framed = [&[0][..], &(length as u32).to_be_bytes(), bytes].concat();
    request.send_data(framed.into(), bytes.len() == length).unwrap();
    (response, request)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_callers_queue_is_bounded_in_bytes() {
    let daemon = Daemon::start("pool = { workers = 1, queue_memory = '4MiB' }");
    let client = daemon.client().await;
    // Each counts as 2 MiB while it is read, and as 640 KiB after.
    let _stream = client.solve(vec![large_and_endless(1 << 20); 8]).await;
    daemon.await_load(1, 3);
    assert_eq!(client.batch(vec![yes()]).await.unwrap()[0].verdict(), Verdict::Yes);
    daemon.await_load(1, 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn many_large_calls_at_once_are_all_answered_within_the_budget() {
    let daemon = Daemon::start(SMALL_POOL);
    let mut calls = JoinSet::new();
    for _ in 0..4 {
        let client = daemon.client().await;
        for _ in 0..6 {
            let (client, large) =
                (client.clone(), SolveRequest { want_path: true, ..corridor(200_000) });
            calls.spawn(async move { client.batch(vec![large; 3]).await.unwrap() });
        }
    }
    while let Some(responses) = calls.join_next().await {
        assert!(responses.unwrap().iter().all(|response| response.path.len() == 199_999));
        assert!(daemon.metric("memory_used_bytes") <= 64.0 * MIB);
    }
    daemon.await_metric("memory_used_bytes", 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_streams_keep_nothing_of_their_large_requests() {
    let daemon = Daemon::start(SMALL_POOL);
    let client = daemon.client().await;
    let test = Some(Test::Input("1 2 1 SD 0 0 0".into()));
    let request = GradeRequest {
        test,
        output: ("YES".to_owned() + &" ".repeat(1 << 20)).into(),
        ..Default::default()
    };
    let mut streams = Vec::new();
    for _ in 0..100 {
        streams.push(client.grade().await.unwrap());
    }
    streams.iter().for_each(|stream| stream.send(request.clone()));
    for stream in &mut streams {
        assert_eq!(stream.next().await.outcome(), Outcome::Accepted);
    }
    wait_for("the memory to be free", || {
        (daemon.metric("memory_used_bytes") < 0.1 * MIB).then_some(())
    });
    #[cfg(target_os = "linux")]
    assert!(daemon.memory("VmHWM") < 90.0, "the requests alone are 100 MiB");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_counts_from_its_prefix_and_one_that_stalls_holds_up_large_ones_only_for_a_while()
{
    let daemon = Daemon::start(&format!("{SMALL_POOL}\nserver.keepalive_timeout = '3s'"));
    let (stalled, _request) = begin(&daemon, "BatchSolve", 4 << 20, b"").await;
    wait_for("a reservation", || (daemon.metric("memory_used_bytes") > 8.0 * MIB).then_some(()));
    let client = daemon.client().await;
    let large = tokio::spawn({
        let client = client.clone();
        async move { client.batch(vec![corridor(200_000)]).await }
    });
    assert_eq!(
        verdicts(&client.batch(vec![yes(), corridor(1000)]).await.unwrap()),
        [Verdict::Yes; 2]
    );

    assert_eq!(verdicts(&large.await.unwrap().unwrap()), [Verdict::Yes]);
    assert_eq!(daemon.metric("calls_total{code=\"Unavailable\""), 1.0);
    assert_eq!(stalled.await.unwrap().headers()["grpc-status"], "14");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_response_counts_until_it_is_read() {
    let daemon = Daemon::start("");
    let body =
        BatchSolveRequest { requests: vec![SolveRequest::default(); 20_000] }.encode_to_vec();
    let (response, request) = begin(&daemon, "BatchSolve", body.len(), &body).await;
    let mut unread = response.await.unwrap().into_body();
    unread.data().await.unwrap().unwrap();
    assert!(daemon.metric("memory_used_bytes") > 0.5 * MIB);
    drop((unread, request));
    daemon.await_metric("memory_used_bytes", 0);
}
