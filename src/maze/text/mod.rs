//! Reads contest text as people really have it, a case at a time and in bounded memory.
//!
//! It forgives any layout that has only one reading, and refuses the rest.

mod error;
mod excerpt;
mod scanner;
#[cfg(test)]
mod tests;
mod title;

use std::io::Read;
use std::iter;

use error::Flaw;
pub use error::TextError;
pub(crate) use excerpt::Excerpt;
pub(crate) use scanner::Scanner;
use scanner::{is_line_break, is_separator};
pub(crate) use title::Title;

use super::{Case, CaseError, DoorRule, MazeBuilder};

fn is_cell(letter: char) -> bool {
    matches!(letter, '.' | 'X' | 'S' | 'D' | 'x' | 's' | 'd')
}

/// A separator within a line.
fn is_blank(letter: char) -> bool {
    is_separator(letter) && !is_line_break(letter)
}

/// `N M T`, and the line that it begins on.
#[derive(Clone, Copy)]
struct Header {
    line: u64,
    rows: u32,
    columns: u32,
    steps: u32,
}

#[derive(Clone, Copy)]
enum Place {
    Top,
    After(Header),
    AtTerminator,
    /// At the end of the text, or at an error.
    Stopped,
}

/// Reads contest text: for each case `N M T` and N rows, then `0 0 0`.
///
/// It takes UTF-8, or UTF-16 with a byte-order mark, in any layout that has only one reading. It
/// yields each case as soon as its last row has arrived, and ends at `0 0 0`, at the end of the
/// text, or after the first error.
///
/// ```
/// use tempter::{CaseReader, DoorRule};
///
/// let mut cases = CaseReader::new("2 2 2\nS.\n.D\n".as_bytes(), DoorRule::Exact, 1 << 20);
/// assert_eq!(cases.next().transpose()?.map(|case| case.steps()), Some(2));
/// assert!(cases.next().is_none());
/// # Ok::<(), tempter::TextError>(())
/// ```
pub struct CaseReader<R> {
    text: Scanner<R>,
    door_rule: DoorRule,
    max_cells: usize,
    place: Place,
    title: Option<Title>,
    /// Where the last number or row stood.
    last_line: u64,
}

impl<R: Read> Iterator for CaseReader<R> {
    type Item = Result<Case, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        if matches!(self.place, Place::AtTerminator | Place::Stopped) {
            return None;
        }
        let case = self.read_case();
        let case = self.text.check().map_err(TextError::from).and(case);
        if case.is_err() {
            self.place = Place::Stopped;
        }
        case.transpose()
    }
}

impl<R: Read> CaseReader<R> {
    /// Refuses a maze of more than `max_cells` cells before it allocates.
    pub fn new(source: R, door_rule: DoorRule, max_cells: usize) -> Self {
        let text = Scanner::new(source);
        Self { text, door_rule, max_cells, place: Place::Top, title: None, last_line: 1 }
    }

    /// The title that was passed over on the way to the first case, once.
    pub(crate) fn take_title(&mut self) -> Option<Title> {
        self.title.take()
    }

    /// The line on which the last case began.
    pub(crate) fn header_line(&self) -> u64 {
        match self.place {
            Place::After(header) => header.line,
            _ => self.last_line,
        }
    }

    /// Whether the cases ended with `0 0 0`.
    pub(crate) fn met_terminator(&self) -> bool {
        matches!(self.place, Place::AtTerminator)
    }

    /// Once the cases have ended, the line of any text after them. It waits for more input.
    pub(crate) fn line_of_leftovers(&mut self) -> Result<Option<u64>, TextError> {
        let line = self.text.skip(is_separator).map(|_| self.text.line());
        self.text.check()?;
        Ok(line)
    }

    fn read_case(&mut self) -> Result<Option<Case>, TextError> {
        if matches!(self.place, Place::Top) {
            self.title = title::skip(&mut self.text)?;
        }
        if self.text.skip(is_separator).is_none() {
            self.place = Place::Stopped;
            return Ok(None);
        }
        let header = self.read_header()?;
        if (header.rows, header.columns, header.steps) == (0, 0, 0) {
            self.place = Place::AtTerminator;
            return Ok(None);
        }
        let at_header = |error: CaseError| Flaw::from(error).at(header.line);
        let mut maze = MazeBuilder::new(header.rows.into(), header.columns.into(), self.max_cells)
            .map_err(at_header)?;
        let end_of_header = self.last_line;
        for row in 1..=header.rows {
            self.find_row(header, row)?;
            let line = self.text.line();
            self.read_row(&mut maze, header, row, line == end_of_header)
                .map_err(|flaw| flaw.at(line))?;
            self.last_line = line;
        }
        self.place = Place::After(header);
        let maze = maze.finish().map_err(at_header)?;
        Case::new(maze, header.steps, self.door_rule).map(Some).map_err(at_header)
    }

    fn read_header(&mut self) -> Result<Header, TextError> {
        let line = self.text.line();
        let (rows, columns) = (self.read_number("N")?, self.read_number("M")?);
        Ok(Header { line, rows, columns, steps: self.read_number("T")? })
    }

    fn read_number(&mut self, name: &'static str) -> Result<u32, TextError> {
        let first = self.text.skip(is_separator);
        let line = self.text.line();
        self.text.next_if(|letter| letter == '+');
        let mut value = None;
        while value <= Some(u64::from(u32::MAX))
            && let Some(digit) = self.text.next_if(|letter| letter.is_ascii_digit())
        {
            value = Some(value.unwrap_or(0) * 10 + u64::from(digit as u8 - b'0'));
        }
        if let Some(Ok(number)) = value.map(u32::try_from)
            && self.text.peek().is_none_or(is_separator)
        {
            self.last_line = line;
            return Ok(number);
        }
        let digits = value.map(|value| value.to_string()).unwrap_or_default();
        let sign = first.filter(|&letter| letter == '+');
        let mut is_row = true;
        let word = sign.into_iter().chain(digits.chars()).chain(self.word());
        let found = word.inspect(|&letter| is_row &= is_cell(letter)).collect();
        Err(match self.place {
            _ if !is_row => Flaw::BadNumber { name, found }.at(line),
            Place::After(above) if name == "N" => {
                Flaw::ExtraRow { header_line: above.line, rows: above.rows }.at(line)
            }
            _ => Flaw::ShortHeader { name }.at(self.last_line),
        })
    }

    /// Moves to the first cell of a row.
    fn find_row(&mut self, header: Header, row: u32) -> Result<(), TextError> {
        let missing =
            || Flaw::MissingRows { header_line: header.line, found: row - 1, rows: header.rows };
        match self.text.skip(is_separator) {
            None => Err(missing().at(self.last_line)),
            Some(letter) if letter.is_ascii_digit() => {
                let line = self.text.line();
                let found = self.word().collect();
                Err(if row == 1 && line == self.last_line {
                    Flaw::LongHeader { found }.at(line)
                } else {
                    missing().at(line)
                })
            }
            Some(_) => Ok(()),
        }
    }

    /// A row that has a line to itself may be spaced in any way. Rows that share a line are a word
    /// each, or, on the header's line, may be a word a cell. To take more than that would let a
    /// maze with N and M swapped pass for another.
    fn read_row(
        &mut self,
        maze: &mut MazeBuilder,
        header: Header,
        row: u32,
        follows_header: bool,
    ) -> Result<(), Flaw> {
        let Header { columns, line: header_line, .. } = header;
        let too_long = || Flaw::LongRow { row, columns, header_line };
        let begins_line = self.text.line() > self.last_line;
        let mut found = 0;
        let mut words = 0;
        loop {
            while let Some(letter) = self.text.next_if(|letter| !is_separator(letter)) {
                if found == columns {
                    return Err(too_long());
                }
                maze.push(letter)?;
                found += 1;
            }
            words += 1;
            let is_spaced = words > 1 || found < columns || columns == 1;
            let goes_on = if begins_line {
                is_spaced || row == header.rows
            } else {
                follows_header && found == words && found < columns
            };
            // A digit begins the next header.
            let is_more = |letter: char| !is_line_break(letter) && !letter.is_ascii_digit();
            if !goes_on || !self.text.skip(is_blank).is_some_and(is_more) {
                break;
            }
        }
        let is_mixed = !begins_line && words > 1 && found != words;
        if found < columns || is_mixed {
            let found = if is_mixed { words - 1 } else { found } as usize;
            return Err(
                CaseError::Ragged { row: row as usize, found, expected: columns as usize }.into()
            );
        }
        Ok(())
    }

    fn word(&mut self) -> impl Iterator<Item = char> {
        iter::from_fn(|| self.text.next_if(|letter| !is_separator(letter)))
    }
}
