//! One question: a maze, a number of steps and a door rule.

use super::Maze;

/// When the door stands open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DoorRule {
    /// After exactly T steps.
    #[default]
    Exact,
    /// After T, 2T, 3T, … steps.
    Periodic,
}

/// Why some rows and a number of steps make no case. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum CaseError {
    #[error("the maze has no cells")]
    Empty,
    #[error("a maze of {rows} by {columns} cells is past the limit of {max_cells} cells")]
    TooLarge { rows: u64, columns: u64, max_cells: usize },
    #[error("row {row} has {found} cells, but the maze is {expected} wide")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("row {row}, column {column}: {found:?} is not a cell; the cells are . X S D")]
    UnknownCell { row: usize, column: usize, found: char },
    #[error("row {row}, column {column}: a second start S")]
    SecondStart { row: usize, column: usize },
    #[error("row {row}, column {column}: a second door D")]
    SecondDoor { row: usize, column: usize },
    #[error("the maze has no start S")]
    NoStart,
    #[error("the maze has no door D")]
    NoDoor,
    #[error("the number of steps T must be at least 1")]
    ZeroSteps,
}

/// A maze, the number of steps T, and the rule that says which walks T admits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    maze: Maze,
    steps: u32,
    door_rule: DoorRule,
}

impl Case {
    /// Fails if `steps` is 0.
    pub fn new(maze: Maze, steps: u32, door_rule: DoorRule) -> Result<Self, CaseError> {
        if steps == 0 {
            return Err(CaseError::ZeroSteps);
        }
        Ok(Self { maze, steps, door_rule })
    }

    /// The maze to walk.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// T.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Whether multiples of T count too.
    pub fn door_rule(&self) -> DoorRule {
        self.door_rule
    }
}
