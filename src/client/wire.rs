//! Mazes and walks as the streaming RPCs spell them.

use super::ClientError;
use crate::maze::{Case, Maze, Move, Walk};

pub(super) fn rows(maze: &Maze) -> Vec<String> {
    let row = |row| (0..maze.columns()).map(|column| maze.letter((row, column))).collect();
    (0..maze.rows()).map(row).collect()
}

/// The daemon has checked the walk, but the caller need not trust the daemon.
pub(super) fn checked_walk(letters: &str, case: &Case) -> Result<Walk, ClientError> {
    let to_move = |letter| Move::ALL.into_iter().find(|step| step.letter() == letter);
    let walk: Option<Walk> = letters.chars().map(to_move).collect();
    let walk = walk.ok_or_else(|| ClientError::BadResponse("a walk has an unknown move".into()))?;
    walk.check(case).map_err(|error| ClientError::BadResponse(error.to_string()))?;
    Ok(walk)
}
