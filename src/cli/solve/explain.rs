//! An answer in words, above a drawing of the maze and its walk.

use std::io::{self, Write};

use crate::maze::{DoorRule, Maze, Move, Walk};
use crate::pool::Solved;
use crate::solver::Verdict;

pub(super) fn explain(solved: &Solved, out: &mut impl Write) -> io::Result<()> {
    let Solved { tag, case, verdict, .. } = solved;
    if *tag > 0 {
        writeln!(out)?;
    }
    let multiples = if case.door_rule() == DoorRule::Periodic { " or a multiple" } else { "" };
    write!(out, "case {}, T = {}{multiples}: ", tag + 1, case.steps())?;
    match verdict {
        Ok(Verdict::Yes(walk)) => {
            writeln!(out, "YES, by the {}-step walk {walk}", walk.steps())?;
            return draw(case.maze(), walk, out);
        }
        Ok(Verdict::No(reason)) => writeln!(out, "NO, because {reason}"),
        Ok(Verdict::Stopped) => writeln!(out, "UNKNOWN, because it met the time limit"),
        Ok(Verdict::OutOfMemory) => writeln!(out, "UNKNOWN, because it met the memory limit"),
        Err(fault) => writeln!(out, "UNKNOWN, because {fault}"),
    }?;
    draw(case.maze(), &Walk::default(), out)
}

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// Each cell is two characters wide, which is about square on a terminal.
fn draw(maze: &Maze, walk: &Walk, out: &mut impl Write) -> io::Result<()> {
    let mut sides = vec![0; maze.cells()];
    let index = |(row, column): (usize, usize)| row * maze.columns() + column;
    let mut at = maze.start();
    for direction in walk.moves() {
        let (leaves_by, enters_by) = match direction {
            Move::Up => (UP, DOWN),
            Move::Down => (DOWN, UP),
            Move::Left => (LEFT, RIGHT),
            Move::Right => (RIGHT, LEFT),
        };
        sides[index(at)] |= leaves_by;
        at = direction.from(at);
        sides[index(at)] |= enters_by;
    }
    for row in 0..maze.rows() {
        let mut line = String::from(" ");
        for column in 0..maze.columns() {
            let sides = sides[index((row, column))];
            line.push(if sides & LEFT == 0 { ' ' } else { '─' });
            line.push(joint(sides).unwrap_or_else(|| maze.letter((row, column))));
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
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
