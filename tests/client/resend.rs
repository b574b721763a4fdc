//! What the client does when a stream breaks.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Instant;

use crate::common::{Daemon, PATIENCE, Signal, wait_for};
use crate::run::{Ended, SAMPLE, endless_case, run, tempter};

#[test]
fn only_the_unanswered_cases_go_to_the_next_daemon() {
    let mut first = Daemon::start("limits.time_limit = '60s'");
    let arguments = ["solve", "--server", &first.url(), "--jobs", "1", "--retry-for", "60s"];
    let mut child = tempter(&arguments).spawn().unwrap();
    let input = format!("1 2 1 SD\n{}1 2 2 SD\n", endless_case());
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(answers.next().unwrap(), "YES");
    first.await_metric("busy_workers", 1);
    first.signal(Signal::KILL);
    first.wait();

    let second = Daemon::start_on(&first.address, "limits.time_limit = '20ms'");
    assert_eq!(answers.collect::<Vec<_>>(), ["UNKNOWN", "NO"]);
    Ended::of(child).assert(3, "undecided: 1 of 3");
    second.await_metric("cases_total", 2);
}

#[test]
fn a_daemon_may_restart_while_the_input_is_quiet() {
    let mut daemon = Daemon::start("");
    let mut child = tempter(&["solve", "--server", &daemon.url(), "--jobs", "1"]).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for _ in 0..3 {
        child.stdin.as_ref().unwrap().write_all(b"1 2 1 SD\n").unwrap();
        assert_eq!(answers.next().unwrap(), "YES");
        daemon.signal(Signal::TERM);
        assert!(daemon.wait().success());
        daemon = Daemon::start_on(&daemon.address, "");
    }
    Ended::of(child).success();
}

#[test]
fn it_backs_off_and_then_gives_up() {
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = hangs_up.local_addr().unwrap().to_string();
    let (tried, tries) = std::sync::mpsc::channel();
    thread::spawn(move || hangs_up.incoming().try_for_each(|_| tried.send(())));
    let ended = run(&["solve", "--server", &address, "--jobs", "1", "--retry-for", "1s"], SAMPLE);
    ended.assert(1, &format!("{address}: gave up after 1."));
    assert_eq!(ended.stdout, "");
    // Backoffs of at least 25, 50, 100, 200, 400 and 800 ms pass a second.
    assert!((2..=7).contains(&tries.try_iter().count()));
}

#[test]
fn a_case_too_large_for_a_message_is_not_resent() {
    let daemon = Daemon::start("limits.max_message_size = '64KiB'");
    let input = format!("1 2 1 SD\n1 100000 1 SD{}\n", ".".repeat(99_998));
    let ended = run(&["solve", "--server", &daemon.url()], input);
    ended.assert(1, &format!("{}: OutOfRange", daemon.url()));
    assert_eq!(ended.stdout, "YES\n");
}

/// The seconds in "gave up after 1.0s", which are the client's own count.
fn seconds_before_giving_up(ended: &Ended) -> f64 {
    let (_, rest) = ended.stderr.split_once("gave up after ").unwrap();
    rest.split_once('s').unwrap().0.parse().unwrap()
}

#[test]
fn a_stopped_daemon_is_given_up_on_at_its_first_silence() {
    let daemon = Daemon::start("");
    let arguments = ["solve", "--server", &daemon.url(), "--retry-for", "1s"];
    let mut midway = tempter(&arguments).spawn().unwrap();
    let mut answers = BufReader::new(midway.stdout.take().unwrap()).lines().map(Result::unwrap);
    midway.stdin.as_ref().unwrap().write_all(b"1 2 1 SD\n").unwrap();
    assert_eq!(answers.next().unwrap(), "YES");

    daemon.signal(Signal::STOP);
    wait_for("the daemon to stop", || {
        fs::read_to_string(daemon.proc().join("stat")).unwrap().contains(") T ").then_some(())
    });
    let began = Instant::now();
    midway.stdin.take().unwrap().write_all(b"1 2 1 SD\n").unwrap();
    for ended in [run(&arguments, SAMPLE), Ended::of(midway)] {
        ended.assert(1, "the daemon is silent");
        let said = seconds_before_giving_up(&ended);
        assert!(said >= 1.0 && began.elapsed() < PATIENCE, "{ended:?}");
    }
}

#[test]
fn a_slow_case_is_no_silence() {
    let daemon = Daemon::start("");
    let arguments = ["solve", "--server", &daemon.url(), "--retry-for", "0s", "--time-limit", "2s"];
    let ended = run(&arguments, endless_case());
    ended.assert(3, "undecided: 1 of 1");
    daemon.await_metric("calls_total", 1);
}

#[test]
fn every_address_gets_its_share() {
    let daemons = [(); 5].map(|()| Daemon::start("pool.workers = 1"));
    let listed = [&daemons[0], &daemons[1], &daemons[2], &daemons[3]].map(Daemon::url).join(",");
    let arguments = ["solve", "--server", &listed, "--server", &daemons[4].address];
    assert_eq!(run(&arguments, "1 2 1 SD\n".repeat(50)).success(), "YES\n".repeat(50));
    daemons.iter().for_each(|daemon| daemon.await_metric("cases_total", 10));
}

#[test]
fn a_stopped_daemons_cases_go_to_another() {
    let daemons = [(); 2].map(|()| Daemon::start("pool.workers = 1"));
    daemons[0].signal(Signal::STOP);
    let listed = daemons.each_ref().map(Daemon::url).join(",");
    for jobs in ["1", "4"] {
        let ended = run(&["solve", "--server", &listed, "--retry-for", "0s", "-j", jobs], SAMPLE);
        assert_eq!(ended.success(), "NO\nYES\n");
    }
}
