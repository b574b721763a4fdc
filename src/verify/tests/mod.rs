//! The checker alone. `forgery` offers it the solver's certificates, and mutations of them.

mod limits;
mod listing;
mod rules;

use super::cells::Cells;
use super::certificate::{Argument, Certificate, Extreme};
use super::corridors::Network;
use super::error::Checked;
use super::meter::Meter;
use crate::maze::{Case, DoorRule, Maze};

fn check(maze: &Maze, steps: u32, arguments: &[Argument]) -> Checked<()> {
    let case = Case::new(maze.clone(), steps, DoorRule::Exact).unwrap();
    Certificate::new(arguments.to_vec()).check(&case)
}

fn unmetered<T>(work: impl FnOnce(&mut Meter) -> Checked<T>) -> Checked<T> {
    work(&mut Meter::new(usize::MAX, &mut |_| true))
}

fn network(maze: &Maze) -> Network {
    unmetered(|meter| Network::of(&Cells::of(maze, meter)?, meter)).unwrap()
}

/// No walls, with `S` and `D` in opposite corners.
fn open_square(side: usize) -> Maze {
    let cells = format!("S{}D", ".".repeat(side * side - 2));
    let rows: Vec<_> = (0..side).map(|row| &cells[row * side..][..side]).collect();
    Maze::from_rows(&rows).unwrap()
}

/// A table that takes in the parts one at a time, in order.
fn sweep(maze: &Maze) -> Argument {
    let leaves = network(maze).corridors.len() as u32 + 2;
    let joins = (1..leaves).map(|leaf| [if leaf == 1 { 0 } else { leaves + leaf - 2 }, leaf]);
    Argument::Table { extreme: Extreme::Longest, slack: 0, joins: joins.collect() }
}
