//! Compares an untrusted output with the right answers, token by token and in flat memory.

use std::io::{self, Read};
use std::iter;

use super::AnswerKey;
use crate::maze::text::{Excerpt, Scanner};

/// How to read an output.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Comparison {
    /// `No` is not `NO`.
    pub(crate) case_sensitive: bool,
    /// The output was cut for its length, and so cannot be accepted.
    pub(crate) truncated: bool,
}

/// What an output deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Accepted,
    WrongAnswer,
    FormatError,
}

/// An output's outcome, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    pub(crate) outcome: Outcome,
    /// Cases answered rightly. The count goes on past a wrong answer, but not past a format error.
    pub(crate) passed: usize,
    pub(crate) total: usize,
    /// From 1. `None` if every case is answered rightly, whatever follows.
    pub(crate) first_wrong_case: Option<usize>,
    /// One line for the contestant, which names no answer.
    pub(crate) message: String,
    /// One line of at most 1 KiB for the jury: the message, the right answer and its proof.
    pub(crate) jury_message: String,
}

enum Token {
    Answer { is_yes: bool },
    Junk(Excerpt),
    End,
}

impl AnswerKey {
    /// Reads no further than one token past the last case. Fails only if reading does.
    pub(crate) fn grade(&self, output: impl Read, how: Comparison) -> io::Result<Judgement> {
        let mut text = Scanner::new(output);
        let mut passed = 0;
        let mut first_fault = None;
        for index in 0..=self.cases() {
            let token = read_token(&mut text, how);
            let is_last = !matches!(token, Token::Answer { .. });
            match (&token, self.proofs.get(index)) {
                (Token::Answer { is_yes }, Some(proof)) if *is_yes == proof.is_yes() => passed += 1,
                (Token::End, None) if !how.truncated => {}
                _ => _ = first_fault.get_or_insert((index, token)),
            }
            if is_last {
                break;
            }
        }
        text.check()?;
        Ok(self.judge(passed, first_fault, how))
    }

    fn judge(&self, passed: usize, fault: Option<(usize, Token)>, how: Comparison) -> Judgement {
        let total = self.cases();
        let index = fault.as_ref().map_or(total, |(index, _)| *index);
        let (case, proof) = (index + 1, self.proofs.get(index));
        let (outcome, remark) = match fault.map(|(_, token)| token) {
            None => (Outcome::Accepted, format!("{passed} of {total} answers are right")),
            Some(Token::Junk(found)) => {
                (Outcome::FormatError, format!("{found} is neither YES nor NO"))
            }
            Some(token) => {
                let remark = match token {
                    Token::End if how.truncated => "the output is too long and was cut short",
                    Token::End => "the output ends without an answer",
                    _ if proof.is_some() => "the answer is wrong",
                    _ => "the output has an answer too many",
                };
                (Outcome::WrongAnswer, remark.into())
            }
        };
        let message = match proof {
            Some(_) => format!("case {case}: {remark}"),
            None if outcome == Outcome::Accepted => remark,
            None => format!("after the last case: {remark}"),
        };
        let jury_message =
            proof.map_or_else(|| message.clone(), |proof| format!("{message}; expected {proof}"));
        let first_wrong_case = proof.map(|_| case);
        Judgement { outcome, passed, total, first_wrong_case, message, jury_message }
    }
}

/// As C's `isspace`, which is how judges split an output.
fn is_space(letter: char) -> bool {
    matches!(letter, ' ' | '\t'..='\r')
}

fn read_token(text: &mut Scanner<impl Read>, how: Comparison) -> Token {
    let Some(first) = text.skip(is_space) else { return Token::End };
    let is_yes = first.eq_ignore_ascii_case(&'Y');
    let word = if is_yes { "YES" } else { "NO" };
    let mut taken = ['\0'; 3];
    let mut length = 0;
    for expected in word.chars() {
        let fits = |letter: char| {
            letter == expected || !how.case_sensitive && letter.eq_ignore_ascii_case(&expected)
        };
        let Some(letter) = text.next_if(fits) else { break };
        taken[length] = letter;
        length += 1;
    }
    match text.peek() {
        next if length == word.len() && next.is_none_or(is_space) => Token::Answer { is_yes },
        // The cut, not the contestant, spoiled this one.
        None if how.truncated => Token::End,
        _ => {
            let rest = iter::from_fn(|| text.next_if(|letter| !is_space(letter)));
            Token::Junk(taken[..length].iter().copied().chain(rest).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;
    use crate::maze::Move;
    use crate::solver::{Reason, Verdict};

    /// YES, NO, YES.
    fn grade(output: impl Read, how: Comparison) -> Judgement {
        let yes = |steps| Verdict::Yes(iter::repeat_n(Move::Right, steps).collect());
        let mut key = AnswerKey::default();
        for verdict in [yes(5000), Verdict::No(Reason::TooFar), yes(2)] {
            key.push(&verdict).unwrap();
        }
        key.grade(output, how).unwrap()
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
    fn only_the_jury_is_told_the_answer() {
        let judgement = grade("YES NO NO".as_bytes(), Comparison::default());
        assert_eq!(judgement.message, "case 3: the answer is wrong");
        let expected = "case 3: the answer is wrong; expected YES, by this 2-step walk: RR";
        assert_eq!(judgement.jury_message, expected);
    }

    #[test]
    fn junk_is_quoted_short_and_escaped() {
        let widest = "\u{10fffe}".repeat(100);
        for judgement in [
            grade(io::repeat(0x1b), Comparison::default()),
            grade(widest.as_bytes(), Comparison::default()),
        ] {
            assert_eq!(judgement.outcome, FormatError);
            assert!(judgement.jury_message.len() <= 1024);
            assert!(judgement.jury_message.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
        }
    }
}
