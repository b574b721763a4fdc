//! `tempter stress`, on real programs.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::programs::{Compiled, GUESSER};
use crate::run::{Ended, feed, piped, run, tempter};

const MISTAKEN: &str = "tests/data/mistaken.c";

/// With a time-out that no busy machine reaches.
fn stress(flags: &[&str], command: &[&str]) -> Ended {
    run(&[&["stress", "--timeout", "60s"], flags, &["--"], command].concat(), "")
}

/// The cells of each case.
fn sizes(test: &str) -> Vec<usize> {
    let numbers: Vec<usize> =
        test.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    numbers.chunks(3).map(|header| header[0] * header[1]).filter(|&cells| cells > 0).collect()
}

#[test]
fn each_usual_mistake_shrinks_to_a_tiny_test() {
    let program = Compiled::new(MISTAKEN);
    for (mistake, cases) in [
        ("at-most-t", 1),
        ("start-unmarked", 1),
        ("marks-kept", 2),
        ("door-left-marked", 1),
        ("distance-reversed", 1),
        ("mixed-case", 1),
        ("periodic", 1),
        ("memo", 1),
    ] {
        for seed in ["1", "2", "3"] {
            let ended = stress(&["--seed", seed], &[&program.path(), mistake]);
            ended.assert(1, "tempter: wrong answer: case ");
            let (test, sizes) = (&ended.stdout, sizes(&ended.stdout));
            assert!(sizes.len() == cases && sizes.iter().sum::<usize>() <= 12, "{mistake}: {test}");
            assert_eq!(ended.stderr.contains("kept between cases"), cases > 1, "{ended:?}");
            run(&["validate"], test).success();

            let explained = run(&["solve", "--explain", "--case", &cases.to_string()], test);
            assert!(ended.stderr.starts_with(&explained.success()), "{ended:?}");
            let mut again = Command::new(program.path());
            let printed = feed(piped(again.arg(mistake)), test.as_bytes()).success();
            assert_ne!(printed, run(&["solve"], test).success(), "{mistake}");
        }
    }
}

#[test]
fn a_right_solution_passes_under_its_own_rules() {
    let program = Compiled::new("examples/icpc/tempter/submissions/accepted/flood_fill.c");
    let ended = stress(&["--count", "32"], &[&program.path()]);
    ended.assert(0, "passed all");
    assert_eq!(ended.stdout, "");

    let program = Compiled::new(MISTAKEN);
    stress(&["--size=4x4", "--door=periodic"], &[&program.path(), "periodic"]).assert(0, "passed");
    stress(&["--size=4x4", "--ignore-case"], &[&program.path(), "mixed-case"]).assert(0, "passed");
}

#[test]
fn weak_pruning_is_too_slow() {
    let program = Compiled::new(MISTAKEN);
    for mistake in ["no-pruning", "parity-alone"] {
        let ended = run(&["stress", "--timeout", "500ms", "--", &program.path(), mistake], "");
        ended.assert(1, "too slow");
        run(&["validate"], ended.stdout).success();
    }
}

#[test]
fn guessing_is_caught_on_large_mazes() {
    let program = Compiled::new(GUESSER);
    stress(&["--size", "12x12"], &[&program.path()]).assert(1, "wrong answer");
}

#[test]
fn a_crash_and_a_hang_are_shrunk_too() {
    let program = Compiled::new(MISTAKEN);
    let ended = stress(&[], &[&program.path(), "crash"]);
    ended.assert(1, "crashed, with signal: 6");
    assert!(ended.stdout.starts_with("5 2 7\n"), "{ended:?}");

    let ended = run(&["stress", "--", &program.path(), "hang"], "");
    ended.assert(1, "too slow");
    assert!(ended.stdout.starts_with("3 3 4\n") && sizes(&ended.stdout) == [9], "{ended:?}");
}

#[test]
fn endless_output_is_stopped_and_quoted_as_text() {
    let ended = stress(&[], &["yes", "\x1b[2J"]);
    ended.assert(1, "printed too much");
    assert!(ended.stderr.len() < 2000 && !ended.stderr.contains('\x1b'), "{ended:?}");
}

#[test]
fn a_program_that_cannot_start_is_bad_usage() {
    stress(&[], &["./no-such-program"]).assert(2, "cannot run ./no-such-program");
    stress(&[], &[]).assert(2, "COMMAND");
}

/// Starts two helpers, one in a session of its own, and adds their ids to the file `$0`.
const LEAVES_HELPERS: &str = "sleep 600 & first=$!; setsid sleep 600 & echo $first $! >> \"$0\"";

fn assert_all_ended(ids: &Path) {
    let ids = fs::read_to_string(ids).unwrap();
    assert!(!ids.is_empty());
    for id in ids.split_whitespace() {
        assert!(test_kill_process(Pid::from_raw(id.parse().unwrap()).unwrap()).is_err(), "{id}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_is_left_behind() {
    let ids = tempfile::NamedTempFile::new().unwrap();
    let path = ids.path().to_str().unwrap();
    stress(&[], &["sh", "-c", LEAVES_HELPERS, path]).assert(1, "ends without an answer");
    assert_all_ended(ids.path());

    fs::write(path, "").unwrap();
    let waits = format!("{LEAVES_HELPERS}; wait");
    let child =
        tempter(&["stress", "--timeout=60s", "--", "sh", "-c", &waits, path]).spawn().unwrap();
    while !fs::read_to_string(path).unwrap().ends_with('\n') {
        thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(Ended::of(child).code, 130);
    assert_all_ended(ids.path());
}
