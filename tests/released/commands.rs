//! Flags, exit codes and output.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::common::{Daemon, Folder, Setup, Signal};
use crate::run::{Ended, SAMPLE, feed, run, tempter};

/// A folder with the sample as `in`, and outputs for it.
fn files() -> Folder {
    let folder = Folder::new();
    folder.write("in", SAMPLE);
    folder.write("bad", "1 2 1\nS?\n0 0 0\n");
    folder.write("right", "NO\nYES\n");
    folder.write("lower", "no\nyes\n");
    folder.write("wrong", "NO\nNO\n");
    folder.write("junk", "NO\nmaybe\n");
    folder.write("empty", "");
    folder
}

fn run_in(folder: &Folder, line: &str, input: &str) -> Ended {
    let arguments: Vec<_> = line.split_whitespace().collect();
    feed(tempter(&arguments).current_dir(folder.path(".")), input.as_bytes())
}

/// A YES that no solver can find within a millisecond or a mebibyte.
fn million_cells() -> String {
    let (row, rest) = (".".repeat(1000), ".".repeat(999));
    format!("1000 1000 999998\nS{rest}\n{}{rest}D\n", format!("{row}\n").repeat(998))
}

#[test]
fn solve_takes_its_flags_and_prints_a_word_for_each_case() {
    let (folder, daemon) = (files(), Daemon::start(""));
    let remote = format!("solve in --server {} --priority batch --retry-for 5s -j 2", daemon.url());
    for line in [
        "solve",
        "solve -",
        "solve in -j 1",
        "solve --jobs 2 --door exact --time-limit 5s --memory-limit 64MiB --max-cells 16 in",
        &remote,
        &format!("solve --server {} --priority live in", daemon.address),
    ] {
        assert_eq!(run_in(&folder, line, SAMPLE).success(), "NO\nYES\n", "{line}");
    }
    assert_eq!(run(&["solve", "--door", "periodic"], "1 3 1 S.D").success(), "YES\n");
    assert!(run(&["solve", "--explain"], "1 3 2 S.D").success().contains("YES"));
}

#[test]
fn solve_has_four_exit_codes() {
    let folder = files();
    for (line, input, code, stdout) in [
        ("solve", "", 0, ""),
        ("solve missing", "", 1, ""),
        ("solve", "1 2 1 SD\n1 2 1 S?\n", 2, "YES\n"),
        ("solve --max-cells 2", "1 3 2 S.D", 2, ""),
        ("solve --no-such-flag", "", 2, ""),
        ("solve --json --explain", "", 2, ""),
        ("solve --time-limit 1ms", &million_cells(), 3, "UNKNOWN\n"),
    ] {
        let ended = run_in(&folder, line, input);
        assert_eq!((ended.code, ended.stdout.as_str()), (code, stdout), "{line}");
    }
}

#[test]
fn solve_json_has_its_keys() {
    let daemon = Daemon::start("");
    let record = |flags: &[&str], input: &str| -> Value {
        run(&[&["solve", "--json"], flags].concat(), input).stdout.parse().unwrap()
    };
    let large = million_cells();
    for (flags, input, expected) in [
        (&[][..], "1 3 2 S.D", json!(["YES", "RR", null])),
        (&[], "1 4 4 S..D", json!(["NO", null, "PARITY"])),
        (&["--server", &daemon.url()], "1 3 2 S.D", json!(["YES", "RR", null])),
        (&["--server", &daemon.url()], "1 4 4 S..D", json!(["NO", null, "PARITY"])),
        (&["--time-limit", "1ms"], &large, json!(["TIME_LIMIT_EXCEEDED", null, null])),
        (&["--memory-limit", "1MiB"], &large, json!(["MEMORY_LIMIT_EXCEEDED", null, null])),
    ] {
        let record = record(flags, input);
        let found = ["verdict", "path", "reason"].map(|key| record.get(key).unwrap());
        assert_eq!(json!(found), expected);
        assert!(record["case"] == 1 && record["nodes"].is_u64(), "{record}");
        assert!(["queue_us", "wall_us", "cpu_us"].iter().all(|key| record[key].is_number()));
    }
}

#[test]
fn check_speaks_testlibs_protocol() {
    let folder = files();
    let limits = "--door exact --time-limit 5s --memory-limit 64MiB --max-cells 16";
    for (line, code, prefix) in [
        ("in right", 0, "ok "),
        ("in lower right", 0, "ok "),
        ("in right empty", 0, "ok "),
        (&format!("--testset tests --group 1 {limits} in right"), 0, "ok "),
        ("in wrong", 1, "wrong answer "),
        ("in empty", 1, "wrong answer "),
        ("in junk", 2, "wrong output format "),
        ("--case-sensitive in lower", 2, "wrong output format "),
        ("bad right", 3, "FAIL "),
        ("in right wrong", 3, "FAIL "),
        ("--no-such-flag in right", 3, "FAIL "),
    ] {
        let ended = run_in(&folder, &format!("check {line}"), "");
        assert!(ended.code == code && ended.stderr.starts_with(prefix), "{line}: {ended:?}");
    }
    for (report, flag) in [("a.xml", "-appes"), ("b.xml", "--appes")] {
        assert_eq!(run_in(&folder, &format!("check in wrong right {report} {flag}"), "").code, 1);
        let report = fs::read_to_string(folder.path(report)).unwrap();
        assert!(report.contains("<result outcome = \"wrong-answer\">"), "{report}");
    }
}

#[test]
fn check_speaks_the_icpc_protocol() {
    let folder = files();
    for (line, output, code) in [
        ("in right .", "no yes", 42),
        ("in right . case_sensitive", "no yes", 43),
        ("in wrong .", "NO YES", 3),
        ("in right .", "NO NO", 43),
    ] {
        assert_eq!(run_in(&folder, &format!("check --icpc {line}"), output).code, code, "{line}");
    }
    for name in ["judgemessage.txt", "teammessage.txt"] {
        assert!(fs::read_to_string(folder.path(name)).unwrap().contains("case 2"));
    }
}

#[test]
fn validate_has_its_flags_and_codes() {
    let folder = files();
    for (line, code) in [
        ("", 0),
        ("in --testset tests --group 1 --min-side 3 --max-side 4 --max-steps 5", 0),
        ("bad", 3),
        ("--min-side 4", 3),
        ("--max-side 3", 3),
        ("--max-steps 4", 3),
        ("--icpc", 42),
        ("--icpc bad", 43),
    ] {
        assert_eq!(run_in(&folder, &format!("validate {line}"), SAMPLE).code, code, "{line}");
    }
    // The release has no limit on the number of cases.
    run(&["validate"], "2 2 1\nSD\n..\n".repeat(1000) + "0 0 0\n").assert(0, "");
}

#[test]
fn serve_has_its_flags_and_codes() {
    let setup = Setup::new("").args(&["--listen", "127.0.0.1:0", "--workers", "3"]);
    let config = setup.folder.path("tempter.toml");
    let mut daemon = setup.args(&["--config", config.to_str().unwrap()]).start();
    let status = run(&["status", "--server", &daemon.url(), "--timeout", "60s"], "").success();
    assert!(status.starts_with("health: SERVING\nversion: ") && status.contains("\nworkers: 3\n"));
    assert_eq!(Setup::new("").args(&["--listen", &daemon.address]).run().0, 1);
    assert_eq!(Setup::new("").args(&["--check"]).run().0, 0);
    assert_eq!(Setup::new("no_such_key = 1").args(&["--check"]).run().0, 2);
    daemon.signal(Signal::TERM);
    assert!(daemon.wait().success());
}

#[test]
fn a_daemon_that_does_not_answer_is_exit_code_1() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    assert_eq!(run(&["solve", "--server", &address, "--retry-for", "0s"], SAMPLE).code, 1);
    assert_eq!(run(&["status", "--server", &address], "").code, 1);
}

#[test]
fn completions_and_the_version_are_printed() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(run(&["completions", shell], "").success().contains("solve"));
    }
    for flag in ["-V", "--version"] {
        assert!(run(&[flag], "").success().starts_with("tempter "));
    }
}
