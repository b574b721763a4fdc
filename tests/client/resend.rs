//! What the client does when a stream breaks.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::common::{Daemon, Signal};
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
