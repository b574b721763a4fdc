//! The oracle: a plain listing of every walk, with no pruning.

use std::collections::BTreeSet;

use crate::maze::{Maze, Move};

pub(crate) fn walk_lengths(maze: &Maze) -> BTreeSet<u32> {
    fn list(maze: &Maze, walk: &mut Vec<(usize, usize)>, lengths: &mut BTreeSet<u32>) {
        let tip = walk[walk.len() - 1];
        if tip == maze.door() {
            lengths.insert(walk.len() as u32 - 1);
            return;
        }
        for next in Move::ALL.map(|direction| direction.from(tip)) {
            if maze.is_open(next) && !walk.contains(&next) {
                walk.push(next);
                list(maze, walk, lengths);
                walk.pop();
            }
        }
    }
    let mut lengths = BTreeSet::new();
    list(maze, &mut vec![maze.start()], &mut lengths);
    lengths
}
