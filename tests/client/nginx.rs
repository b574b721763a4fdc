//! Three daemons behind nginx, with the configuration that is shipped.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::thread;

use crate::common::{Daemon, Folder, Signal, cases, wait_for};
use crate::run::{Ended, SAMPLE, run, tempter};

/// Times through `contest-random`, which makes a million cases.
const PASSES: usize = 100;
const PASSES_BETWEEN_FAULTS: usize = 7;

struct Nginx {
    process: Child,
    address: String,
    _folder: Folder,
}

impl Nginx {
    fn start(daemons: &[Daemon; 3]) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/config/nginx.conf");
        let site = fs::read_to_string(shipped).unwrap();
        let addresses = [&address].into_iter().chain(daemons.iter().map(|daemon| &daemon.address));
        // In one pass, since a free port may be one of those that are being replaced.
        let mut site: Vec<_> = site.split(' ').collect();
        let places: Vec<_> = (50050..50054)
            .map(|port| site.iter().position(|&word| word == format!("127.0.0.1:{port}")).unwrap())
            .collect();
        places.into_iter().zip(addresses).for_each(|(place, address)| site[place] = address);

        let folder = Folder::new();
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let scratch = scratch.map(|kind| format!("{kind}_temp_path {kind};")).concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; {scratch}\n{} }}",
            site.join(" ")
        );
        let mut command = Command::new("nginx");
        command.arg("-p").arg(folder.path("")).args(["-e", "error.log", "-c"]);
        let process = command.arg(folder.write("nginx.conf", config)).spawn().unwrap();
        let nginx = Self { process, address, _folder: folder };
        wait_for("nginx to listen", || TcpStream::connect(&nginx.address).ok());
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn three_daemons() -> [Daemon; 3] {
    [(); 3].map(|()| Daemon::start("pool.workers = 1"))
}

#[test]
#[ignore = "needs nginx"]
fn a_million_cases_are_answered_once_and_in_order_while_daemons_come_and_go() {
    let mut daemons = three_daemons();
    let nginx = Nginx::start(&daemons);
    let mut child = tempter(&["solve", "--server", &nginx.address]).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (passed, passes) = mpsc::channel();
    let (allow, allowed) = mpsc::channel();

    // It keeps some passes ahead of the faults, so each strikes streams in full flow.
    let writer = thread::spawn(move || {
        let cases = cases::data("contest-random.in").replace("0 0 0\n", "");
        allowed.iter().take(PASSES).for_each(|()| stdin.write_all(cases.as_bytes()).unwrap());
    });
    let reader = thread::spawn(move || {
        let expected = cases::data("contest-random.ans");
        let mut answers = BufReader::new(stdout).lines().map(Result::unwrap);
        for pass in 1..=PASSES {
            for (case, expected) in expected.lines().enumerate() {
                assert_eq!(answers.next().as_deref(), Some(expected), "pass {pass}, case {case}");
            }
            passed.send(pass).unwrap();
        }
        assert_eq!(answers.next(), None);
    });

    let faults = [Signal::KILL, Signal::TERM].repeat(6).into_iter().zip((0..3).cycle());
    let mut faults = faults.peekable();
    let mut struck_at_work = 0;
    (0..PASSES_BETWEEN_FAULTS).for_each(|_| allow.send(()).unwrap());
    for pass in passes {
        let _ = allow.send(());
        if let Some((signal, victim)) = faults.next_if(|_| pass % PASSES_BETWEEN_FAULTS == 0) {
            let daemon = &mut daemons[victim];
            struck_at_work += usize::from(daemon.metric("open_streams") > 0.0);
            daemon.signal(signal);
            assert_eq!(daemon.wait().success(), signal == Signal::TERM);
            *daemon = Daemon::start_on(&daemon.address, "pool.workers = 1");
        }
    }
    drop(allow);
    Ended::of(child).success();
    reader.join().and(writer.join()).unwrap();
    // Some daemon has the streams, and every three faults strike all three.
    assert!(faults.next().is_none() && struck_at_work >= 4, "{struck_at_work}");
}

#[test]
#[ignore = "needs nginx"]
fn one_file_reaches_every_daemon_and_with_none_left_the_error_is_clear() {
    let daemons = three_daemons();
    let nginx = Nginx::start(&daemons);
    run(&["solve", "--server", &nginx.address, "--jobs", "3"], "1 2 1 SD\n".repeat(30)).success();
    daemons.iter().for_each(|daemon| daemon.await_metric("cases_total", 10));
    drop(daemons);
    let ended = run(&["solve", "--server", &nginx.address, "--retry-for", "200ms"], SAMPLE);
    ended.assert(1, "with no answer: Unavailable: no daemon is available");
}
