//! Programs that others wrote: grpcio, grpcurl and promtool.

use std::fs::File;
use std::process::Command;

use crate::common::cases::*;
use crate::common::proto::Verdict;
use crate::common::{Daemon, Flood, Setup};

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs python3 with grpcio and grpcio-tools"]
async fn a_grpcio_client_that_reads_nothing_is_stopped_and_loses_nothing() {
    let daemon = Daemon::start("pool.workers = 1");
    let flood = Flood::until_stopped(&daemon);
    daemon.await_load(0, 0);
    let others = daemon.client().await.batch(vec![yes(), lasting(5)]).await.unwrap();
    assert_eq!(verdicts(&others), [Verdict::Yes, Verdict::TimeLimitExceeded]);
    flood.read_all();
}

#[test]
#[ignore = "needs grpcurl"]
fn grpcurl_calls_it_by_reflection_alone() {
    let daemon = Daemon::start("");
    let grpcurl = |flags: &[&str], verb: &str| {
        printed(Command::new("grpcurl").arg("-plaintext").args(flags).args([&daemon.address, verb]))
    };
    assert!(grpcurl(&[], "list").contains("tempter.v1.Judge"));
    assert!(grpcurl(&[], "grpc.health.v1.Health/Check").contains("\"SERVING\""));
    assert!(grpcurl(&[], "grpc.health.v1.Health/List").contains("tempter.v1.Judge"));
    let case = r#"{"rows": ["S.", ".D"], "steps": 2, "time_limit": "2s"}"#;
    assert!(grpcurl(&["-d", case], "tempter.v1.Judge/Solve").contains("VERDICT_YES"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs promtool"]
async fn promtool_passes_the_metrics() {
    let setup = Setup::new(r#"auth.clients = [{ name = 'o"j\', token_file = 'token' }]"#);
    let daemon = setup.file("token", "t").start();
    let client = daemon.client().await.with_token("t");
    client.batch(vec![yes(), no()]).await.unwrap();
    client.grade().await.unwrap().ask(Default::default()).await;
    daemon.reload();
    let page = File::open(daemon.folder.write("metrics", daemon.page("/metrics").1)).unwrap();
    printed(Command::new("promtool").args(["check", "metrics"]).stdin(page));
}
