//! Holds a test to the letter of the statement, so that the plainest `scanf` or `readline` can
//! read it.

use std::io::{self, BufRead, Read};

use crate::maze::text::Excerpt;
use crate::maze::{CaseError, Maze, MazeBuilder};

/// Three numbers of 32 bits, with room to show what is wrong with a longer line.
const MOST_HEADER_BYTES: u32 = 64;

/// The ranges of N, M, T and the number of cases, ends included. The last two start at 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) min_side: u32,
    pub(crate) max_side: u32,
    pub(crate) max_steps: u32,
    pub(crate) max_cases: u64,
}

impl Bounds {
    /// 1 < N, M < 7 and 0 < T < 50, in any number of cases.
    pub(crate) const CONTEST: Self =
        Self { min_side: 2, max_side: 6, max_steps: 49, max_cases: u64::MAX };
}

/// Whether a test has the least and the most value that a number of its headers may have.
#[derive(Clone, Copy)]
pub(crate) struct BoundsHit {
    pub(crate) name: &'static str,
    pub(crate) least: bool,
    pub(crate) most: bool,
}

/// Why a test was not found valid.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ValidationError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: {rule}")]
    Invalid { line: u64, rule: Rule },
}

/// The rule that a line breaks.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rule {
    #[error(transparent)]
    Case(#[from] CaseError),
    #[error("the file must not begin with a byte-order mark")]
    ByteOrderMark,
    #[error("a line must end with a line feed alone, not a carriage return")]
    CarriageReturn,
    #[error("the last line must end with a line feed")]
    NoLineFeed,
    #[error("a header must be three numbers, N M T, with single spaces between, not {0}")]
    Header(Excerpt),
    #[error("{name} must be in decimal digits with no sign or leading zero, not {found}")]
    Spelling { name: &'static str, found: Excerpt },
    #[error("{name} must be from {least} to {most}, not {found}")]
    Range { name: &'static str, least: u32, most: u32, found: Excerpt },
    #[error("a row must be exactly {columns} cells and nothing else, not {found}")]
    Width { columns: u32, found: Excerpt },
    #[error("column {column}: cells must be in upper case")]
    LowerCase { column: usize },
    #[error("the file ends before {0}")]
    EndsEarly(&'static str),
    #[error("a test must have at least one case")]
    NoCases,
    #[error("a test may have at most {0} cases")]
    TooManyCases(u64),
    #[error("nothing may follow the final 0 0 0")]
    Leftovers,
}

/// Reads the whole test in flat memory.
pub(crate) fn validate(
    source: impl BufRead,
    bounds: Bounds,
) -> Result<[BoundsHit; 3], ValidationError> {
    let mut hits = ["N", "M", "T"].map(|name| BoundsHit { name, least: false, most: false });
    let mut lines = Lines { source, number: 0, bytes: Vec::new() };
    for cases_before in 0.. {
        let header = lines.next(MOST_HEADER_BYTES, "the final 0 0 0")?;
        if header == "0 0 0" {
            break;
        }
        if cases_before == bounds.max_cases {
            return Err(at(lines.number)(Rule::TooManyCases(bounds.max_cases)));
        }
        let (rows, columns) = check_header(&header, bounds, &mut hits).map_err(at(lines.number))?;
        check_maze(&mut lines, rows, columns)?;
    }
    if lines.number == 1 {
        return Err(at(lines.number)(Rule::NoCases));
    }
    if !lines.source.fill_buf()?.is_empty() {
        return Err(at(lines.number + 1)(Rule::Leftovers));
    }
    Ok(hits)
}

fn at<E: Into<Rule>>(line: u64) -> impl Fn(E) -> ValidationError {
    move |rule| ValidationError::Invalid { line, rule: rule.into() }
}

/// Gives N and M.
fn check_header(
    header: &str,
    bounds: Bounds,
    hits: &mut [BoundsHit; 3],
) -> Result<(u32, u32), Rule> {
    let [rows, columns, steps] = header.split(' ').collect::<Vec<_>>()[..] else {
        return Err(Rule::Header(header.chars().collect()));
    };
    let mut check = |place: usize, word, least, most| {
        let hit = &mut hits[place];
        check_number(hit.name, word, least, most).inspect(|&number| {
            hit.least |= number == least;
            hit.most |= number == most;
        })
    };
    let Bounds { min_side, max_side, max_steps, .. } = bounds;
    let size = (check(0, rows, min_side, max_side)?, check(1, columns, min_side, max_side)?);
    check(2, steps, 1, max_steps)?;
    Ok(size)
}

fn check_number(name: &'static str, word: &str, least: u32, most: u32) -> Result<u32, Rule> {
    let found = || word.chars().collect();
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits || word.starts_with('0') && word != "0" {
        return Err(Rule::Spelling { name, found: found() });
    }
    let number = word.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Rule::Range { name, least, most, found: found() })
}

fn check_maze(
    lines: &mut Lines<impl BufRead>,
    rows: u32,
    columns: u32,
) -> Result<(), ValidationError> {
    let at_header = at(lines.number);
    let mut maze =
        MazeBuilder::new(rows.into(), columns.into(), Maze::MOST_CELLS).map_err(&at_header)?;
    for _ in 0..rows {
        let row = lines.next(columns + MOST_HEADER_BYTES, "the maze does")?;
        check_row(&row, columns, &mut maze).map_err(at(lines.number))?;
    }
    maze.finish().map(drop).map_err(at_header)
}

fn check_row(row: &str, columns: u32, maze: &mut MazeBuilder) -> Result<(), Rule> {
    if row.chars().count() != columns as usize {
        return Err(Rule::Width { columns, found: row.chars().collect() });
    }
    (1..).zip(row.chars()).try_for_each(|(column, letter)| match letter {
        'x' | 's' | 'd' => Err(Rule::LowerCase { column }),
        _ => Ok(maze.push(letter)?),
    })
}

struct Lines<R> {
    source: R,
    /// Of the last line read, from 1.
    number: u64,
    bytes: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    /// The next line without its line feed, cut at `most_bytes`, which no valid line reaches.
    fn next(&mut self, most_bytes: u32, awaited: &'static str) -> Result<String, ValidationError> {
        self.number += 1;
        self.bytes.clear();
        self.source.by_ref().take(most_bytes.into()).read_until(b'\n', &mut self.bytes)?;
        let broken = match self.bytes.as_slice() {
            [] => Rule::EndsEarly(awaited),
            line if self.number == 1 && encoding_rs::Encoding::for_bom(line).is_some() => {
                Rule::ByteOrderMark
            }
            line if line.contains(&b'\r') => Rule::CarriageReturn,
            [line @ .., b'\n'] => return Ok(String::from_utf8_lossy(line).into()),
            line if line.len() < most_bytes as usize => Rule::NoLineFeed,
            cut => return Ok(String::from_utf8_lossy(cut).into()),
        };
        Err(at(self.number)(broken))
    }
}
