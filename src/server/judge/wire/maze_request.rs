//! Reads a `SolveRequest` or a `LengthsRequest`. Any bytes give an envelope.

use std::time::Duration;

use super::fields::{BETWEEN_CHECKS, FieldValue, KeepGoing, Malformed, for_each_field};
use super::terms::{Invalid, RawTerms};
use crate::config::CallLimits;
use crate::maze::{Case, CaseError, DoorRule, Maze, MazeBuilder};
use crate::pool::{LengthsWork, SolveWork};
use crate::solver::Wanted;

const ROWS: u32 = 2;

/// What a request says of its response.
#[derive(Debug, Default)]
pub(crate) struct Envelope {
    pub(crate) id: String,
    pub(crate) want_path: bool,
    pub(crate) unordered: bool,
}

pub(crate) fn read_solve(
    message: &[u8],
    limits: &CallLimits,
    keep_going: KeepGoing,
) -> (Envelope, Result<SolveWork, Invalid>) {
    let (mut steps, mut certificate) = (0, false);
    let (envelope, read) = read(message, limits, keep_going, |number, value, terms| {
        match number {
            3 => steps = value.number()? as u32,
            4 => terms.door = value.number()? as i32,
            8 => certificate = value.switch()?,
            _ => {}
        }
        Ok(())
    });
    let work = read.and_then(|(maze, door_rule, time_limit)| {
        let case = Case::new(maze, steps, door_rule)?;
        Ok(SolveWork { case, time_limit, certificate, verify: limits.verify })
    });
    (envelope, work)
}

pub(crate) fn read_lengths(
    message: &[u8],
    limits: &CallLimits,
    keep_going: KeepGoing,
) -> (Envelope, Result<LengthsWork, Invalid>) {
    let mut wanted = Wanted::Every;
    let (envelope, read) = read(message, limits, keep_going, |number, value, _| {
        if number == 3 {
            wanted = if value.switch()? { Wanted::Longest } else { Wanted::Every };
        }
        Ok(())
    });
    (envelope, read.map(|(maze, _, time_limit)| LengthsWork::new(maze, wanted, time_limit)))
}

/// Reads the fields that both have, and gives the rest to `other`.
fn read(
    message: &[u8],
    limits: &CallLimits,
    keep_going: KeepGoing,
    mut other: impl FnMut(u32, FieldValue, &mut RawTerms) -> Result<(), Malformed>,
) -> (Envelope, Result<(Maze, DoorRule, Duration), Invalid>) {
    let (mut envelope, mut terms) = (Envelope::default(), RawTerms::default());
    let (mut rows, mut width) = (0, None);
    let scanned = for_each_field(message, keep_going, |number, value| {
        match number {
            1 => terms.id = value.text()?,
            ROWS => {
                width.get_or_insert(value.bytes()?.len());
                rows += 1;
            }
            5 => terms.merge_time_limit(value)?,
            6 => envelope.want_path = value.switch()?,
            7 => envelope.unordered = value.switch()?,
            _ => other(number, value, &mut terms)?,
        }
        Ok(())
    });
    envelope.id = terms.echoed_id(limits);
    let read = scanned.map_err(Invalid::from).and_then(|()| {
        let (door_rule, time_limit) = terms.check(limits)?;
        let maze = read_maze(message, (rows, width.unwrap_or(0)), limits.max_cells, keep_going)?;
        Ok((maze, door_rule.unwrap_or_default(), time_limit))
    });
    (envelope, read)
}

/// Builds the maze straight from the rows' bytes. Every cell is ASCII, so only a faulty row needs
/// decoding, to say what is wrong with it.
fn read_maze(
    message: &[u8],
    (rows, width): (usize, usize),
    max_cells: usize,
    keep_going: KeepGoing,
) -> Result<Maze, Invalid> {
    let mut maze = MazeBuilder::new(rows as u64, width as u64, max_cells)?;
    let (mut row, mut unchecked, mut fault) = (0, 0, None);
    let scanned = for_each_field(message, &mut || true, |number, value| {
        let bytes = if number == ROWS { value.bytes()? } else { &[] };
        if number == ROWS {
            row += 1;
            let mut parts = bytes.chunks(MazeBuilder::LONGEST_RUN);
            if bytes.len() != width || !parts.all(|part| maze.push_all(part)) {
                fault = Some((row, value));
                return Err(Malformed);
            }
        }
        unchecked += 1 + bytes.len();
        if unchecked >= BETWEEN_CHECKS {
            unchecked = 0;
            keep_going().then_some(()).ok_or(Malformed)?;
        }
        Ok(())
    });
    if let Some((row, value)) = fault {
        return Err(fault_in(&mut maze, (row, width), value.text()?).into());
    }
    scanned?;
    Ok(maze.finish()?)
}

/// What is wrong with a row that `maze` has taken only a part of, or none.
#[cold]
fn fault_in(maze: &mut MazeBuilder, (row, width): (usize, usize), text: &str) -> CaseError {
    let taken = maze.cells_pushed() - (row - 1) * width;
    let bad_cell = text.chars().take(width).skip(taken).find_map(|cell| maze.push(cell).err());
    bad_cell.unwrap_or_else(|| CaseError::Ragged {
        row,
        found: text.chars().count(),
        expected: width,
    })
}
