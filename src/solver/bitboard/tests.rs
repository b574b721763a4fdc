//! The thorough cuts alone, against a listing of all walks.

use fastrand::Rng;

use super::board::{Board, CellSet, each};
use super::cuts::thoroughly_usable_cells;
use super::pockets::without_pockets;
use crate::maze::Maze;

struct Subject {
    maze: Maze,
    board: Board,
    ends: [CellSet; 2],
    floor: CellSet,
    /// For each length, the cells between the ends of all the walks that have it.
    entered: [CellSet; 64],
}

impl Subject {
    fn list_walks(&mut self, at: CellSet, entered: CellSet) {
        if self.board.around(at) & self.ends[1] != 0 {
            self.entered[entered.count_ones() as usize + 1] |= entered;
        }
        for next in each(self.board.around(at) & self.floor & !entered) {
            self.list_walks(next, entered | next);
        }
    }
}

/// Some fill the word, so that a shift off its end would show.
fn subjects() -> impl Iterator<Item = Subject> {
    let mut rng = Rng::with_seed(31);
    let shapes =
        [(4, 4, 10), (5, 5, 15), (4, 7, 20), (7, 4, 20), (8, 8, 35), (2, 32, 15), (16, 4, 30)];
    shapes.into_iter().cycle().take(2100).filter_map(move |(rows, columns, wall_percent)| {
        let is_open: Vec<_> = (0..rows * columns).map(|_| rng.u8(..100) >= wall_percent).collect();
        let [start, door] = [(); 2].map(|()| rng.usize(..rows * columns));
        let maze = Maze::from_cells(rows, columns, start, door, |cell| is_open[cell]).ok()?;
        let (board, ends) = (Board::of(&maze)?, [1 << start, 1 << door]);
        let floor = maze.open_bits()[0] & !(ends[0] | ends[1]);
        let mut subject = Subject { maze, board, ends, floor, entered: [0; 64] };
        subject.list_walks(ends[0], 0);
        Some(subject)
    })
}

#[test]
fn no_walk_enters_a_pocket() {
    let mut with_pockets = 0;
    for Subject { maze, board, ends, floor, entered } in subjects() {
        let kept = without_pockets(board, ends[0] | ends[1], floor);
        assert!(entered.iter().all(|cells| cells & !kept == 0), "\n{maze}");
        with_pockets += usize::from(kept != floor);
    }
    assert!(with_pockets > 500, "{with_pockets}");
}

#[test]
fn forced_links_refute_no_walk_and_see_more_than_the_count_of_colours() {
    let mut refuted = 0;
    for Subject { maze, board, ends, entered, .. } in subjects() {
        // With no cell that is on no walk, or on none of a length, a colour is most often needed whole.
        let on_any = entered.iter().fold(0, |all, cells| all | cells);
        for (steps, cells) in (0..).zip(entered).filter(|&(_, cells)| cells != 0) {
            for usable in [on_any, cells] {
                let kept = thoroughly_usable_cells(board, ends, usable, steps);
                assert_eq!(kept.map(|kept| kept & cells), Some(cells), "{steps}\n{maze}");
            }
        }
        let Some(longest) = entered.iter().rposition(|&cells| cells != 0) else { continue };
        let (steps, like) = (longest as u32 + 2, board.colour_of(ends[0]));
        let passes_count = (on_any & like).count_ones() >= (steps - 1) / 2
            && (on_any & !like).count_ones() >= steps / 2;
        refuted += usize::from(
            passes_count && thoroughly_usable_cells(board, ends, on_any, steps).is_none(),
        );
    }
    assert!(refuted > 50, "{refuted}");
}
