//! Logs and metrics.

use crate::common::cases::*;
use crate::common::proto::SolveRequest;
use crate::common::{Authority, Client, Daemon, Setup, Signal};

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

#[tokio::test(flavor = "multi_thread")]
async fn a_call_leaves_one_line_and_its_metrics() {
    let setup = Setup::new("auth.clients = [{ name = 'oj', token_file = 'token' }]");
    let daemon = setup.file("token", "t").start();
    let client = daemon.client().await.with_token("t").with("tempter-priority", "batch");
    let client = client.with("traceparent", &format!("00-{TRACE_ID}-00f067aa0ba902b7-01"));
    let mut stream = client.solve([yes(), yes(), no(), lasting(20), request(&[], 1)]).await;
    let mut cpu = std::time::Duration::ZERO;
    for _ in 0..5 {
        cpu += time(stream.next().await.usage.unwrap().cpu_time);
    }

    let verdicts = [("yes", 2), ("no", 1), ("time_limit_exceeded", 1), ("invalid_case", 1)];
    for (verdict, cases) in verdicts {
        daemon.await_metric(&format!("cases_total{{caller=\"oj\",verdict=\"{verdict}\"}}"), cases);
    }
    for clock in ["queue", "wall", "cpu"] {
        daemon.await_metric(&format!("case_{clock}_seconds_count"), 4);
    }
    for total in ["case_cpu_seconds_sum", "caller_cpu_seconds_total{caller=\"oj\"}"] {
        assert!((daemon.metric(total) - cpu.as_secs_f64()).abs() < 1e-6);
    }
    assert_eq!([daemon.metric("open_streams"), daemon.metric("open_connections")], [1.0; 2]);

    stream.close();
    let line = daemon.logged("message", "call");
    let expected = serde_json::json!({
        "method": "Solve", "code": "Ok", "caller": "oj", "priority": "batch", "trace_id": TRACE_ID,
        "cases": 5, "yes": 2, "no": 1, "undecided": 1, "invalid": 1, "cpu_us": cpu.as_micros(),
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&line[field], value, "{field}");
    }
    daemon.await_metric("calls_total{code=\"Ok\",method=\"Solve\"}", 1);
    assert_eq!(daemon.page("/other").0, 404);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_malformed_traceparent_is_left_out() {
    let daemon = Daemon::start("");
    daemon.client().await.with("traceparent", "00-\" caller=\"x-01").info().await.unwrap();
    assert!(daemon.logged("message", "call").get("trace_id").is_none());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_or_an_id_cannot_forge_a_line_or_a_label() {
    let forgery = "x\",verdict=\"no\"} 9\nforged 1\u{1b}[2J";
    for format in ["text", "json"] {
        let authority = Authority::new();
        let config = "tls = { cert = 'server.crt', key = 'server.key', client_ca = 'ca.crt' }";
        let mut daemon =
            authority.equip(Setup::new(config)).env("TEMPTER_LOG_FORMAT", format).start();
        let tls = authority.trust().identity(authority.identity(forgery));
        let request = SolveRequest { id: forgery.to_owned(), ..yes() };
        let responses = Client::with_tls(&daemon.address, tls).batch(vec![request]).await.unwrap();
        assert_eq!(responses[0].id, forgery);

        let page = daemon.page("/metrics").1;
        assert!(page.contains(r#"caller="CN=x\",verdict=\"no\"} 9"#), "{page}");
        assert!(page.lines().all(|line| line.starts_with("tempter_") || line.starts_with("# ")));
        assert!(!page.contains('\u{1b}'));
        daemon.signal(Signal::TERM);
        daemon.wait();
        let log = daemon.log();
        let lines: Vec<_> = log.iter().filter(|line| line.contains("forged")).collect();
        assert!(
            matches!(lines[..], [line] if line.contains("BatchSolve") && !line.contains('\u{1b}'))
        );
    }
}
