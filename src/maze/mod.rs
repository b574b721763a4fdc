//! Mazes, cases, walks and their checker. Knows nothing else of the crate.

mod case;
mod error;
mod grid;
pub(crate) mod text;
mod walk;

pub use case::{Case, DoorRule};
pub use error::CaseError;
pub use grid::Maze;
pub(crate) use grid::MazeBuilder;
pub use walk::{Move, Walk, WalkError};
