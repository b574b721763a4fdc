//! The ways in which rows and a number of steps fail to make a case.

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
