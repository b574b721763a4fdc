//! The cells that a walk may still use, and distances among them.

use super::error::Checked;
use super::marks::Marks;
use super::meter::Meter;
use crate::maze::Maze;

/// Cells are numbered in reading order inside a frame of walls, so each has four neighbours. The
/// width is odd, so a cell's number has the parity of its checkerboard colour.
pub(crate) struct Cells {
    pub(crate) usable: Vec<bool>,
    width: u32,
    pub(super) start: u32,
    pub(super) door: u32,
}

impl Cells {
    pub(super) fn of(maze: &Maze, meter: &mut Meter) -> Checked<Self> {
        let width = (maze.columns() + 1) | 1;
        let usable = meter.filled(width * (maze.rows() + 2), false)?;
        let mut cells = Self { usable, width: width as u32, start: 0, door: 0 };
        (cells.start, cells.door) = (cells.at(maze.start()), cells.at(maze.door()));
        for row in 0..maze.rows() {
            for column in 0..maze.columns() {
                meter.spend(1)?;
                let cell = cells.at((row, column));
                cells.usable[cell as usize] = maze.is_open((row, column));
            }
        }
        Ok(cells)
    }

    pub(crate) fn at(&self, (row, column): (usize, usize)) -> u32 {
        (row as u32 + 1) * self.width + column as u32
    }

    pub(crate) fn position(&self, cell: u32) -> (usize, usize) {
        ((cell / self.width - 1) as usize, (cell % self.width) as usize)
    }

    /// The cells above, below, left and right, usable or not.
    pub(super) fn around(&self, cell: u32) -> [u32; 4] {
        [cell - self.width, cell + self.width, cell - 1, cell + 1]
    }

    pub(super) fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> + '_ {
        self.around(cell).into_iter().filter(|&next| self.usable[next as usize])
    }

    /// Marks each cell that can be reached from `origin` with its distance.
    pub(super) fn measure(&self, origin: u32, into: &mut Marks, meter: &mut Meter) -> Checked<()> {
        into.clear();
        into.add(origin, 0);
        let mut done = 0;
        while let Some(&cell) = into.marked().get(done) {
            meter.spend(1)?;
            let distance = into.get(cell).expect("it is marked");
            self.neighbours(cell).for_each(|next| into.add(next, distance + 1));
            done += 1;
        }
        Ok(())
    }

    pub(super) fn distances(&self, origin: u32, meter: &mut Meter) -> Checked<Marks> {
        let mut distances = Marks::new(self.usable.len(), meter)?;
        self.measure(origin, &mut distances, meter)?;
        Ok(distances)
    }

    /// Drops the cells that are not `kept`, but never `S` or `D`.
    pub(super) fn retain(&mut self, kept: impl Fn(u32) -> bool, meter: &mut Meter) -> Checked<()> {
        for (cell, usable) in (0..).zip(&mut self.usable) {
            meter.spend(1)?;
            *usable = *usable && (kept(cell) || cell == self.start || cell == self.door);
        }
        Ok(())
    }
}
