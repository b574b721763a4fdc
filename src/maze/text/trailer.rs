//! Passes over a question or a sample output after the last case, and never over a maze.

use std::fmt;
use std::io::Read;

use super::line::{self, MOST_PROSE_BYTES};
use super::scanner::{is_line_break, is_separator};
use super::{Excerpt, Flaw, Scanner, TextError};

/// Room for the output of some hundred thousand cases.
const MOST_BYTES: usize = 1 << 20;

/// The text that was passed over. `Display` says so, for a warning.
pub(super) struct Trailer {
    pub(super) line: u64,
    start: Excerpt,
}

impl fmt::Display for Trailer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: ignored the text after the last case, {}", self.line, self.start)
    }
}

/// Reads to the end of `text`, which must be at a line that is no header. The maze above is
/// `columns` wide.
pub(super) fn skip(text: &mut Scanner<impl Read>, columns: usize) -> Result<Trailer, TextError> {
    let first_line = text.line();
    let first = line::peek_unless_header(text, MOST_PROSE_BYTES).unwrap_or_default();
    let start: Excerpt = first.trim_end_matches(is_separator).chars().collect();
    if line::width_as_mistyped_row(first) == Some(columns) {
        return Err(Flaw::MistypedRow(start).at(first_line));
    }
    // Such as 3,4,5 with its maze cut off.
    if first.contains(|c: char| c.is_ascii_digit()) && !first.contains(char::is_alphabetic) {
        return Err(Flaw::BadNumber { name: "N", found: start }.at(first_line));
    }
    let mut room = MOST_BYTES;
    while text.skip(is_separator).is_some() {
        let line = text.line();
        let length = match line::peek_unless_header(text, MOST_PROSE_BYTES) {
            Some(words) if words.contains('\0') => return Err(Flaw::NotText.at(line)),
            Some(words) => (!line::may_hold_case(words)).then_some(words.len()),
            None => skip_zeros(text).then_some(1),
        };
        let Some(length) = length else {
            return Err(Flaw::TextBetweenCases { found: start, line }.at(first_line));
        };
        match room.checked_sub(length) {
            Some(left) if length <= MOST_PROSE_BYTES => room = left,
            _ => return Err(Flaw::LongTrailer(start).at(first_line)),
        }
        text.skip(|letter| !is_line_break(letter));
    }
    Ok(Trailer { line: first_line, start })
}

/// Whether the line held nothing else, as the final `0 0 0` does.
fn skip_zeros(text: &mut Scanner<impl Read>) -> bool {
    let is_part = |letter| letter == '0' || is_separator(letter) && !is_line_break(letter);
    text.skip(is_part).is_none_or(is_line_break)
}
