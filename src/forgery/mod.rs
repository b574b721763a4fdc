//! Tries to get a false proof past the checker. Seeded tests and a fuzz target both run this.

mod choices;
mod mutate;
mod walks;

use choices::Choices;
pub(crate) use walks::walk_lengths;

use crate::maze::{Case, DoorRule, Maze};
use crate::solver::certificates_of_each_engine;
use crate::verify::Certificate;

/// Few enough cells that listing every walk is quick.
const MOST_CELLS: usize = 28;
/// How often one check may ask to go on. A forgery can ask for endless work.
const MOST_ASKS: u32 = 8;

/// Makes a NO case out of `bytes`, and offers its real certificates, and mutations of them, for
/// every YES of that maze and of the maze with a wall moved. Returns how many were offered.
///
/// # Panics
///
/// If one is accepted, or a real certificate is not accepted for its own case.
pub fn forge(bytes: &[u8]) -> usize {
    let choices = &mut Choices::new(bytes);
    let mut letters = draw_letters(choices);
    let maze = letters_to_maze(&letters);
    let lengths = walk_lengths(&maze);
    // A NO of the right parity, since the others need no real argument.
    let nos = (1..=maze.cells() as u32).filter(|steps| {
        !lengths.contains(steps) && lengths.first().is_some_and(|first| first % 2 == steps % 2)
    });
    let steps = choices.pick(&nos.take(3).collect::<Vec<_>>()).copied().unwrap_or(1 << 20);
    let case = Case::new(maze.clone(), steps, DoorRule::Exact).expect("T is not 0");
    let mut offers = certificates_of_each_engine(&case);
    for real in offers.clone() {
        assert_eq!(real.check(&case), Ok(()), "{real:?} for T = {steps} in\n{maze}");
        let mut forged = real;
        for _ in 0..4 {
            mutate::mutate(&mut forged.arguments, choices);
            offers.push(forged.clone());
        }
    }
    move_a_wall(&mut letters, choices);
    offer(&offers, &maze) + offer(&offers, &letters_to_maze(&letters))
}

fn offer(certificates: &[Certificate], maze: &Maze) -> usize {
    let mut offered = 0;
    for length in walk_lengths(maze) {
        let period = (1..length).rev().find(|&period| length.is_multiple_of(period)).unwrap_or(1);
        for (steps, rule) in [(length, DoorRule::Exact), (period, DoorRule::Periodic)] {
            let case = Case::new(maze.clone(), steps, rule).expect("T is not 0");
            for certificate in certificates {
                let mut asks = 0..MOST_ASKS;
                let checked = certificate.check_while(&case, 1 << 22, || asks.next().is_some());
                assert!(checked.is_err(), "{certificate:?} for T = {steps}, {rule:?}, in\n{maze}");
                offered += 1;
            }
        }
    }
    offered
}

fn draw_letters(choices: &mut Choices) -> Vec<Vec<char>> {
    let rows = 1 + choices.below(6);
    let columns = (2 + choices.below(9)).min(MOST_CELLS / rows);
    let mut cells: Vec<_> =
        (0..rows * columns).map(|_| if choices.below(6) == 5 { 'X' } else { '.' }).collect();
    let start = choices.below(cells.len());
    let door = (start + 1 + choices.below(cells.len() - 1)) % cells.len();
    (cells[start], cells[door]) = ('S', 'D');
    cells.chunks(columns).map(<[char]>::to_vec).collect()
}

/// Swaps a wall with any cell.
fn move_a_wall(letters: &mut [Vec<char>], choices: &mut Choices) {
    let mut cells: Vec<_> = letters.iter_mut().flatten().collect();
    let walls: Vec<_> = (0..cells.len()).filter(|&cell| *cells[cell] == 'X').collect();
    if let Some(&wall) = choices.pick(&walls) {
        let other = choices.below(cells.len());
        *cells[wall] = std::mem::replace(cells[other], 'X');
    }
}

fn letters_to_maze(letters: &[Vec<char>]) -> Maze {
    let rows: Vec<_> = letters.iter().map(String::from_iter).collect();
    Maze::from_rows(&rows).expect("it has a start and a door")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_real_or_mutated_certificate_verifies_a_yes() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut bytes = [0; 256];
        let offered = (0..200).map(|_| {
            rng.fill(&mut bytes);
            super::forge(&bytes)
        });
        assert!(offered.sum::<usize>() > 15_000);
    }
}
