//! Reads a jury's test: contest text that must be whole.

use std::io::Read;

use crate::maze::text::{CaseReader, TextError};
use crate::maze::{Case, DoorRule};

/// Why no output can be graded against a test. It is never the contestant's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum TestError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("the test has no cases")]
    Empty,
    #[error("the test lacks its final 0 0 0, so it may have been cut short")]
    NoTerminator,
    #[error("line {line}: the test goes on after its 0 0 0")]
    Leftovers { line: u64 },
    #[error("line {line}: this is neither a case nor the final 0 0 0")]
    StrayText { line: u64 },
}

/// Yields the cases of a jury's test. Unlike [`CaseReader`], it wants at least one case, the final
/// `0 0 0` and nothing after that. The test is good only if no error comes, and one may come last.
pub struct TestFile<R> {
    /// `None` once the end has been checked.
    cases: Option<CaseReader<R>>,
    is_empty: bool,
}

impl<R: Read> TestFile<R> {
    /// Refuses a maze of more than `max_cells` cells before it allocates.
    pub fn new(source: R, door_rule: DoorRule, max_cells: usize) -> Self {
        Self { cases: Some(CaseReader::new(source, door_rule, max_cells)), is_empty: true }
    }

    fn check_end(&self, mut cases: CaseReader<R>) -> Result<(), TestError> {
        if let Some(line) = cases.trailer_line() {
            return Err(TestError::StrayText { line });
        }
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
