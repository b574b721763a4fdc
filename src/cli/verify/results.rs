//! Reads the lines of a file of results, one at a time.

use std::fmt::Display;
use std::io::Read;

use super::claim::{Claim, Standing, cause_of};
use crate::cli::exit::Stop;
use crate::cli::input::Input;
use crate::maze::text::Scanner;

/// Parsed JSON takes up to this many times its size.
const EXPANSION: usize = 8;

pub(super) struct ResultLines {
    name: String,
    text: Scanner<Box<dyn Read + Send>>,
    most_line_bytes: usize,
    /// A line that is for a later case than has been asked about.
    ahead: Option<(u64, Claim)>,
}

impl ResultLines {
    pub(super) fn open(input: &Input, memory: usize) -> Result<Self, Stop> {
        let name = input.name();
        let source = input.open().map_err(|error| Stop::Refused(format!("{name}: {error}")))?;
        Ok(Self {
            name,
            text: Scanner::new(source),
            most_line_bytes: memory / EXPANSION,
            ahead: None,
        })
    }

    /// Ask for each case in order.
    pub(super) fn claim_for(&mut self, case: u64) -> Result<Claim, Stop> {
        match self.next()? {
            Some((number, claim)) if number == case => return Ok(claim),
            Some((number, _)) if number < case => {
                return Err(self.bad_line(format_args!("case {number} is out of order")));
            }
            later => self.ahead = later,
        }
        Ok(Claim::Settled(Standing::Unchecked("it has no result".into())))
    }

    pub(super) fn expect_end(mut self, cases: u64) -> Result<(), Stop> {
        match self.next()? {
            Some((number, _)) if number <= cases => {
                Err(self.bad_line(format_args!("case {number} is out of order")))
            }
            Some((number, _)) => Err(self
                .bad_line(format_args!("there is no case {number}; the cases end after {cases}"))),
            None => Ok(()),
        }
    }

    fn next(&mut self) -> Result<Option<(u64, Claim)>, Stop> {
        if self.ahead.is_some() {
            return Ok(self.ahead.take());
        }
        self.text.skip(char::is_whitespace);
        let mut line = String::new();
        while let Some(letter) = self.text.next_if(|letter| letter != '\n') {
            if line.len() >= self.most_line_bytes {
                return Err(self.bad_line("it is longer than an eighth of --memory-limit"));
            }
            line.push(letter);
        }
        self.text.check().map_err(|error| self.bad_line(error))?;
        let parsed = (!line.is_empty()).then(|| Claim::parse(&line)).transpose();
        parsed.map_err(|error| self.bad_line(cause_of(&error)))
    }

    fn bad_line(&self, cause: impl Display) -> Stop {
        Stop::Refused(format!("{}: line {}: {cause}", self.name, self.text.line()))
    }
}
