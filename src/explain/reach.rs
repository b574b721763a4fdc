//! Where one can get to from `S`, and by which shortest walk.

use std::collections::VecDeque;

use crate::maze::{Maze, Move, Walk};

pub(super) struct Reach<'a> {
    maze: &'a Maze,
    /// For each cell, the move by which a breadth-first search entered it.
    entered_by: Vec<Option<Move>>,
}

impl<'a> Reach<'a> {
    pub(super) fn of(maze: &'a Maze) -> Self {
        let mut reach = Self { maze, entered_by: vec![None; maze.cells()] };
        let mut queue = VecDeque::from([maze.start()]);
        while let Some(position) = queue.pop_front() {
            for direction in Move::ALL {
                let next = direction.from(position);
                if maze.is_open(next) && !reach.includes(next) {
                    reach.entered_by[next.0 * maze.columns() + next.1] = Some(direction);
                    queue.push_back(next);
                }
            }
        }
        reach
    }

    pub(super) fn includes(&self, position: (usize, usize)) -> bool {
        position == self.maze.start() || self.entry(position).is_some()
    }

    /// Empty if the door is out of reach.
    pub(super) fn shortest_walk(&self) -> Walk {
        let (mut moves, mut at) = (Vec::new(), self.maze.door());
        while let Some(direction) = self.entry(at) {
            moves.push(direction);
            let opposite = Move::ALL[direction as usize ^ 1];
            at = opposite.from(at);
        }
        moves.into_iter().rev().collect()
    }

    fn entry(&self, (row, column): (usize, usize)) -> Option<Move> {
        self.entered_by[row * self.maze.columns() + column]
    }
}
