//! `tempter validate`.

use std::io::{self, Read};

use crate::run::{SAMPLE, feed, run, tempter};

#[test]
fn a_clean_test_is_valid() {
    run(&["validate", "--testset", "tests", "--group", "1"], SAMPLE).success();
    assert_eq!(run(&["validate", "--icpc"], SAMPLE).code, 42);
}

#[test]
fn each_broken_rule_is_named_with_its_line() {
    let with = |old, new| SAMPLE.replacen(old, new, 1);
    for (text, expected) in [
        (String::new(), "line 1: the file ends before the final 0 0 0"),
        ("0 0 0\n".into(), "line 1: a test must have at least one case"),
        ("2 2 2\nS.\n".into(), "line 3: the file ends before the maze does"),
        (format!("\u{feff}{SAMPLE}"), "line 1: the file must not begin with a byte-order mark"),
        (format!("{SAMPLE}\n"), "line 11: nothing may follow"),
        (SAMPLE.trim_end().into(), "line 10: the last line must end with a line feed"),
        (with("0 0 0\n", ""), "line 10: the file ends before the final 0 0 0"),
        (with("0 0 0", "0 0 00"), "line 10: N must be from 2 to 6"),
        (with("..XD\n", "..XD\r\n"), "line 4: a line must end with a line feed alone"),
        (with("3 4 5", "\n3 4 5"), "line 6: a header must be three numbers"),
        (with("3 4 5", "3  4 5"), "line 6: a header must be"),
        (with("3 4 5", "3 4 5 "), "line 6: a header must be"),
        (with("3 4 5", "3\t4 5"), "line 6: a header must be"),
        (with("3 4 5", "3 04 5"), "line 6: M must be in decimal digits with no sign or leading"),
        (with("3 4 5", "3 4 +5"), "line 6: T must be in decimal digits"),
        (with("3 4 5", "1 4 5"), "line 6: N must be from 2 to 6, not \"1\""),
        (with("3 4 5", "3 7 5"), "line 6: M must be from 2 to 6"),
        (with("3 4 5", "3 4 0"), "line 6: T must be from 1 to 49"),
        (with("3 4 5", "3 4 50"), "line 6: T must be from 1 to 49"),
        (with("3 4 5", "3 4 4294967301"), "line 6: T must be from 1 to 49"),
        (with("..XD", "..XD "), "line 4: a row must be exactly 4 cells"),
        (with("..XD", ".XD"), "line 4: a row must be exactly 4 cells"),
        (with("..XD", "..xD"), "line 4: column 3: cells must be in upper case"),
        (with("..XD", "..\0D"), "line 4: row 3, column 3: '\\0' is not a cell"),
        (with("..XD", ".SXD"), "line 4: row 3, column 2: a second start"),
        (with("..XD", "D.XD"), "line 4: row 3, column 4: a second door"),
        (with("..XD", "..X."), "line 1: the maze has no door"),
        (with("S.X.", "..X."), "line 1: the maze has no start"),
    ] {
        run(&["validate"], &text).assert(3, &format!("FAIL standard input: {expected}"));
        run(&["validate", "--icpc"], &text).assert(43, expected);
    }
}

#[test]
fn an_endless_line_is_refused() {
    for (start, filler) in [("", 0), ("2 2 ", b'1'), ("2 2 2\n", b'.')] {
        let input = start.as_bytes().chain(io::repeat(filler));
        assert_eq!(feed(&mut tempter(&["validate", "--icpc"]), input).code, 43);
    }
}

#[test]
fn flags_widen_the_limits() {
    let text = "1 7 50\nS.....D\n0 0 0\n";
    let flags = ["--min-side=1", "--max-side=7", "--max-steps=50"];
    run(&["validate", flags[0], flags[1], flags[2]], text).success();
    for (first, second, broken) in [(1, 2, "N must"), (0, 2, "M must"), (0, 1, "T must")] {
        run(&["validate", flags[first], flags[second]], text).assert(3, broken);
    }
}

#[test]
fn its_own_failures_are_not_findings() {
    run(&["validate", "--icpc", "missing"], "").assert(3, "FAIL missing: No such file");
    run(&["validate", "--icpc", "--max-side", "many"], SAMPLE).assert(3, "FAIL bad usage");
}

#[test]
fn the_number_of_cases_can_be_limited() {
    run(&["validate", "--max-cases", "2"], SAMPLE).success();
    run(&["validate", "--max-cases", "1"], SAMPLE).assert(3, "line 6: a test may have at most 1");
}

#[test]
fn it_takes_the_flags_that_polygon_passes() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "validate --max-side 4 --testset tests --group 1 --testOverviewLogFileName log \
                 --testMarkupFileName markup --testCase 1 --testCaseFileName case";
    let flags: Vec<_> = flags.split_whitespace().collect();
    feed(tempter(&flags).current_dir(&folder), "2 4 1\nSD..\n....\n0 0 0\n".as_bytes()).success();
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log, "\"N\": min-value-hit\n\"M\": max-value-hit\n\"T\": min-value-hit\n");
}
