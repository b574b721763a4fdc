//! `tempter status`.

use std::io::Write;
use std::net::TcpListener;

use crate::common::{Daemon, Signal, wait_for};
use crate::run::{endless_case, run, tempter};

#[test]
fn it_shows_health_and_limits() {
    let daemon = Daemon::start("pool.workers = 3\nlimits.time_limit = '2s'");
    let shown = run(&["status", "--server", &daemon.url()], "").success();
    let version = concat!("version: ", env!("CARGO_PKG_VERSION"));
    for line in ["health: SERVING", version, "workers: 3", "time_limit: 2s", "max_cells: 1048576"] {
        assert!(shown.lines().any(|shown| shown == line), "{shown}");
    }
}

#[test]
fn a_draining_daemon_is_not_serving() {
    let daemon = Daemon::start("limits.time_limit = '60s'");
    let mut solve = tempter(&["solve", "--server", &daemon.url()]).spawn().unwrap();
    solve.stdin.take().unwrap().write_all(endless_case().as_bytes()).unwrap();
    daemon.await_load(1, 0);
    daemon.signal(Signal::TERM);
    wait_for("the drain", || (daemon.page("/readyz").0 == 503).then_some(()));
    let ended = run(&["status", "--server", &daemon.url()], "");
    solve.kill().and_then(|()| solve.wait()).unwrap();
    // It has closed its port, so that clients move on.
    ended.assert(1, "Unavailable");
    assert_eq!(ended.stdout, "");
}

#[test]
fn a_silent_port_is_a_failure() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    run(&["status", "--server", &address, "--timeout", "50ms"], "")
        .assert(1, "no reply within 50ms");
}

#[test]
fn each_of_several_daemons_is_shown_and_must_be_serving() {
    let daemons = ["pool.workers = 3", "pool.workers = 5"].map(Daemon::start);
    let [first, second] = daemons.each_ref().map(Daemon::url);
    let shown = run(&["status", "--server", &format!("{first},{second}")], "").success();
    let (before, after) = shown.split_once(&format!("\nserver: {second}\n")).unwrap();
    assert!(before.contains("workers: 3") && after.contains("workers: 5"), "{shown}");

    daemons[0].signal(Signal::STOP);
    let ended = run(&["status", "--server", &first, "--server", &second, "--timeout", "2s"], "");
    ended.assert(1, &format!("{first}: "));
    assert!(ended.stdout.contains("workers: 5"), "{ended:?}");
}
