//! Configuration format 1 loads, and means what it meant.

use crate::common::{Authority, Daemon, Setup};
use crate::run::{SAMPLE, feed, tempter};

fn run_beside(daemon: &Daemon, line: &str) -> String {
    let mut command = tempter(&line.split(' ').collect::<Vec<_>>());
    command.args(["--server", &daemon.address]).current_dir(daemon.folder.path("."));
    feed(&mut command, SAMPLE.as_bytes()).success()
}

#[track_caller]
fn assert_shows(status: &str, lines: &str) {
    for line in lines.split(", ") {
        assert!(status.lines().any(|shown| shown == line), "{line}: {status}");
    }
}

#[test]
fn the_shipped_file_and_no_file_give_the_released_defaults() {
    for config in [include_str!("tempter.toml"), ""] {
        let daemon = Daemon::start(config);
        assert_shows(
            &run_beside(&daemon, "status"),
            "queue: 1024, time_limit: 1s, max_time_limit: 60s, max_cells: 1048576, \
             max_message: 4.0 MiB, max_batch: 50000, max_id: 256 B, max_streams: 256, \
             max_connections: 1024",
        );
        assert_eq!(run_beside(&daemon, "solve"), "NO\nYES\n");
    }
}

#[test]
fn every_key_is_read() {
    let authority = Authority::new();
    let mut setup = authority.equip(Setup::new(include_str!("every-key.toml")));
    for name in ["practice", "stranger"] {
        let (certificate, key) = authority.issue(name);
        setup = setup.file(&format!("{name}.crt"), certificate).file(&format!("{name}.key"), key);
    }
    let daemon = setup.file("contest.token", "a-long-and-secret-token\n").start();
    let tls = |name| {
        format!("--tls-ca ca.crt --tls-name localhost --tls-cert {name}.crt --tls-key {name}.key")
    };
    assert_shows(
        &run_beside(&daemon, &format!("status {}", tls("stranger"))),
        "workers: 3, queue: 77, time_limit: 2s, max_time_limit: 45s, memory_limit: 64.0 MiB, \
         max_cells: 4096, max_message: 2.0 MiB, max_batch: 999, max_id: 100 B, max_streams: 50, \
         max_connections: 60",
    );
    run_beside(&daemon, &format!("solve {}", tls("practice")));
    run_beside(&daemon, &format!("solve --token-file contest.token {}", tls("stranger")));
    daemon.await_metric("cases_total{caller=\"practice\"", 2);
    daemon.await_metric("cases_total{caller=\"contest\"", 2);
}

#[test]
fn a_variable_beats_the_file() {
    let setup = Setup::new("pool.workers = 1\nlimits.time_limit = '3s'");
    let daemon = setup.env("TEMPTER_WORKERS", "2").env("TEMPTER_LIMITS_TIME_LIMIT", "4s").start();
    assert_shows(&run_beside(&daemon, "status"), "workers: 2, time_limit: 4s");
}
