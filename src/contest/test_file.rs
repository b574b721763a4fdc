//! Reads a jury's test: contest text that must be whole.

use std::io::Read;

use crate::maze::text::{CaseReader, TextError};
use crate::maze::{Case, DoorRule};

/// Why no output can be graded against a test. It is never the contestant's fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TestError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("the test has no cases")]
    Empty,
    #[error("the test lacks its final 0 0 0, so it may have been cut short")]
    NoTerminator,
    #[error("line {line}: the test goes on after its 0 0 0")]
    Leftovers { line: u64 },
    /// `cause` completes the sentence, as in "ran out of time".
    #[error("case {case} is undecided: the solver {cause}")]
    Undecided { case: usize, cause: &'static str },
}

/// Yields a test's cases. The test is good only if it ends with no error, which may come last.
pub(crate) struct TestFile<R> {
    /// `None` once the end has been checked.
    cases: Option<CaseReader<R>>,
    is_empty: bool,
}

impl<R: Read> TestFile<R> {
    pub(crate) fn new(source: R, door_rule: DoorRule, max_cells: usize) -> Self {
        Self { cases: Some(CaseReader::new(source, door_rule, max_cells)), is_empty: true }
    }

    fn check_end(&self, mut cases: CaseReader<R>) -> Result<(), TestError> {
        match cases.line_of_leftovers()? {
            Some(line) => Err(TestError::Leftovers { line }),
            None if self.is_empty => Err(TestError::Empty),
            None if !cases.met_terminator() => Err(TestError::NoTerminator),
            None => Ok(()),
        }
    }
}

impl<R: Read> Iterator for TestFile<R> {
    type Item = Result<Case, TestError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.cases.as_mut()?.next() {
            Some(Ok(case)) => {
                self.is_empty = false;
                Some(Ok(case))
            }
            Some(Err(error)) => {
                self.cases = None;
                Some(Err(error.into()))
            }
            None => {
                let cases = self.cases.take()?;
                self.check_end(cases).err().map(Err)
            }
        }
    }
}
