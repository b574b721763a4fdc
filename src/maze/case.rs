//! One question: a maze, a number of steps and a door rule.

use super::{CaseError, Maze};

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
