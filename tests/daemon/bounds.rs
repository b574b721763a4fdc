//! Limits of size and number, and flow control.

use std::future::poll_fn;

use bytes::Bytes;
use prost::Message;
use tokio::net::TcpStream;
use tonic::Code;

use crate::common::cases::*;
use crate::common::proto::{SolveRequest, Verdict};
use crate::common::{Daemon, Setup, wait_for};

#[tokio::test(flavor = "multi_thread")]
async fn a_callers_queue_is_bounded_in_cases_and_takes_no_other_callers_room() {
    let daemon = Daemon::start("pool = { workers = 1, queue = 5 }");
    let first = daemon.client().await;
    let _full = first.solve(vec![endless(); 50]).await;
    daemon.await_load(1, 4);
    // A call's oldest case always has room.
    let _second_call = first.solve(vec![endless(); 50]).await;
    daemon.await_load(1, 5);
    let _second_caller = daemon.client().await.solve(vec![endless(); 50]).await;
    daemon.await_load(1, 10);
}

#[tokio::test(flavor = "multi_thread")]
async fn unread_streams_hold_no_worker_and_stop_no_other_stream_of_their_caller() {
    let daemon = Daemon::start("pool = { workers = 1, queue = 64 }");
    let client = daemon.client().await;
    let long_id = |case| SolveRequest { id: "i".repeat(250), ..case };
    let cases = || (0..1000).flat_map(|_| [yes(), corridor(1000), no(), no()]).map(long_id);
    let mut unread = Vec::new();
    for _ in 0..12 {
        unread.push(client.solve(cases()).await);
    }
    let expected = [Verdict::Yes, Verdict::Yes, Verdict::No, Verdict::No].repeat(1000);
    for _ in 0..3 {
        assert!(verdicts(&client.batch(cases().collect()).await.unwrap()) == expected);
    }
    daemon.await_load(0, 0);
    assert!(daemon.metric("cases_total") < (12 * 3000 + 3 * 4000).into(), "nothing was held back");
    for stream in &mut unread {
        stream.close();
        assert!(verdicts(&stream.rest().await.0) == expected);
    }
}

/// Each request is a frame of its own, as grpcio sends them. h2 counts such frames against a budget.
#[tokio::test(flavor = "multi_thread")]
async fn streams_of_tiny_frames_behind_slow_cases_are_stopped_and_not_dropped() {
    let daemon = Daemon::start("pool = { workers = 1, queue = 1 }");
    let socket = TcpStream::connect(&daemon.address).await.unwrap();
    let (mut connection, driver) = h2::client::handshake(socket).await.unwrap();
    tokio::spawn(driver);
    let framed = |request: SolveRequest| {
        let body = request.encode_to_vec();
        Bytes::from([&[0][..], &(body.len() as u32).to_be_bytes(), &body].concat())
    };
    let tiny = framed(SolveRequest::default());

    let mut streams = Vec::new();
    for queued in 0..8 {
        let head = http::Request::post(format!("{}/tempter.v1.Judge/Solve", daemon.url()));
        let head = head.header("content-type", "application/grpc").body(()).unwrap();
        let (response, mut requests) = connection.send_request(head, false).unwrap();
        requests.send_data(framed(endless()), false).unwrap();
        daemon.await_load(1, queued);
        (0..7000).for_each(|_| requests.send_data(tiny.clone(), false).unwrap());
        // Capacity comes back only when those have been written.
        requests.reserve_capacity(1);
        while requests.capacity() == 0 {
            poll_fn(|cx| requests.poll_capacity(cx)).await.unwrap().unwrap();
        }
        streams.push((response.await.unwrap(), requests));
    }
    let head = http::Request::post(format!("{}/other/Method", daemon.url()));
    let head = head.header("content-type", "application/grpc").body(()).unwrap();
    let response = connection.send_request(head, true).unwrap().0.await.unwrap();
    assert_eq!(response.headers()["grpc-status"], "12");
    daemon.await_load(1, 7);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_maze_of_the_most_cells_fits_a_message_in_any_shape() {
    let daemon = Daemon::start("limits.time_limit = '60s'");
    let row = SolveRequest { want_path: true, ..corridor(1 << 20) };
    let column =
        SolveRequest { rows: row.rows[0].chars().map(String::from).collect(), ..row.clone() };
    let mut stream = daemon.client().await.solve([row, column]).await;
    for letter in ["R", "D"] {
        assert!(stream.next().await.path == letter.repeat((1 << 20) - 1));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_oversized_message_ends_its_call_after_the_answers_before_it() {
    let daemon = Daemon::start("limits.max_message_size = '64KiB'");
    let client = daemon.client().await;
    let (responses, status) =
        client.solve([lasting(20), corridor(70_000), yes()]).await.rest().await;
    assert_eq!((responses.len(), status.code()), (1, Code::OutOfRange));
    assert!(status.message().contains("65536"));
    assert_eq!(client.batch(vec![corridor(70_000)]).await.unwrap_err().code(), Code::OutOfRange);
}

#[tokio::test(flavor = "multi_thread")]
async fn messages_of_countless_empty_parts_are_refused() {
    let daemon = Daemon::start("");
    let client = daemon.client().await;
    let status = client.batch(vec![SolveRequest::default(); 500_000]).await.unwrap_err();
    assert_eq!(status.code(), Code::ResourceExhausted);
    assert!(status.message().contains("limit of 50000"));
    let empty_rows = SolveRequest { rows: vec![String::new(); 2_000_000], ..yes() };
    assert_eq!(client.batch(vec![empty_rows]).await.unwrap()[0].verdict(), Verdict::InvalidCase);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_past_the_stream_limit_waits_in_its_client() {
    let daemon = Daemon::start("limits.max_streams = 2");
    let client = daemon.client().await;
    let (first, _second) = (client.solve([]).await, client.solve([]).await);
    let third = tokio::spawn(async move { client.info().await });
    daemon.client().await.info().await.unwrap();
    assert!(!third.is_finished());
    drop(first);
    third.await.unwrap().unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_connection_past_the_limit_is_refused_with_a_status() {
    let daemon = Daemon::start("limits.max_connections = 1");
    let first = daemon.client().await;
    first.info().await.unwrap();
    let second = daemon.client().await;
    let status = second.info().await.unwrap_err();
    assert_eq!(status.code(), Code::ResourceExhausted);
    assert!(status.message().contains("limit of 1 connections"));

    drop(first);
    daemon.await_metric("open_connections", 0);
    daemon.client().await.info().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn connections_that_never_authenticate_give_way_and_probes_keep_working() {
    let config =
        "limits.max_connections = 4\nauth.clients = [{ name = 'oj', token_file = 'token' }]";
    let daemon = Setup::new(config).file("token", "t").start();
    let mut early = daemon.client().await.with_token("t").solve([]).await;
    let mut strangers = Vec::new();
    for _ in 0..150 {
        let stranger = daemon.client().await;
        stranger.health("").await.unwrap();
        strangers.push(stranger);
    }
    let _silent = [&daemon.address, &daemon.metrics_address].map(|address| {
        (0..200).map(|_| std::net::TcpStream::connect(address).unwrap()).collect::<Vec<_>>()
    });

    let mut callers = Vec::new();
    for _ in 0..3 {
        callers.push(daemon.client().await.with_token("t").solve([]).await);
    }
    assert_eq!(early.ask(yes()).await.verdict(), Verdict::Yes);
    daemon.client().await.health("").await.unwrap();
    assert_eq!(daemon.page("/readyz").0, 200);
    wait_for("strangers to be closed", || {
        (daemon.metric("open_connections") <= 68.0).then_some(())
    });
}
