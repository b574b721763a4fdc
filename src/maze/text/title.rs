//! Passes over a title above the first case, and never over a maze.

use std::fmt;
use std::io::Read;

use super::scanner::{is_line_break, is_separator};
use super::{Excerpt, Flaw, Scanner, TextError, is_cell};

const MOST_BYTES: usize = 16 << 10;

/// The lines that were passed over. `Display` says so, for a note.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Title {
    first_line: u64,
    last_line: u64,
    last_text: Excerpt,
}

impl fmt::Display for Title {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_line, last_line, last_text } = self;
        write!(out, "line {first_line}: passed over a title, ")?;
        if last_line > first_line {
            write!(out, "down to line {last_line}, ")?;
        }
        write!(out, "{last_text}")
    }
}

/// Leaves `text` at the first header, or at its end if it is blank.
pub(super) fn skip(text: &mut Scanner<impl Read>) -> Result<Option<Title>, TextError> {
    let mut title: Option<Title> = None;
    let mut room = MOST_BYTES;
    while text.skip(is_separator).is_some() {
        let line = text.line();
        let first_line = title.as_ref().map_or(line, |title| title.first_line);
        let Some(words) = line_unless_header(text, room) else { return Ok(title) };
        if words.contains('\0') {
            return Err(Flaw::NotText.at(line));
        }
        if words.chars().all(|letter| is_cell(letter) || is_separator(letter)) {
            let flaw = title.map_or(Flaw::NoHeader, |title| Flaw::TitleForHeader {
                line: title.last_line,
                title: title.last_text,
            });
            return Err(flaw.at(line));
        }
        let last_text = words.trim_end_matches(is_separator).chars().collect();
        if holds_maze(words) {
            let first_word = words.chars().take_while(|&letter| !is_separator(letter));
            return Err(Flaw::MazeInTitle(first_word.collect()).at(line));
        }
        room = room.checked_sub(words.len()).ok_or(Flaw::LongTitle(MOST_BYTES).at(first_line))?;
        title = Some(Title { first_line, last_line: line, last_text });
        text.skip(|letter| !is_line_break(letter));
    }
    title.map_or(Ok(None), |title| Err(Flaw::OnlyTitle.at(title.first_line)))
}

/// The rest of the line, or more than `room` bytes of it. A header is known by its start, since a
/// whole file may be on its line.
fn line_unless_header(text: &mut Scanner<impl Read>, room: usize) -> Option<&str> {
    let mut is_whole = false;
    loop {
        let ahead = text.ahead();
        let end = ahead.find(is_line_break);
        let line = &ahead[..end.unwrap_or(ahead.len())];
        is_whole |= end.is_some() || line.len() > room;
        let ended_words = if is_whole { line } else { line.trim_end_matches(|c| !is_separator(c)) };
        let is_number_at = |place| words(ended_words).nth(place).map(is_number);
        // One number and then words, as in "1010 Tempter of the Bone", is a title.
        if is_number_at(0) == Some(true) && is_number_at(1).unwrap_or(is_whole) {
            return None;
        }
        if is_whole {
            let length = line.len();
            return Some(&text.ahead()[..length]);
        }
        is_whole = !text.read_more();
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// A sign is allowed here so that the header's reader can say what is wrong with it.
fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether some words in a row are all cells, with a start and a door among them.
fn holds_maze(line: &str) -> bool {
    let (mut has_start, mut has_door) = (false, false);
    words(line).any(|word| {
        let is_row = word.chars().all(is_cell);
        has_start = is_row && (has_start || word.contains(['S', 's']));
        has_door = is_row && (has_door || word.contains(['D', 'd']));
        has_start && has_door
    })
}
