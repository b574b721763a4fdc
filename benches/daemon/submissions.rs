//! What grading many submissions costs the daemon, beside the least that it could.

use std::fmt::Write;

use rustix::time::{ClockId, clock_gettime};
use tempter::client::{Client, GradeOptions, RemoteTest, TestRun};
use tempter::{AnswerKey, Comparison, DoorRule, Limits, Solver, TestFile, Verdict};
use tokio::task::block_in_place;

use crate::common::Daemon;
use crate::common::cases::corpus;
use crate::common::proto::SolveRequest;
use crate::mazes::rubble;
use crate::report::{Sample, figure, goal};

const SUBMISSIONS: usize = 1000;

/// Nine tests of 200 contest cases, and one of ten 500x500 mazes. Every tenth submission is wrong.
pub(crate) async fn submissions() {
    let large: Vec<_> = (0..10).map(|seed| rubble(500, 20, 0.6, seed)).collect();
    let small = corpus("contest-hard");
    let tests: Vec<_> = small.chunks(200).take(9).chain([&large[..]]).map(text).collect();
    let mut rounds = Vec::new();
    for _ in 0..5 {
        let (least, outputs) = in_this_process(&tests);
        let daemon = Daemon::start("limits.time_limit = '60s'");
        block_in_place(|| through(&daemon, &tests, &outputs));
        rounds.push([least, daemon.cpu_seconds(), daemon.metric("test_cache_misses_total")]);
        assert_eq!(daemon.metric("cases_total"), 1810.0);
    }
    let column = |at: usize| Sample::from_iter(rounds.iter().map(|round| round[at]));
    figure("solving once and comparing, in process: CPU s", column(0));
    figure("the daemon: CPU s", column(1));
    let ratio: Sample = rounds.iter().map(|round| round[1] / round[0]).collect();
    goal("ratio", &ratio, "at most 1.5", ratio.median() <= 1.5);
    // One for the digest that is unknown, and one for the upload.
    goal("cache misses for 10 tests", column(2), "at most 20", column(2).most() <= 20.0);
}

fn text(cases: &[SolveRequest]) -> String {
    let mut text = String::new();
    for SolveRequest { rows, steps, .. } in cases {
        writeln!(text, "{} {} {steps}\n{}", rows.len(), rows[0].len(), rows.join("\n")).unwrap();
    }
    text + "0 0 0\n"
}

/// The right and a wrong output for a test.
type Outputs = [String; 2];

fn pick(outputs: &Outputs, submission: usize) -> &[u8] {
    outputs[usize::from(submission % 10 == 9)].as_bytes()
}

/// The CPU seconds that it takes, and the outputs.
fn in_this_process(tests: &[String]) -> (f64, Vec<Outputs>) {
    let clock = || std::time::Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let (started, mut solver) = (clock(), Solver::new());
    let outputs = tests.iter().map(|test| {
        let (mut key, mut right) = (AnswerKey::default(), String::new());
        for case in TestFile::new(test.as_bytes(), DoorRule::Exact, 1 << 20).map(Result::unwrap) {
            let verdict = solver.solve(&case, Limits::default()).verdict;
            right += if matches!(verdict, Verdict::Yes(_)) { "YES\n" } else { "NO\n" };
            key.push(&case, &verdict);
        }
        let outputs = [right.clone(), right.replacen("YES", "NO", 1)];
        for submission in 0..SUBMISSIONS {
            key.grade(pick(&outputs, submission), Comparison::default()).unwrap();
        }
        outputs
    });
    let outputs = outputs.collect();
    ((clock() - started).as_secs_f64(), outputs)
}

fn through(daemon: &Daemon, tests: &[String], outputs: &[Outputs]) {
    let client = Client::builder([daemon.url()]).build().unwrap();
    let tests: Vec<_> =
        tests.iter().map(|test| RemoteTest::new(test.clone().into_bytes())).collect();
    for submission in 0..SUBMISSIONS {
        let run = |(test, outputs)| TestRun::new(test, pick(outputs, submission));
        let runs: Vec<_> = tests.iter().zip(outputs).map(run).collect();
        for judgement in client.grade(&runs, GradeOptions::default()).unwrap() {
            assert_eq!(judgement.unwrap().first_wrong_case.is_some(), submission % 10 == 9);
        }
    }
}
