//! Mazes, cases, walks and their checker. Knows nothing else of the crate.

mod case;
mod grid;
pub(crate) mod text;
mod walk;

pub use case::{Case, CaseError, DoorRule};
pub use grid::Maze;
pub(crate) use grid::MazeBuilder;
pub use walk::{Move, Walk, WalkError};
