//! Sets of cells in a maze of up to 64, as bits, row by row from the lowest.

use super::BITBOARD_CELLS;
use crate::maze::{Maze, Move};

/// A set of cells.
pub(super) type CellSet = u64;

/// The shape of one maze: how its sets of cells shift.
#[derive(Clone, Copy)]
pub(super) struct Board {
    columns: u32,
    not_first_column: CellSet,
    not_last_column: CellSet,
    /// The cells of the top left corner's checkerboard colour.
    black: CellSet,
}

impl Board {
    /// `None` if the maze does not fit a word.
    pub(super) fn of(maze: &Maze) -> Option<Self> {
        (maze.cells() <= BITBOARD_CELLS)
            .then(|| BY_WIDTH.get(maze.columns() - 1).copied())
            .flatten()
    }

    const fn with_columns(columns: u32) -> Self {
        let mut board = Self { columns, not_first_column: 0, not_last_column: 0, black: 0 };
        let mut cell = 0;
        while cell < 64 {
            let (row, column) = (cell / columns, cell % columns);
            board.not_first_column |= ((column != 0) as u64) << cell;
            board.not_last_column |= ((column != columns - 1) as u64) << cell;
            board.black |= (((row + column) % 2 == 0) as u64) << cell;
            cell += 1;
        }
        board
    }

    /// Every cell moved one step, in the order of [`Move::ALL`]. Bits past the maze may be set.
    #[inline(always)]
    pub(super) fn shifts(self, cells: CellSet) -> [CellSet; 4] {
        [
            cells >> self.columns,
            cells << self.columns,
            (cells & self.not_first_column) >> 1,
            (cells & self.not_last_column) << 1,
        ]
    }

    /// The cells next to any of `cells`.
    #[inline(always)]
    pub(super) fn around(self, cells: CellSet) -> CellSet {
        let [up, down, left, right] = self.shifts(cells);
        (up | down) | (left | right)
    }

    /// Undoes [`Board::shifts`], for a set on each side.
    #[inline(always)]
    pub(super) fn shifts_back(self, sets: [CellSet; 4]) -> [CellSet; 4] {
        std::array::from_fn(|side| self.shifts(sets[side])[side ^ 1])
    }

    /// The cells by how many of `cells` they are next to.
    #[inline(always)]
    pub(super) fn beside_at_least(self, cells: CellSet) -> AtLeast {
        in_at_least(self.shifts(cells))
    }

    /// The cells that have the colour of `cell`.
    #[inline(always)]
    pub(super) fn colour_of(self, cell: CellSet) -> CellSet {
        if cell & self.black == 0 { !self.black } else { self.black }
    }

    /// The move between two neighbouring cells.
    pub(super) fn step(self, from: CellSet, to: CellSet) -> Move {
        let [up, down, left, _] = self.shifts(from);
        Move::ALL[usize::from(to != up)
            + usize::from(to & (up | down) == 0)
            + usize::from(to & (up | down | left) == 0)]
    }
}

static BY_WIDTH: [Board; 63] = {
    let mut boards = [Board::with_columns(1); 63];
    let mut index = 0;
    while index < boards.len() {
        boards[index] = Board::with_columns(index as u32 + 1);
        index += 1;
    }
    boards
};

/// The cells that are in at least so many of four sets.
#[derive(Clone, Copy)]
pub(super) struct AtLeast {
    pub(super) one: CellSet,
    pub(super) two: CellSet,
    pub(super) three: CellSet,
}

#[inline(always)]
pub(super) fn in_at_least([a, b, c, d]: [CellSet; 4]) -> AtLeast {
    let (first_any, first_both, last_any, last_both) = (a | b, a & b, c | d, c & d);
    AtLeast {
        one: first_any | last_any,
        two: first_both | last_both | first_any & last_any,
        three: first_both & last_any | last_both & first_any,
    }
}

/// Each cell of a set alone, lowest first.
#[inline(always)]
pub(super) fn each(mut cells: CellSet) -> impl Iterator<Item = CellSet> {
    std::iter::from_fn(move || {
        let lowest = cells & cells.wrapping_neg();
        cells ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
