//! `tempter check`, under both protocols.

use std::fs;
use std::io::{self, Read};

use tempfile::TempDir;

use crate::run::{Ended, SAMPLE, endless_case, feed, tempter};

/// A judge's working folder, with the sample as `in` and its answers as `ans`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("in", SAMPLE);
        folder.write("ans", "NO\nYES\n");
        fs::create_dir(folder.0.path().join("feedback")).unwrap();
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn check_with(&self, arguments: &str, stdin: impl Read + Send) -> Ended {
        feed(tempter(&["check"]).args(arguments.split_whitespace()).current_dir(&self.0), stdin)
    }

    fn check(&self, arguments: &str, output: impl AsRef<[u8]>) -> Ended {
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
        "in missing",
        "in feedback",
        "in out missing",
        "in out ans missing/report",
        "--icpc in ans",
        "--icpc in ans missing",
        "--icpc in ans feedback space_change_sensitive",
    ] {
        assert_testlib(&folder.check(arguments, "YES YES"), 3);
    }
}
