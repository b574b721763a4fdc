//! A maze with a walk and marks on it, and its form as text.

use std::fmt;

use crate::maze::{Maze, Move, Walk};

/// What an explanation says of an open cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Usable,
    WalledOff,
    DeadEnd,
    TooFar,
    Bottleneck,
}

impl Mark {
    /// Each mark that stands out, with its letter and its meaning.
    pub(super) const LEGEND: [(Self, char, &str); 4] = [
        (Self::WalledOff, '/', "walled off from S"),
        (Self::DeadEnd, '-', "dead end"),
        (Self::TooFar, '~', "too far out of the way"),
        (Self::Bottleneck, '!', "on every walk"),
    ];
}

/// `Display` draws it for a terminal, with a legend if it needs one.
pub(crate) struct Picture {
    pub(super) maze: Maze,
    /// One for each cell, in reading order.
    marks: Vec<Mark>,
    pub(super) walk: Walk,
    /// Whether usable cells show their checkerboard colour.
    pub(super) is_checkered: bool,
}

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

impl Picture {
    /// With an empty walk, it is the bare maze.
    pub(crate) fn of_walk(maze: &Maze, walk: &Walk) -> Self {
        let marks = vec![Mark::Usable; maze.cells()];
        Self { maze: maze.clone(), marks, walk: walk.clone(), is_checkered: false }
    }

    pub(super) fn mark(&self, position: (usize, usize)) -> Mark {
        self.marks[self.index(position)]
    }

    pub(super) fn set_mark(&mut self, position: (usize, usize), mark: Mark) {
        let index = self.index(position);
        self.marks[index] = mark;
    }

    /// Gives each open cell that is usable so far the mark that `choose` picks.
    pub(super) fn mark_usable(&mut self, choose: impl Fn((usize, usize)) -> Mark) {
        for (row, marks) in self.marks.chunks_mut(self.maze.columns()).enumerate() {
            for (column, mark) in marks.iter_mut().enumerate() {
                if matches!(mark, Mark::Usable | Mark::Bottleneck)
                    && self.maze.is_open((row, column))
                {
                    *mark = choose((row, column));
                }
            }
        }
    }

    pub(super) fn marked(&self, mark: Mark) -> u32 {
        self.marks.iter().filter(|&&each| each == mark).count() as u32
    }

    /// `S` is on a light cell, wherever it is.
    pub(super) fn is_light(&self, (row, column): (usize, usize)) -> bool {
        let start = self.maze.start();
        (row + column + start.0 + start.1).is_multiple_of(2)
    }

    fn index(&self, (row, column): (usize, usize)) -> usize {
        row * self.maze.columns() + column
    }

    fn letter(&self, position: (usize, usize)) -> char {
        let marked = Mark::LEGEND.into_iter().find(|entry| entry.0 == self.mark(position));
        match (self.maze.letter(position), marked) {
            ('.', Some((_, letter, _))) => letter,
            ('.', None) if self.is_checkered && self.is_light(position) => 'o',
            ('.', None) if self.is_checkered => '*',
            (letter, _) => letter,
        }
    }

    /// For each cell, the sides on which the walk meets it.
    fn sides(&self) -> Vec<u8> {
        let mut sides = vec![0; self.maze.cells()];
        let mut at = self.maze.start();
        for direction in self.walk.moves() {
            let (leaves_by, enters_by) = match direction {
                Move::Up => (UP, DOWN),
                Move::Down => (DOWN, UP),
                Move::Left => (LEFT, RIGHT),
                Move::Right => (RIGHT, LEFT),
            };
            sides[self.index(at)] |= leaves_by;
            at = direction.from(at);
            sides[self.index(at)] |= enters_by;
        }
        sides
    }
}

/// Each cell is two characters wide, which is about square on a terminal.
impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.sides();
        for row in 0..self.maze.rows() {
            let mut line = String::from(" ");
            for position in (0..self.maze.columns()).map(|column| (row, column)) {
                let sides = sides[self.index(position)];
                line.push(if sides & LEFT == 0 { ' ' } else { '─' });
                line.push(joint(sides).unwrap_or_else(|| self.letter(position)));
            }
            writeln!(out, "{line}")?;
        }
        let colours = self.is_checkered.then(|| "o light, as S is   * dark".to_owned());
        let marks = Mark::LEGEND.into_iter().filter(|entry| self.marked(entry.0) > 0);
        let marks = marks.map(|(_, letter, meaning)| format!("{letter} {meaning}"));
        let legend: Vec<_> = colours.into_iter().chain(marks).collect();
        if legend.is_empty() { Ok(()) } else { writeln!(out, "  ({})", legend.join("   ")) }
    }
}

/// The piece of line that joins two sides of a cell.
fn joint(sides: u8) -> Option<char> {
    let joints = [
        (UP | DOWN, '│'),
        (LEFT | RIGHT, '─'),
        (UP | LEFT, '┘'),
        (UP | RIGHT, '└'),
        (DOWN | LEFT, '┐'),
        (DOWN | RIGHT, '┌'),
    ];
    joints.into_iter().find(|joint| joint.0 == sides).map(|joint| joint.1)
}
