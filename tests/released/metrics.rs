//! The names and labels that dashboards and log searches use.

use crate::common::proto::{GradeRequest, grade_request};
use crate::common::{Setup, cases, wait_for};
use crate::run::SAMPLE;

/// Each metric's name without `tempter_`, its type, and how one of its series goes on.
const METRICS: [(&str, &str, &str); 14] = [
    ("cases_total", "counter", r#"{caller="contest",verdict="yes"} 2"#),
    ("outputs_total", "counter", r#"{caller="contest",outcome="accepted"} 1"#),
    ("caller_cpu_seconds_total", "counter", r#"{caller="contest"} "#),
    ("calls_total", "counter", r#"{code="Ok",method="BatchSolve"} 1"#),
    ("reloads_total", "counter", r#"{result="ok"} 1"#),
    ("case_queue_seconds", "histogram", r#"_bucket{le="60"} "#),
    ("case_wall_seconds", "histogram", r#"_bucket{le="0.001"} "#),
    ("case_cpu_seconds", "histogram", "_sum "),
    ("queue_depth", "gauge", " 0"),
    ("busy_workers", "gauge", " 0"),
    ("workers", "gauge", " 2"),
    ("open_streams", "gauge", " 0"),
    ("open_connections", "gauge", " 1"),
    ("runtime_tasks", "gauge", " "),
];

#[tokio::test(flavor = "multi_thread")]
async fn metrics_and_log_lines_keep_their_names() {
    let config = "pool.workers = 2\nauth.clients = [{ name = 'contest', token_file = 'token' }]";
    let daemon = Setup::new(config).file("token", "a-long-and-secret-token").start();
    let client = daemon.client().await.with_token("a-long-and-secret-token");
    client.batch(vec![cases::yes(), cases::no()]).await.unwrap();
    let mut grading = client.grade().await.unwrap();
    let test = Some(grade_request::Test::Input(SAMPLE.into()));
    grading.ask(GradeRequest { test, output: "NO YES".into(), ..Default::default() }).await;
    grading.close();
    grading.rest().await;
    assert!(daemon.reload());

    for (name, kind, series) in METRICS {
        let (head, series) =
            (format!("# TYPE tempter_{name} {kind}\n"), format!("\ntempter_{name}{series}"));
        wait_for(&series, || {
            let page = daemon.page("/metrics").1;
            (page.contains(&head) && page.contains(&series)).then_some(())
        });
    }
    assert_eq!(daemon.page("/readyz").0, 200);

    let line = daemon.logged("method", "BatchSolve");
    let keys = "timestamp level message code caller peer priority cases yes no undecided invalid \
                outputs cpu_us nodes duration_us";
    keys.split(' ').for_each(|key| assert!(line.get(key).is_some(), "{key}: {line}"));
    assert!(line["code"] == "Ok" && line["cases"] == 2 && line["priority"] == "live", "{line}");
}
