//! Walks, and the checker behind every YES. It shares no logic with any search.

use std::fmt::{self, Write};

use smallvec::SmallVec;

use super::grid::no_bits;
use super::{Case, DoorRule};

/// One step of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
}

impl Move {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        b"UDLR"[self as usize].into()
    }

    /// The position one step on. Off the top or the left it wraps, and so lies outside any maze.
    pub(crate) fn from(self, (row, column): (usize, usize)) -> (usize, usize) {
        // From a table, since the processor cannot foresee a walk's turns.
        let (down, right) = [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize];
        (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
    }
}

/// The moves from `S`, at two bits each. Up to 64 need no allocation.
///
/// `Display` writes a letter a step.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Walk {
    steps: usize,
    packed: SmallVec<[u64; 2]>,
}

/// Why a walk does not answer a case. Steps count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum WalkError {
    #[error("step {step} runs into a wall or off the maze")]
    Blocked { step: usize },
    #[error("step {step} enters a cell for the second time")]
    Revisits { step: usize },
    #[error("the walk does not end at the door")]
    MissesDoor,
    #[error("the door is shut after {steps} steps")]
    DoorShut { steps: usize },
}

impl Walk {
    /// How many moves the walk has.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The moves in order.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + '_ {
        let packed = self.packed.as_slice();
        (0..self.steps).map(|at| Move::ALL[(packed[at / 32] >> (at % 32 * 2) & 3) as usize])
    }

    /// Accepts the walk only if it proves a YES for `case`.
    pub fn check(&self, case: &Case) -> Result<(), WalkError> {
        let maze = case.maze();
        let mut entered = no_bits(maze.cells());
        let entered = entered.as_mut_slice();
        let mut enters_anew = |(row, column): (usize, usize)| {
            let cell = row * maze.columns() + column;
            entered[cell / 64] ^= 1 << (cell % 64);
            entered[cell / 64] >> (cell % 64) & 1 == 1
        };
        let mut at = maze.start();
        enters_anew(at);
        for (step, direction) in (1..).zip(self.moves()) {
            at = direction.from(at);
            if !maze.is_open(at) {
                return Err(WalkError::Blocked { step });
            }
            if !enters_anew(at) {
                return Err(WalkError::Revisits { step });
            }
        }
        // A walk that ends at the door and repeats no cell did not pass through the door before.
        if at != maze.door() {
            return Err(WalkError::MissesDoor);
        }
        let door_is_open = match case.door_rule() {
            DoorRule::Exact => self.steps == case.steps() as usize,
            DoorRule::Periodic => self.steps.is_multiple_of(case.steps() as usize),
        };
        if door_is_open { Ok(()) } else { Err(WalkError::DoorShut { steps: self.steps }) }
    }
}

impl FromIterator<Move> for Walk {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let (mut steps, mut packed, mut word) = (0_usize, SmallVec::new(), 0);
        for direction in moves {
            word |= (direction as u64) << (steps % 32 * 2);
            steps += 1;
            if steps.is_multiple_of(32) {
                packed.push(std::mem::take(&mut word));
            }
        }
        if !steps.is_multiple_of(32) {
            packed.push(word);
        }
        Self { steps, packed }
    }
}

impl fmt::Display for Walk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves().try_for_each(|direction| out.write_char(direction.letter()))
    }
}

impl fmt::Debug for Walk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Walk({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::Maze;

    fn check(letters: &str, steps: u32, door_rule: DoorRule) -> Result<(), WalkError> {
        let maze = Maze::from_rows(&["S.X", "...", ".D."]).unwrap();
        let to_move = |letter| Move::ALL.into_iter().find(|step| step.letter() == letter).unwrap();
        let walk: Walk = letters.chars().map(to_move).collect();
        walk.check(&Case::new(maze, steps, door_rule).unwrap())
    }

    #[test]
    fn the_checker_names_each_fault() {
        let exact = |letters, steps| check(letters, steps, DoorRule::Exact);
        assert_eq!(exact("RDD", 3), Ok(()));
        assert_eq!(exact("RRD", 3), Err(WalkError::Blocked { step: 2 }));
        assert_eq!(exact("L", 1), Err(WalkError::Blocked { step: 1 }));
        assert_eq!(exact("DRRR", 4), Err(WalkError::Blocked { step: 4 }));
        assert_eq!(exact("RLDDR", 5), Err(WalkError::Revisits { step: 2 }));
        assert_eq!(exact("DDRURDL", 7), Err(WalkError::Revisits { step: 7 }));
        assert_eq!(exact("RD", 2), Err(WalkError::MissesDoor));
        assert_eq!(exact("RDD", 1), Err(WalkError::DoorShut { steps: 3 }));
    }

    #[test]
    fn a_periodic_door_opens_at_each_multiple() {
        assert_eq!(check("RDD", 1, DoorRule::Periodic), Ok(()));
        assert_eq!(check("RDD", 2, DoorRule::Periodic), Err(WalkError::DoorShut { steps: 3 }));
        assert_eq!(check("", 2, DoorRule::Periodic), Err(WalkError::MissesDoor));
    }
}
