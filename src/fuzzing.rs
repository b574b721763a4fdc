//! What the targets in `fuzz/` run. Each compares a reader with a second opinion, so a misreading
//! is a finding as much as a crash is.

use std::fmt::Write;
use std::io::{self, Read};

use crate::contest::{AnswerKey, Bounds, Comparison, Outcome, TestFile, validate};
use crate::maze::text::CaseReader;
use crate::maze::{Case, DoorRule, Maze, Walk};
pub use crate::server::second_opinion::protobuf;
use crate::solver::{Reason, Verdict};

const MAX_CELLS: usize = 1 << 12;

/// Gives a byte a read, which cuts every character, word and line.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn assert_printable(message: &str) {
    assert!(message.len() <= 1024 && !message.contains(char::is_control), "{message:?}");
}

/// Contest text reads the same however it arrives, and the same as its clean form.
pub fn contest_text(bytes: &[u8]) {
    fn read(source: impl Read) -> Vec<Result<Case, String>> {
        let cases = CaseReader::new(source, DoorRule::Exact, MAX_CELLS);
        cases.map(|case| case.map_err(|error| error.to_string())).collect()
    }
    let mut cases = read(bytes);
    assert_eq!(cases, read(Trickle(bytes)));
    if let Some(Err(message)) = cases.pop_if(|last| last.is_err()) {
        assert_printable(&message);
    }

    let mut clean = String::new();
    for case in cases.iter().flatten() {
        let maze = case.maze();
        write!(clean, "{} {} {}\n{maze}", maze.rows(), maze.columns(), case.steps()).unwrap();
    }
    clean += "0 0 0\n";
    assert_eq!(cases, read(clean.as_bytes()));

    match validate(
        bytes,
        Bounds { min_side: 1, max_side: 64, max_steps: u32::MAX, ..Bounds::CONTEST },
    ) {
        Ok(_) => {
            assert_eq!(bytes, clean.as_bytes());
            assert!(TestFile::new(bytes, DoorRule::Exact, MAX_CELLS).all(|case| case.is_ok()));
        }
        Err(error) => assert_printable(&error.to_string()),
    }
}

/// An output gets the outcome that splitting it into words gives. The first byte sets the scene.
pub fn output(bytes: &[u8]) {
    let Some((&scene, output)) = bytes.split_first() else { return };
    let how = Comparison { case_sensitive: scene & 1 != 0, truncated: scene & 2 != 0 };
    let answers: Vec<_> =
        (2..8).map(|bit| if scene >> bit & 1 == 1 { "YES" } else { "NO" }).collect();
    let case = Case::new(Maze::from_rows(&["SD"]).unwrap(), 2, DoorRule::Exact).unwrap();
    let mut key = AnswerKey::default();
    for &answer in &answers {
        let (yes, no) = (Verdict::Yes(Walk::default()), Verdict::No(Reason::Parity));
        key.push(&case, if answer == "YES" { &yes } else { &no });
    }
    let judgement = key.grade(output, how).unwrap();
    assert_eq!(judgement, key.grade(Trickle(output), how).unwrap());
    assert_printable(&judgement.message);
    assert_printable(&judgement.jury_message);
    if how.truncated {
        return assert_ne!(judgement.outcome, Outcome::Accepted);
    }

    let mut text = encoding_rs::UTF_8.decode(output).0.into_owned();
    if !how.case_sensitive {
        text.make_ascii_uppercase();
    }
    let spaces = [' ', '\t', '\n', '\x0b', '\x0c', '\r'];
    let words: Vec<_> = text.split(spaces).filter(|word| !word.is_empty()).collect();
    let fault = (0..=answers.len()).find(|&at| words.get(at) != answers.get(at));
    let expected = match fault.map(|at| words.get(at)) {
        None => Outcome::Accepted,
        Some(None | Some(&("YES" | "NO"))) => Outcome::WrongAnswer,
        Some(Some(_)) => Outcome::FormatError,
    };
    assert_eq!(judgement.outcome, expected);
    assert_eq!(judgement.first_wrong_case, fault.filter(|&at| at < answers.len()).map(|at| at + 1));
}
