use std::io::{self, Read};
use std::iter;

use super::Outcome::*;
use super::*;
use crate::maze::{Case, DoorRule, Maze, Move, Walk};
use crate::solver::{Limits, Reason, Solver, Verdict};

const NO: Verdict = Verdict::No(Reason::TooFar);

fn yes(steps: usize) -> Verdict {
    Verdict::Yes(iter::repeat_n(Move::Right, steps).collect())
}

fn key_of(verdicts: impl IntoIterator<Item = Verdict>) -> AnswerKey {
    let rows = ["S.....", "......", "..X...", "......", "......", ".....D"];
    let case = Case::new(Maze::from_rows(&rows).unwrap(), 2, DoorRule::Exact).unwrap();
    let mut key = AnswerKey::default();
    verdicts.into_iter().for_each(|verdict| key.push(&case, &verdict));
    key
}

/// YES, NO, YES.
fn grade(output: impl Read, how: Comparison) -> Judgement {
    key_of([yes(5000), NO, yes(2)]).grade(output, how).unwrap()
}

#[test]
fn the_first_faulty_token_decides() {
    let plain = Comparison::default();
    let strict = Comparison { case_sensitive: true, ..plain };
    let cut = Comparison { truncated: true, ..plain };
    for (output, how, expected) in [
        ("\u{feff} yes\r\nNo\tYES  \n\n", plain, (Accepted, 3, None)),
        ("YES No YES", strict, (FormatError, 1, Some(2))),
        ("NO NO YES", plain, (WrongAnswer, 2, Some(1))),
        ("NO what YES", plain, (WrongAnswer, 0, Some(1))),
        ("YES NOT NO", plain, (FormatError, 1, Some(2))),
        ("YES NO YE", plain, (FormatError, 2, Some(3))),
        ("YESNO YES", plain, (FormatError, 0, Some(1))),
        ("", plain, (WrongAnswer, 0, Some(1))),
        ("YES NO", plain, (WrongAnswer, 2, Some(3))),
        ("YES NO YES NO", plain, (WrongAnswer, 3, None)),
        ("YES NO YES done", plain, (FormatError, 3, None)),
        ("YES NO YES\n", cut, (WrongAnswer, 3, None)),
        ("YES NO YE", cut, (WrongAnswer, 2, Some(3))),
        ("YES NO what", cut, (FormatError, 2, Some(3))),
    ] {
        let Judgement { outcome, passed, first_wrong_case, .. } = grade(output.as_bytes(), how);
        assert_eq!((outcome, passed, first_wrong_case), expected, "{output:?}");
    }
}

#[test]
fn only_the_jury_is_shown_the_proof() {
    let judgement = grade("YES NO NO".as_bytes(), Comparison::default());
    assert_eq!(judgement.message, "case 3: the answer is wrong");
    let expected = "case 3: the answer is wrong; expected YES, by this 2-step walk: RR";
    assert_eq!(judgement.jury_message, expected);
}

#[test]
fn each_case_keeps_its_own_walk() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut walk = |steps| (0..steps).map(|_| Move::ALL[random.usize(..4)]).collect::<Walk>();
    let walks: Vec<_> = (1..300).map(&mut walk).collect();
    let key = key_of(walks.iter().flat_map(|walk| [Verdict::Yes(walk.clone()), NO]));
    for (before, walk) in walks.iter().enumerate() {
        let output = "YES NO ".repeat(before);
        let judgement = key.grade(output.as_bytes(), Comparison::default()).unwrap();
        assert!(judgement.jury_message.ends_with(&format!("{}-step walk: {walk}", walk.steps())));
    }
}

#[test]
fn a_contest_case_takes_a_few_bytes() {
    let mut key = key_of(iter::repeat_n([yes(34), NO], 50_000).flatten());
    key.shrink_to_fit();
    assert!((10 * key.cases()..13 * key.cases()).contains(&key.bytes()), "{}", key.bytes());
}

#[test]
fn the_jurys_message_is_short_and_printable() {
    let undecided = iter::repeat_n([Verdict::Stopped, NO], 3000).flatten();
    let key = key_of(iter::once(yes(5000)).chain(undecided));
    let answers = "YES ".to_owned() + &"NO ".repeat(6000);
    let widest = "\u{10fffe}".repeat(100);
    for output in [&mut io::repeat(0x1b) as &mut dyn Read, &mut widest.as_bytes()] {
        let judged = key.grade_with_answer(output, answers.as_bytes(), Comparison::default());
        let Judgement { outcome, jury_message, .. } = judged.unwrap();
        assert_eq!(outcome, FormatError);
        assert!(jury_message.len() <= 1024 && jury_message.ends_with(" more"), "{jury_message}");
        assert!(jury_message.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    }
}

#[test]
fn the_answer_file_settles_only_undecided_cases() {
    let key = key_of([yes(2), Verdict::OutOfMemory, Verdict::Stopped, NO, Verdict::Stopped]);
    assert_eq!(key.first_undecided(), Some(Undecided { case: 2, cause: Exhausted::Memory }));
    assert!(key.ran_out_of(Exhausted::Time));
    let right = "YES NO YES NO NO";
    for (output, answers, expected) in [
        (right, right, Ok("5 of 5 answers are right; on trust: cases 2-3, 5")),
        (
            "YES YES",
            right,
            Ok("wrong; expected NO, by the jury's answer file; on trust: cases 2-3, 5"),
        ),
        (right, "", Err("case 2 is undecided: the solver ran out of memory")),
        ("", "YES NO YES YES NO", Err("case 4: the answer is wrong; expected NO: even the")),
        (right, "YES NO", Err("case 3: the output ends without an answer")),
        (right, "YES UNKNOWN", Err("case 2: \"UNKNOWN\" is neither YES nor NO")),
        (right, "YES NO YES NO NO NO", Err("after the last case")),
    ] {
        let how = Comparison::default();
        match (key.grade_with_answer(output.as_bytes(), answers.as_bytes(), how), expected) {
            (Ok(judgement), Ok(end)) if judgement.jury_message.ends_with(end) => {}
            (Err(error), Err(cause)) if error.to_string().contains(cause) => {}
            (judged, _) => panic!("{output:?} with {answers:?}: {judged:?}"),
        }
    }
}

#[test]
fn a_reader_that_fails_ends_the_comparison() {
    struct Cancelled;
    impl Read for Cancelled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("cancelled"))
        }
    }
    let (key, how) = (key_of([NO, NO]), Comparison::default());
    for start in [&b""[..], b"NO ", b"NO NO "] {
        let judged = key.grade(start.chain(Cancelled), how);
        assert!(matches!(judged, Err(GradeError::ReadOutput(_))), "{judged:?}");
        let judged = key.grade_with_answer(&b"NO NO"[..], start.chain(Cancelled), how);
        assert!(matches!(judged, Err(GradeError::ReadAnswer(_))), "{judged:?}");
    }
}

#[test]
fn a_wrong_no_is_explained_once() {
    let rows = ["S..X.", ".....", "...XD"];
    let mut key = AnswerKey::default();
    for (steps, door_rule) in [(2, DoorRule::Exact), (13, DoorRule::Periodic)] {
        let case = Case::new(Maze::from_rows(&rows).unwrap(), steps, door_rule).unwrap();
        key.push(&case, &Solver::new().solve(&case, Limits::default()).verdict);
        assert_eq!(key.evidence.case(key.cases() - 1), case);
    }
    let grade = |output: &str| key.grade(output.as_bytes(), Comparison::default()).unwrap();
    assert!(!key.can_explain(&grade("NO NO")));
    let mut judgement = grade("YES NO");
    assert!(key.can_explain(&judgement));
    // A try that is cut short leaves nothing behind.
    let cut_short = key.work_out_reason(&judgement, 0, &mut || false).unwrap();
    assert!(!cut_short.contains('6'), "{cut_short}");
    key.explain(&mut judgement, 1 << 20, || true);
    // The door is 6 steps away.
    assert!(judgement.jury_message.split(' ').any(|word| word == "6"), "{judgement:?}");
    assert_eq!(grade("YES NO"), judgement);
    assert!(!key.can_explain(&judgement));
}
