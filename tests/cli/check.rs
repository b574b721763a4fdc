//! `tempter check`, under the testlib and ICPC protocols.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::run::{Ended, SAMPLE, endless_case, feed, run, tempter};

/// A judge's working folder, with the sample as `in` and its answers as `ans`.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("in", SAMPLE);
        folder.write("ans", "NO\nYES\n");
        fs::create_dir(folder.0.path().join("feedback")).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn check_with(&self, arguments: &str, stdin: impl Read + Send) -> Ended {
        feed(tempter(&["check"]).args(arguments.split_whitespace()).current_dir(&self.0), stdin)
    }

    pub(crate) fn check(&self, arguments: &str, output: impl AsRef<[u8]>) -> Ended {
        self.write("out", &output);
        self.check_with(arguments, output.as_ref())
    }
}

#[track_caller]
fn assert_testlib(ended: &Ended, code: i32) {
    let prefix = ["ok ", "wrong answer ", "wrong output format ", "FAIL "][code as usize];
    assert!(ended.code == code && ended.stderr.starts_with(prefix), "{ended:?}");
}

#[test]
fn each_output_gets_each_protocols_own_result() {
    let folder = Folder::new();
    let outputs: [(&[u8], i32); 12] = [
        (b"NO\nYES\n", 0),
        (b"NO\r\nYES\r\n", 0),
        (b"\xef\xbb\xbfNO\nYES", 0),
        (b"  no  \n\nYes \t\n\n", 0),
        (b"NO\nNO\n", 1),
        (b"NO\n", 1),
        (b"NO\nYES\nYES\n", 1),
        (b"", 1),
        (b"Case 1: NO\nCase 2: YES\n", 2),
        (b"NO\nYES\0\n", 2),
        (b"\x7fELF\x02\x01\xff\x1b[2J\x00\x80", 2),
        ("x\u{2028}status(1)".as_bytes(), 2),
    ];
    for (output, code) in outputs {
        for arguments in ["in out", "in out ans", "--testset tests --group 1 in out ans"] {
            let ended = folder.check(arguments, output);
            assert_testlib(&ended, code);
            for message in [ended.stderr, ended.stdout] {
                let line = message.strip_suffix('\n').unwrap();
                assert!(!line.contains(|c: char| c.is_control() || c == '\u{2028}'), "{line:?}");
            }
        }
        for arguments in ["--icpc in ans feedback", "--icpc in ans feedback/"] {
            assert_eq!(folder.check(arguments, output).code, if code == 0 { 42 } else { 43 });
        }
    }
}

#[test]
fn a_huge_output_gets_its_result() {
    let folder = Folder::new();
    let icpc = "--icpc in ans feedback";
    let blanks = || b"NO YES".chain(io::repeat(b'\n').take(100_000_000));
    assert_eq!(folder.check_with(icpc, blanks()).code, 42);
    assert_testlib(&folder.check_with("in /dev/stdin", blanks().chain(&b"NO"[..])), 1);
    // These never end, so they show that the checker neither reads nor holds it all.
    assert_eq!(folder.check_with(icpc, io::repeat(b'N')).code, 43);
    assert_testlib(&folder.check_with("in /dev/zero", io::empty()), 2);
}

#[test]
fn the_jury_is_shown_the_proof_and_the_contestant_is_not() {
    let folder = Folder::new();
    folder.write("in", "1 2 2 SD  1 3 2 S.D  0 0 0");
    let for_contestant = "case 2: the answer is wrong\n";
    let for_jury = "case 2: the answer is wrong; expected YES, by this 2-step walk: RR\n";
    let ended = folder.check("in out ans report", "NO NO");
    assert_eq!(ended.stderr, format!("wrong answer {for_jury}"));
    assert_eq!(ended.stdout, for_contestant);
    assert_eq!(folder.read("report"), for_jury);
    folder.check("--icpc in ans feedback", "NO NO");
    assert_eq!(folder.read("feedback/judgemessage.txt"), for_jury);
    assert_eq!(folder.read("feedback/teammessage.txt"), for_contestant);
}

#[test]
fn an_xml_report_keeps_the_output_as_text() {
    let folder = Folder::new();
    assert_testlib(&folder.check("in out ans report -appes", "</result>&"), 2);
    let expected = r#"<result outcome = "presentation-error">case 1: "&lt;/result&gt;&amp;" is"#;
    assert!(folder.read("report").contains(expected), "{}", folder.read("report"));
}

#[test]
fn letter_case_and_the_door_rule_can_be_chosen() {
    let folder = Folder::new();
    assert_testlib(&folder.check("--case-sensitive in out", "No Yes"), 2);
    assert_testlib(&folder.check("--case-sensitive in out", "NO YES"), 0);
    assert_eq!(folder.check("--icpc in ans feedback case_sensitive", "No Yes").code, 43);
    folder.write("in", "1 3 1 S.D 0 0 0");
    assert_testlib(&folder.check("in out", "YES"), 1);
    assert_testlib(&folder.check("--door periodic in out", "YES"), 0);
    assert_eq!(folder.check("--icpc in /dev/null feedback --door periodic", "YES").code, 42);
}

#[test]
fn a_fault_of_the_jury_never_blames_the_contestant() {
    let endless = endless_case() + "0 0 0";
    for (file, text, cause) in [
        ("ans", "NO\nNO\n", "answer file ans: case 2: the answer is wrong; expected YES"),
        ("ans", "NO\n", "answer file ans: case 2"),
        ("in", "", "no cases"),
        ("in", "0 0 0", "no cases"),
        ("in", "1 2 1 SD", "lacks its final 0 0 0"),
        ("in", "1 2 1 SD 0 0 0\n1 2 1 SD", "line 2: the test goes on"),
        ("in", "1 2 1\nS?\n0 0 0", "line 2: row 1, column 2"),
        ("in", &endless, "case 1 is undecided: the solver ran out of time"),
    ] {
        let folder = Folder::new();
        folder.write(file, text);
        let ended = folder.check("--time-limit 20ms in out ans", "junk");
        assert_testlib(&ended, 3);
        ended.assert(3, cause);
        folder.check("--time-limit 20ms --icpc in ans feedback", "junk").assert(3, cause);
        assert!(folder.read("feedback/judgemessage.txt").contains(cause));
    }
}

#[test]
fn nor_does_a_fault_in_how_it_was_called() {
    let folder = Folder::new();
    for arguments in [
        "",
        "in",
        "in out ans report more",
        "--unknown in out",
        "--door ajar in out",
        "missing out",
        "in feedback",
        "in out missing",
        "in out ans missing/report",
        "--icpc in ans",
        "--icpc in ans missing",
        "--icpc in ans feedback no_such_flag",
        "--icpc --protocol cms in ans out",
        "--protocol hustoj in out",
    ] {
        assert_testlib(&folder.check(arguments, "YES YES"), 3);
    }
}

#[test]
fn a_missing_output_is_the_contestants_fault_unless_the_test_is_bad() {
    let folder = Folder::new();
    assert_testlib(&folder.check("in missing ans", ""), 2);
    folder.write("in", "1 2 1 SD");
    assert_testlib(&folder.check("in missing", ""), 3);
}

#[test]
fn a_report_never_overwrites_an_output() {
    let folder = Folder::new();
    let utf16: Vec<_> = "\u{feff}NO YES".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, third) in [
        ("c", &b"NO\nYES\n"[..]),
        ("c", b"  no yes done"),
        ("c", b"Case 1: NO\r\nCase 2: YES\r\n"),
        ("c", &utf16),
        ("c.out", b"Segmentation fault\n"),
    ] {
        for (name, text) in [("a.out", &b"NO YES"[..]), ("b.out", b"NO YES"), (name, third)] {
            folder.write(name, text);
        }
        folder.check(&format!("in a.out b.out {name}"), "").assert(3, "tempter grade");
        assert_eq!(fs::read(folder.path(name)).unwrap(), third);
    }
    folder.check("in a.out b.out c.out d.out", "").assert(3, "tempter grade");
    folder.check("in out ans in", "NO YES").assert(3, "also INPUT");
    assert_eq!(folder.read("in"), SAMPLE);
}

#[test]
fn a_report_overwrites_an_empty_file_or_an_earlier_report() {
    let folder = Folder::new();
    folder.write("jury.out", "NO YES");
    folder.write("report.out", "");
    for (output, code) in [("NO YES x", 2), ("YES", 1), ("NO", 1), ("NO YES", 0), ("x", 2)] {
        folder.write("team.out", output);
        let ended = folder.check("in team.out jury.out report.out", "");
        assert_testlib(&ended, code);
        assert!(ended.stderr.ends_with(&folder.read("report.out")));
    }
}

#[test]
fn the_jurys_answer_settles_an_undecided_case_on_request() {
    let folder = Folder::new();
    folder.write("in", format!("1 2 1 SD {} 0 0 0", endless_case()));
    folder.write("ans", "YES NO");
    let trusting = "--time-limit 20ms --trust-answers in out ans";
    folder.check(trusting, "YES NO").assert(0, "on trust: case 2");
    folder.check(trusting, "YES YES").assert(1, "expected NO, by the jury's answer file");
    folder.check("--time-limit 20ms in out ans", "YES NO").assert(3, "case 2 is undecided");
    folder.write("ans", "NO NO");
    folder.check(trusting, "NO NO").assert(3, "answer file ans: case 1");
}

fn check_in_address_space(folder: &Folder, mebibytes: usize) -> Ended {
    let script =
        format!("ulimit -v {} && exec \"$0\" check --time-limit 60s in out", mebibytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tempter")]).current_dir(folder.path(""));
    Ended::of(shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// The least that the sample can be checked in, which depends on the build.
fn least_address_space() -> usize {
    let folder = Folder::new();
    folder.write("out", "NO YES");
    let script = "m=8; until (ulimit -v $((m * 1024)) && exec \"$0\" check in out) >&2; do
        m=$((m + 2)); [ $m -lt 512 ] || exit 1; done; echo $m";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_tempter")]).current_dir(folder.path(""));
    String::from_utf8(shell.output().unwrap().stdout).unwrap().trim().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_address_space_is_a_judge_error_and_holds_any_number_of_cases() {
    let (folder, least) = (Folder::new(), least_address_space());
    let floor = (".".repeat(1000) + "\n").repeat(998);
    let ends = ".".repeat(999);
    folder.write("in", format!("1000 1000 500000\nS{ends}\n{floor}{ends}D\n0 0 0\n"));
    folder.write("out", "YES");
    check_in_address_space(&folder, least + 2).assert(3, "ran out of memory");
    for more in [8, 16, 32, 64] {
        let ended = check_in_address_space(&folder, least + more);
        assert_testlib(&ended, if ended.code == 0 { 0 } else { 3 });
    }
    assert_testlib(&check_in_address_space(&folder, least + 1024), 0);

    folder.write("in", "1 2 1 SD\n".repeat(2_000_000) + "0 0 0");
    folder.write("out", "YES\n".repeat(2_000_000));
    assert_testlib(&check_in_address_space(&folder, least + 4), 0);
}

#[test]
fn the_case_that_went_wrong_is_explained() {
    let folder = Folder::new();
    for (output, case) in [("YES YES", "1"), ("NO NO", "2")] {
        let ended = folder.check("--explain in out", output);
        assert_testlib(&ended, 1);
        let explained = run(&["solve", "--explain", "--case", case], SAMPLE).success();
        assert_eq!(ended.stdout, format!("case {case}: the answer is wrong\n{explained}"));
        if let Some((_, line)) = explained.lines().next().unwrap().split_once("NO, because ") {
            assert!(ended.stderr.ends_with(&format!("expected NO: {line}\n")), "{ended:?}");
        }
    }
    assert_eq!(folder.check("--explain in out", "NO YES").stdout, "2 of 2 answers are right\n");
}
