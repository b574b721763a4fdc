//! Compares an output with the right answers as they come, a case at a time and in flat memory.

use std::io::Read;

use super::evidence::Finding;
#[cfg(feature = "cli")]
use super::evidence::{describe_no, describe_yes};
use super::token::{Token, read_line, read_token};
use super::trusted::TrustedCases;
use super::{Comparison, GradeError, Judgement, Outcome, Undecided};
use crate::maze::text::Scanner;
#[cfg(feature = "cli")]
use crate::solver::Verdict;

/// The most that a jury's message holds.
const MOST_MESSAGE_BYTES: usize = 1024;
/// What it sets aside for a right answer and its proof.
const PROOF_BYTES: usize = 460;

/// The first token that is not the right answer.
struct Mistake {
    token: Token,
    /// The case's number, and its right answer with the proof. `None` after the last case.
    case: Option<(usize, String)>,
}

impl Mistake {
    fn outcome(&self) -> Outcome {
        match self.token {
            Token::Junk(_) | Token::Spacing => Outcome::FormatError,
            _ => Outcome::WrongAnswer,
        }
    }

    fn message(&self, how: Comparison) -> String {
        let remark = match &self.token {
            Token::Junk(found) => &format!("{found} is neither YES nor NO"),
            Token::Spacing => "each line must be one answer and a line feed, with no other space",
            Token::End if how.truncated => "the output is too long and was cut short",
            Token::End => "the output ends without an answer",
            Token::Answer { .. } if self.case.is_some() => "the answer is wrong",
            Token::Answer { .. } => "the output has an answer too many",
        };
        match self.case {
            Some((case, _)) => format!("case {case}: {remark}"),
            None => format!("after the last case: {remark}"),
        }
    }

    fn in_answer_file(self) -> GradeError {
        let message = self.message(Comparison::default());
        GradeError::BadAnswer(match self.case {
            Some((_, expected)) if !expected.is_empty() => {
                format!("{message}; expected {expected}")
            }
            _ => message,
        })
    }
}

/// One output on its way to a judgement. It reads no further than one token past the last case.
pub(crate) struct Grader<O, A> {
    output: Scanner<O>,
    /// False once the output has ended or has shown a token that is no answer.
    is_reading: bool,
    answer_file: Option<Scanner<A>>,
    trusts_answers: bool,
    how: Comparison,
    is_spacing_exact: bool,
    cases: usize,
    passed: usize,
    first_mistake: Option<Mistake>,
    trusted: TrustedCases,
}

impl<O: Read, A: Read> Grader<O, A> {
    /// An empty answer file says nothing, which is how to do without one.
    pub(crate) fn new(output: O, answer_file: A, how: Comparison) -> Result<Self, GradeError> {
        let mut answer_file = Scanner::new(answer_file);
        let has_answers = answer_file.peek().is_some();
        answer_file.check().map_err(GradeError::ReadAnswer)?;
        Ok(Self {
            output: Scanner::new(output),
            is_reading: true,
            answer_file: has_answers.then_some(answer_file),
            trusts_answers: true,
            how,
            is_spacing_exact: false,
            cases: 0,
            passed: 0,
            first_mistake: None,
            trusted: TrustedCases::default(),
        })
    }

    /// Grades the next case. `proof` gives a decided case's answer in words, and is called only for
    /// the first mistake.
    #[inline]
    pub(super) fn grade(
        &mut self,
        finding: Finding,
        proof: impl Fn() -> String,
    ) -> Result<(), GradeError> {
        self.cases += 1;
        let right_is_yes = self.settle(finding, &proof)?;
        if !self.is_reading {
            return Ok(());
        }
        let token = self.next_token();
        self.is_reading = matches!(token, Token::Answer { .. });
        if matches!(token, Token::Answer { is_yes } if is_yes == right_is_yes) {
            self.passed += 1;
        } else if self.first_mistake.is_none() {
            let expected = match finding.is_yes() {
                Ok(_) => proof(),
                Err(_) if right_is_yes => "YES, by the jury's answer file".into(),
                Err(_) => "NO, by the jury's answer file".into(),
            };
            self.first_mistake = Some(Mistake { token, case: Some((self.cases, expected)) });
        }
        Ok(())
    }

    #[inline]
    fn next_token(&mut self) -> Token {
        if self.is_spacing_exact {
            return read_line(&mut self.output, self.how);
        }
        read_token(&mut self.output, self.how)
    }

    /// Whether the right answer is YES: by the solver if it knows, and else by the answer file.
    #[inline]
    fn settle(&mut self, finding: Finding, proof: impl Fn() -> String) -> Result<bool, GradeError> {
        let case = self.cases;
        let has_a_say = self.trusts_answers || finding.is_yes().is_ok();
        let Some(answer_file) = self.answer_file.as_mut().filter(|_| has_a_say) else {
            return finding.is_yes().map_err(|cause| Undecided { case, cause }.into());
        };
        match (read_token(answer_file, Comparison::default()), finding.is_yes()) {
            (Token::Answer { is_yes }, Ok(proved)) if is_yes == proved => Ok(is_yes),
            (Token::Answer { is_yes }, Err(_)) => {
                self.trusted.push(case);
                Ok(is_yes)
            }
            (token, decided) => {
                answer_file.check().map_err(GradeError::ReadAnswer)?;
                let expected = decided.map(|_| proof()).unwrap_or_default();
                Err(Mistake { token, case: Some((case, expected)) }.in_answer_file())
            }
        }
    }

    /// Call after the last case.
    pub(crate) fn finish(mut self) -> Result<Judgement, GradeError> {
        if let Some(answer_file) = &mut self.answer_file {
            let token = read_token(answer_file, Comparison::default());
            answer_file.check().map_err(GradeError::ReadAnswer)?;
            if !matches!(token, Token::End) {
                return Err(Mistake { token, case: None }.in_answer_file());
            }
        }
        if self.first_mistake.is_none() {
            let token = self.next_token();
            if self.how.truncated || !matches!(token, Token::End) {
                self.first_mistake = Some(Mistake { token, case: None });
            }
        }
        self.output.check().map_err(GradeError::ReadOutput)?;

        let Self { passed, cases: total, trusted, how, first_mistake, .. } = self;
        let (outcome, message) = match &first_mistake {
            Some(mistake) => (mistake.outcome(), mistake.message(how)),
            None => (Outcome::Accepted, format!("{passed} of {total} answers are right")),
        };
        let (first_wrong_case, expected) = first_mistake.and_then(|mistake| mistake.case).unzip();
        let room = MOST_MESSAGE_BYTES - message.len();
        let jury_message = match expected {
            Some(it) => format!("{message}; expected {it}{}", trusted.list(room - PROOF_BYTES)),
            None => format!("{message}{}", trusted.list(room)),
        };
        Ok(Judgement { outcome, passed, total, first_wrong_case, message, jury_message })
    }
}

/// For grading while the test is being solved, with no key.
#[cfg(feature = "cli")]
impl<O: Read, A: Read> Grader<O, A> {
    /// If not, the answer file is only checked, and an undecided case is an error all the same.
    pub(crate) fn trusting_answers(self, trusts_answers: bool) -> Self {
        Self { trusts_answers, ..self }
    }

    /// Whether each answer must be alone on its line, with no other white space.
    pub(crate) fn with_exact_spacing(self, is_spacing_exact: bool) -> Self {
        Self { is_spacing_exact, ..self }
    }

    /// Whether any case so far was answered wrongly.
    pub(crate) fn has_mistake(&self) -> bool {
        self.first_mistake.is_some()
    }

    /// Grades the next case, of which the solver said this.
    pub(crate) fn grade_verdict(&mut self, verdict: &Verdict) -> Result<(), GradeError> {
        self.grade(Finding::of(verdict), || match verdict {
            Verdict::Yes(walk) => describe_yes(walk.steps(), walk.moves()),
            Verdict::No(reason) => describe_no(reason),
            Verdict::Stopped | Verdict::OutOfMemory => unreachable!("it has no proof to ask for"),
        })
    }
}
