//! Mazes of several kinds, from a seed or from a file.

use fastrand::Rng;

use crate::maze::text::CaseReader;
use crate::maze::{Case, DoorRule, Maze};

#[derive(Clone)]
pub(super) struct Sketch(pub(super) Vec<Vec<char>>);

impl Sketch {
    pub(super) fn draw(
        rows: usize,
        columns: usize,
        mut is_wall: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut row =
            |row| (0..columns).map(|column| if is_wall(row, column) { 'X' } else { '.' }).collect();
        Self((0..rows).map(&mut row).collect())
    }

    pub(super) fn rubble(rows: usize, columns: usize, walls: f32, rng: &mut Rng) -> Self {
        Self::draw(rows, columns, |_, _| rng.f32() < walls)
    }

    /// Square rooms `side` cells wide, with about `doors` doors in each wall.
    pub(super) fn rooms(
        rows: usize,
        columns: usize,
        side: usize,
        doors: f32,
        rng: &mut Rng,
    ) -> Self {
        Self::draw(rows, columns, |row, column| {
            match [row, column].map(|at| at % (side + 1) == side) {
                [true, true] => true,
                [false, false] => false,
                _ => rng.f32() * side as f32 > doors,
            }
        })
    }

    pub(super) fn with_ends(mut self, start: (usize, usize), door: (usize, usize)) -> Self {
        self.0[start.0][start.1] = 'S';
        self.0[door.0][door.1] = 'D';
        self
    }

    pub(super) fn with_any_ends(self, rng: &mut Rng) -> Self {
        let (columns, cells) = (self.0[0].len(), self.0.len() * self.0[0].len());
        let start = rng.usize(..cells);
        let door = (start + rng.usize(1..cells)) % cells;
        self.with_ends((start / columns, start % columns), (door / columns, door % columns))
    }

    pub(super) fn mirrored(mut self) -> Self {
        self.0.reverse();
        self
    }

    pub(super) fn rotated(self) -> Self {
        Self(
            (0..self.0[0].len())
                .map(|column| self.0.iter().rev().map(|row| row[column]).collect())
                .collect(),
        )
    }

    pub(super) fn with_ends_swapped(self) -> Self {
        let maze = self.maze();
        self.with_ends(maze.door(), maze.start())
    }

    pub(super) fn maze(&self) -> Maze {
        Maze::from_rows(&self.0.iter().map(String::from_iter).collect::<Vec<_>>()).unwrap()
    }
}

/// Mazes whose walks are few enough to list: open, thin, rubble, rooms and corridors with loops.
pub(super) fn listable(seed: u64, count: usize) -> impl Iterator<Item = Sketch> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |index| {
        let rng = &mut rng;
        let sketch = match index % 6 {
            0 => Sketch::rubble(rng.usize(1..=5), rng.usize(2..=5), 0.05, rng),
            1 => Sketch::rubble(rng.usize(1..=2), rng.usize(2..=12), 0.1, rng).rotated(),
            2 => Sketch::rubble(rng.usize(4..=6), 6, 0.15, rng),
            3 => Sketch::rubble(rng.usize(6..=8), rng.usize(7..=9), 0.3, rng),
            4 => Sketch::rooms(rng.usize(5..=8), 8, 2, 0.8, rng),
            _ => Sketch::rooms(rng.usize(7..=9), rng.usize(7..=11), 1, 0.8, rng),
        };
        sketch.with_any_ends(rng)
    })
}

/// The cases of a file in `tests/data`.
pub(super) fn corpus(name: &str, rule: DoorRule) -> Vec<Case> {
    let file = std::fs::File::open(format!("tests/data/{name}.in")).unwrap();
    CaseReader::new(file, rule, usize::MAX).map(Result::unwrap).collect()
}
