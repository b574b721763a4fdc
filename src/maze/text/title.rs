//! Passes over a title above the first case, and never over a maze.

use std::fmt;
use std::io::Read;

use super::line::{self, MOST_PROSE_BYTES};
use super::scanner::{is_line_break, is_separator};
use super::{Excerpt, Flaw, Scanner, TextError};

/// The lines that were passed over. `Display` says so, for a note.
#[derive(Clone)]
pub(super) struct Title {
    first_line: u64,
    last_line: u64,
    last_text: Excerpt,
    /// Set if its last line may be a mistyped row.
    pub(super) width_as_row: Option<usize>,
}

impl fmt::Display for Title {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_line, last_line, last_text, .. } = self;
        write!(out, "line {first_line}: passed over a title, ")?;
        if last_line > first_line {
            write!(out, "down to line {last_line}, ")?;
        }
        write!(out, "{last_text}")
    }
}

impl Title {
    pub(super) fn as_mistyped_row(&self) -> TextError {
        Flaw::MistypedRow(self.last_text.clone()).at(self.last_line)
    }
}

/// What stands at the top of a text.
#[derive(Default)]
pub(super) struct Top {
    pub(super) title: Option<Title>,
    /// Set if rows come next, with no header. It has the line and the width of each row of `#`
    /// above them, which could not be told from a title's underlining until now.
    pub(super) walls_above_rows: Option<Vec<(u64, usize)>>,
}

impl Top {
    /// The error where a header is needed. `line` is that of the next row.
    pub(super) fn lacks_header(self, line: u64) -> TextError {
        let first_wall = self.walls_above_rows.and_then(|walls| walls.first().copied());
        let flaw = self.title.map_or(Flaw::NoHeader, |title| Flaw::TitleForHeader {
            line: title.last_line,
            title: title.last_text,
        });
        flaw.at(first_wall.map_or(line, |(line, _)| line))
    }
}

/// Leaves `text` at the first header or row, or at its end if it is blank.
pub(super) fn skip(text: &mut Scanner<impl Read>) -> Result<Top, TextError> {
    let mut title: Option<Title> = None;
    let (mut walls, mut title_above_walls) = (Vec::new(), None);
    let mut room = MOST_PROSE_BYTES;
    while text.skip(is_separator).is_some() {
        let line = text.line();
        let first_line = title.as_ref().map_or(line, |title| title.first_line);
        let Some(words) = line::peek_unless_header(text, room) else {
            return Ok(Top { title, walls_above_rows: None });
        };
        if words.contains('\0') {
            return Err(Flaw::NotText.at(line));
        }
        let is_wall = words.len() <= room && line::letters(words).all(|letter| letter == '#');
        if line::is_row(words) && !is_wall {
            return Ok(Top { title: title_above_walls, walls_above_rows: Some(walls) });
        }
        if line::holds_maze(words) {
            let first_word = words.chars().take_while(|&letter| !is_separator(letter));
            return Err(Flaw::MazeInTitle(first_word.collect()).at(line));
        }
        let too_long = || Flaw::LongTitle(MOST_PROSE_BYTES).at(first_line);
        room = room.checked_sub(words.len()).ok_or_else(too_long)?;
        let last_text = words.trim_end_matches(is_separator).chars().collect();
        let width_as_row = line::width_as_mistyped_row(words);
        title = Some(Title { first_line, last_line: line, last_text, width_as_row });
        if is_wall {
            walls.push((line, line::letters(words).count()));
        } else {
            (walls, title_above_walls) = (Vec::new(), title.clone());
        }
        text.skip(|letter| !is_line_break(letter));
    }
    title.map_or(Ok(Top::default()), |title| Err(Flaw::OnlyTitle.at(title.first_line)))
}
