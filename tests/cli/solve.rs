//! `tempter solve` on its own pool.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;

use serde_json::{Value, json};

use crate::run::{Ended, SAMPLE, assert_known_answers, data, endless_case, feed, run, tempter};

#[test]
fn the_corpora_get_their_known_answers() {
    assert_known_answers(&[]);
}

fn solve_each(folder: &str) -> Vec<(String, Ended)> {
    let solve = |entry: io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path().display().to_string();
        let ended = run(&["solve", &path], "");
        (path, ended)
    };
    let runs: Vec<_> = fs::read_dir(data(folder)).unwrap().map(solve).collect();
    assert!(!runs.is_empty());
    runs
}

#[test]
fn a_file_gives_the_same_answers_however_it_was_saved() {
    let expected = fs::read_to_string(data("typed/same.ans")).unwrap();
    for (path, ended) in solve_each("typed/same") {
        assert_eq!((ended.code, &ended.stdout), (0, &expected), "{path}");
        assert_eq!(ended.stderr.contains("passed over a title"), path.ends_with("title.in"));
        assert_eq!(ended.stderr.contains("warning"), path.ends_with("note-at-the-end.in"));
    }
}

#[test]
fn a_broken_file_is_refused_at_the_line_in_its_name() {
    for (path, ended) in solve_each("typed/refused") {
        let line = path.rsplit_once(".line-").unwrap().1.trim_end_matches(".in");
        ended.assert(2, &format!("{path}: line {line}: "));
        // The second case begins on line 6.
        let answers_before = if line.parse::<u32>().unwrap() >= 6 { "YES\n" } else { "" };
        assert_eq!(ended.stdout, answers_before, "{path}");
    }
}

#[test]
fn cases_after_the_terminator_draw_a_warning() {
    let ended = run(&["solve"], SAMPLE.repeat(2));
    ended.assert(0, "warning: standard input: line 11: ignored the text after 0 0 0");
    assert_eq!(ended.stdout, "NO\nYES\n");
}

#[test]
fn so_does_an_empty_file() {
    run(&["solve"], " \n").assert(0, "warning: standard input: there are no cases");
}

#[test]
fn it_answers_as_input_arrives_and_ends_at_the_terminator() {
    let mut child = tempter(&["solve"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, expected) in [("1 2 1\nSD\n1 3", "YES"), (" 1 S.D ", "NO"), ("1 2 1 DS\n", "YES")] {
        stdin.write_all(text.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    stdin.write_all(b"0 0 0\n").unwrap();
    Ended::of(child).success();
}

#[test]
fn a_closed_pipe_ends_it_quietly_though_the_input_is_endless() {
    let mut child = tempter(&["solve"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let cases = "1 2 1 SD\n".repeat(1000);
    let writer = thread::spawn(move || while stdin.write_all(cases.as_bytes()).is_ok() {});
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    Ended::of(child).success();
    writer.join().unwrap();
}

#[test]
fn an_endless_row_is_refused() {
    let input = b"1 2 1\nSD\n2 2 2\n".chain(io::repeat(b'.'));
    let ended = feed(&mut tempter(&["solve"]), input);
    ended.assert(2, "line 4: row 1 has more than the 2 cells");
    assert_eq!(ended.stdout, "YES\n");
}

#[test]
fn json_gives_the_walk_or_the_reason_and_the_cost() {
    let lines = run(&["solve", "--json"], "1 3 2 D.S  1 3 3 D.S").success();
    let mut records: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    for record in &mut records {
        for cost in ["queue_us", "wall_us", "cpu_us", "nodes"] {
            assert!(record.as_object_mut().unwrap().remove(cost).unwrap().is_number());
        }
        assert!(record.as_object_mut().unwrap().remove("engines").unwrap().is_object());
    }
    let expected = [
        json!({"case": 1, "verdict": "YES", "path": "LL", "reason": null}),
        json!({"case": 2, "verdict": "NO", "path": null, "reason": "PARITY"}),
    ];
    assert_eq!(records, expected);
}

#[test]
fn explain_draws_the_walk_or_says_why_there_is_none() {
    let drawn = run(&["solve", "--explain"], "3 3 7 .S. .X. .DX  3 4 6 S..X XX.X D..X").success();
    let (no, yes) = drawn.split_once("\n\n").unwrap();
    assert!(
        no.starts_with("case 1, T = 7: NO, because each step changes the checkerboard"),
        "{no}"
    );
    assert!(no.ends_with("\n  * S *\n  o X o\n  * D X\n  (o light, as S is   * dark)"), "{no}");
    let expected =
        "case 2, T = 6: YES, by the 6-step walk RRDDLL\n  S───┐ X\n  X X │ X\n  D───┘ X\n";
    assert_eq!(yes, expected);
}

#[test]
fn every_no_of_a_corpus_is_explained_with_numbers() {
    for corpus in ["seven-hard.in", "mid.in"] {
        let flags = ["solve", "--explain", "--time-limit", "60s"];
        let text = run(&flags, fs::read(data(corpus)).unwrap()).success();
        let reasons: Vec<_> =
            text.lines().filter_map(|line| line.split_once("NO, because ")).collect();
        assert!(reasons.len() > 90);
        for (case, reason) in reasons {
            assert!(reason.contains(|letter: char| letter.is_ascii_digit()), "{case}{reason}");
        }
    }
}

#[test]
fn case_picks_one_and_reads_no_further() {
    let input = "1 2 1 SD  1 3 4 S.D  1 2 1 S?";
    assert_eq!(run(&["solve", "--case", "2"], input).success(), "NO\n");
    let explained = run(&["solve", "--case", "2", "--explain"], input).success();
    assert!(explained.starts_with("case 2, T = 4: NO, because a walk of 4 steps needs 5 cells"));
    assert!(run(&["solve", "--case", "2", "--json"], input).success().starts_with(r#"{"case":2,"#));
    run(&["solve", "--case", "3"], SAMPLE).assert(2, "there is no case 3; the cases end after 2");
}

#[test]
fn svg_is_one_picture_of_one_case() {
    for (flags, caption) in
        [(&[][..], "case 1, T = 5: NO"), (&["--case", "2"], "case 2, T = 5: YES")]
    {
        let svg = run(&[&["solve", "--svg"], flags].concat(), SAMPLE).success();
        assert!(
            svg.starts_with("<svg ") && svg.ends_with("</svg>\n") && svg.contains(caption),
            "{svg}"
        );
        assert_eq!(svg.matches("<svg ").count(), 1);
    }
}

#[test]
fn json_shares_the_nodes_among_the_engines() {
    let flags = ["solve", "--json", "--time-limit", "60s"];
    for line in run(&flags, fs::read(data("mid.in")).unwrap()).success().lines() {
        let record: Value = line.parse().unwrap();
        let engines = record["engines"].as_object().unwrap().values();
        assert_eq!(record["nodes"], engines.map(|nodes| nodes.as_u64().unwrap()).sum::<u64>());
    }
}

#[test]
fn an_undecided_case_is_unknown_and_the_rest_are_answered() {
    let input = endless_case() + "1 2 1 SD";
    let ended = run(&["solve", "--time-limit", "20ms"], &input);
    ended.assert(3, "undecided: 1 of 2 cases");
    assert_eq!(ended.stdout, "UNKNOWN\nYES\n");
    let ended = run(&["solve", "--time-limit", "20ms", "--json"], &input);
    assert!(ended.stdout.starts_with(r#"{"case":1,"verdict":"TIME_LIMIT_EXCEEDED""#), "{ended:?}");
}

#[test]
fn the_cell_limit_can_be_moved() {
    run(&["solve", "--max-cells", "15"], SAMPLE)
        .assert(2, "line 1: a maze of 4 by 4 cells is past");
    let corridor = format!("1 1048577 1048576 S{}D", ".".repeat(1_048_575));
    run(&["solve"], &corridor).assert(2, "past the limit of 1048576 cells");
    let wide = ["solve", "--max-cells", "2000000", "--time-limit", "60s"];
    assert_eq!(run(&wide, &corridor).success(), "YES\n");
}

#[test]
fn failures_of_io_and_of_usage_have_their_own_codes() {
    run(&["solve", "no\x1b[2Jfile"], "").assert(1, "no\\u{1b}[2Jfile: No such file");
    run(&["solve", data("typed").to_str().unwrap()], "").assert(1, "Is a directory");
    for usage in [["--jobs", "0"], ["--time-limit", "0s"], ["--memory-limit", "512"]] {
        run(&["solve", usage[0], usage[1]], "").assert(2, usage[0]);
    }
    run(&["solve", "--token-file", "token"], "").assert(2, "--server");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    feed(tempter(&["solve"]).stdout(full), SAMPLE.as_bytes()).assert(1, "cannot write the output");
}

#[test]
fn long_work_shows_progress_on_a_terminal() {
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    let terminal = fs::File::options().write(true).open(name).unwrap();
    let mut command = tempter(&["solve", "--time-limit", "60s"]);
    command.arg(data("endless.in")).env("TERM", "xterm").stderr(terminal);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    BufReader::new(fs::File::from(screen)).read_until(b')', &mut shown).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let shown = String::from_utf8_lossy(&shown);
    assert!(shown.contains("answered 0 of the 1 cases read"), "{shown:?}");
}
