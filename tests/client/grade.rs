//! `tempter grade --server`, which must print what it prints with no daemon.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::common::{Daemon, Signal};
use crate::contest::Contest;
use crate::run::{Ended, SAMPLE, data, endless_case};

#[test]
fn rows_are_the_same_through_two_daemons_that_are_killed_in_turn() {
    const SUBMISSIONS: usize = 2000;
    let contest = Contest::new();
    contest.write("tests/1.in", SAMPLE);
    contest.write("tests/2.in", fs::read(data("contest-hard.in")).unwrap());
    let right = fs::read_to_string(data("contest-hard.ans")).unwrap();
    for team in 0..SUBMISSIONS {
        contest.write(format!("subs/{team}/1.out"), ["NO YES", "NO", "no yes", "?"][team % 4]);
        contest.write(format!("subs/{team}/2.out"), right.replacen("YES", "NO", team % 3));
    }
    let here = contest.grade("tests subs --json").success();
    assert_eq!(here.lines().count(), SUBMISSIONS);

    let mut daemons = [Daemon::start(""), Daemon::start("")];
    let servers = format!("{},{}", daemons[0].url(), daemons[1].url());
    let flags = format!("tests subs --json --jobs 2 --retry-for 60s --server {servers}");
    let mut child = contest.start_grading(&flags);
    // The command gets only a few hundred rows ahead of its reader, so the kills find it at work.
    let rows = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut compared = 0;
    for (row, expected) in rows.zip(here.lines()) {
        assert_eq!(row, expected);
        compared += 1;
        if compared % 300 == 1 {
            let daemon = &mut daemons[compared / 300 % 2];
            daemon.signal(Signal::KILL);
            daemon.wait();
            *daemon = Daemon::start_on(&daemon.address, "");
        }
    }
    Ended::of(child).success();
    assert_eq!(compared, SUBMISSIONS);
}

#[test]
fn tests_and_outputs_may_be_larger_than_a_message() {
    let contest = Contest::new();
    for test in 1..=6 {
        contest.write(format!("tests/{test}.in"), "1 2 1 SD\n".repeat(3000 + test) + "0 0 0");
        let right = "YES\n".repeat(3000 + test);
        contest.write(format!("subs/right/{test}.out"), right.replace('\n', "     \r\n"));
        contest.write(format!("subs/endless/{test}.out"), right.repeat(100));
    }
    let daemon = Daemon::start("limits.max_message_size = '64KiB'");
    let here = contest.grade("tests subs --json").success();
    assert!(here.contains("too many") && here.contains(r#""tests_passed":6"#), "{here}");
    assert_eq!(
        contest.grade(&format!("tests subs --json --server {}", daemon.url())).success(),
        here
    );
}

#[test]
fn judge_errors_and_trusted_answers_read_the_same() {
    let contest = Contest::new();
    contest.write("tests/cut.in", "1 2 1 SD");
    contest.write("tests/open.in", endless_case() + "0 0 0");
    contest.write("tests/open.ans", "NO");
    contest.write("tests/wrong.in", "1 3 1 S.D 0 0 0");
    contest.write("tests/wrong.ans", "NO");
    contest.write("subs/ann/open.out", "no");
    contest.write("subs/bob/open.out/x", "");
    let daemon = Daemon::start("");
    for flags in ["", "--trust-answers", "--trust-answers --door periodic --case-sensitive"] {
        let flags = format!("tests subs --json --time-limit 20ms {flags}");
        let here = contest.grade(&flags);
        let there = contest.grade(&format!("{flags} --server {}", daemon.url()));
        here.assert(3, "judge error: 2 of 2");
        assert_eq!((there.code, there.stdout, there.stderr), (3, here.stdout, here.stderr));
    }
}
