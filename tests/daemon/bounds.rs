//! Limits of size and number, and flow control.

use std::future::poll_fn;

use bytes::Bytes;
use prost::Message;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tonic::Code;

use crate::common::cases::*;
use crate::common::proto::{BatchSolveRequest, SolveRequest, Verdict};
use crate::common::{Daemon, PATIENCE};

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
async fn queues_are_bounded_in_bytes_each_and_together() {
    let cells = 1 << 20;
    // Such a maze and its walk are reckoned at 640 KiB.
    for config in ["pool.queue_memory = '2MiB'", "pool.memory = '515MiB'"] {
        let daemon =
            Daemon::start(&format!("{config}\npool.workers = 1\nlimits.memory_limit = '512MiB'"));
        let client = daemon.client().await;
        let running = client.solve([endless()]).await;
        daemon.await_load(1, 0);
        let large = SolveRequest { time_limit: endless().time_limit, ..corridor(cells) };
        let mut stream = client.solve(vec![large; 6]).await;
        daemon.await_load(1, 3);
        assert_eq!(client.batch(vec![yes()]).await.unwrap()[0].verdict(), Verdict::Yes);
        assert_eq!(daemon.metric("queue_depth"), 3.0);

        drop(running);
        stream.close();
        assert_eq!(verdicts(&stream.rest().await.0), [Verdict::Yes; 6]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_callers_and_cases_too_large_for_the_queues_leave_memory_for_others() {
    // A large case is reckoned at 640 KiB. Of 3 MiB the callers get three and one; of 512 KiB, none.
    for (memory, admitted) in [("515MiB", [3, 4]), ("524800KiB", [1, 2])] {
        let daemon = Daemon::start(&format!(
            "pool = {{ workers = 1, memory = '{memory}' }}\nlimits.memory_limit = '512MiB'"
        ));
        let mut streams = vec![daemon.client().await.solve([endless()]).await];
        daemon.await_load(1, 0);
        let large = SolveRequest { time_limit: endless().time_limit, ..corridor(1 << 20) };
        for queued in admitted {
            streams.push(daemon.client().await.solve(vec![large.clone(); 6]).await);
            daemon.await_load(1, queued);
        }
        streams.push(daemon.client().await.solve(vec![endless(); 10]).await);
        daemon.await_load(1, admitted[1] + 10);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_batch_waits_for_room_behind_its_callers_others_of_that_priority_only() {
    let daemon = Daemon::start("pool = { workers = 1, queue_memory = '1MiB' }");
    let client = daemon.client().await;
    let large = |first| [vec![first], vec![SolveRequest::default(); 5000]].concat();
    let start = |requests| {
        let client = client.clone();
        tokio::spawn(async move { client.batch(requests).await.unwrap().len() })
    };
    let slow = start(large(endless()));
    daemon.await_load(1, 0);
    let waiting = start(large(yes()));
    daemon.await_metric("open_streams", 2);

    client.batch(vec![yes(); 100]).await.unwrap();
    client.with("tempter-priority", "batch").batch(large(yes())).await.unwrap();
    daemon.client().await.batch(large(yes())).await.unwrap();
    assert!(!waiting.is_finished());
    slow.abort();
    assert_eq!(timeout(PATIENCE, waiting).await.unwrap().unwrap(), 5001);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_keeps_its_room_until_its_response_is_read() {
    let daemon = Daemon::start("pool.queue_memory = '1MiB'");
    let socket = TcpStream::connect(&daemon.address).await.unwrap();
    let mut builder = h2::client::Builder::new();
    builder.initial_connection_window_size(1 << 30);
    let (mut connection, driver) = builder.handshake::<_, Bytes>(socket).await.unwrap();
    tokio::spawn(driver);
    let mut start = |cases| {
        let body = BatchSolveRequest { requests: vec![SolveRequest::default(); cases] };
        let body = body.encode_to_vec();
        let head = http::Request::post(format!("{}/tempter.v1.Judge/BatchSolve", daemon.url()));
        let head = head.header("content-type", "application/grpc").body(()).unwrap();
        let (response, mut request) = connection.send_request(head, false).unwrap();
        let framed = [&[0][..], &(body.len() as u32).to_be_bytes(), &body].concat();
        request.send_data(framed.into(), true).unwrap();
        async { response.await.unwrap().into_body() }
    };
    let mut unread = start(20_000).await;
    unread.data().await.unwrap().unwrap();
    let mut waiting = start(1000).await;
    daemon.client().await.batch(vec![yes(); 5000]).await.unwrap();
    daemon.await_metric("cases_total", 25_000);

    drop(unread);
    timeout(PATIENCE, waiting.data()).await.unwrap().unwrap().unwrap();
    daemon.await_metric("cases_total", 26_000);
}

#[tokio::test(flavor = "multi_thread")]
async fn workers_stay_idle_rather_than_pass_the_pools_memory() {
    let daemon = Daemon::start("pool = { workers = 4, memory = '1200MiB' }");
    assert!(daemon.log()[0].contains("only 2 of 4 workers"));
    let _stream = daemon.client().await.solve(vec![endless(); 6]).await;
    daemon.await_load(2, 4);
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
    let head = http::Request::post(format!("{}/other/Method", daemon.url())).body(()).unwrap();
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
async fn a_call_past_the_stream_limit_is_refused_in_words() {
    let daemon = Daemon::start("limits.max_streams = 2");
    let client = daemon.client().await;
    let (first, _second) = (client.solve([]).await, client.solve([]).await);
    let status = client.info().await.unwrap_err();
    assert_eq!(status.code(), Code::ResourceExhausted);
    assert!(status.message().contains("limit of 2 open calls"));
    client.health("").await.unwrap();
    daemon.client().await.info().await.unwrap();

    drop(first);
    daemon.await_metric("open_streams", 1);
    client.info().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_connection_past_the_limit_is_refused_in_words() {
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
