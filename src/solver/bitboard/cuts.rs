//! The cuts of the bitboard search: cheap ones for every node, and thorough ones for a costly node.

use super::board::{Board, CellSet};
use super::forced_links::may_enter_all;
use super::pockets::without_pockets;
use crate::solver::Reason;

/// The part of `floor` that a walk of `left` steps, at least 2, between the two ends could use,
/// or why there is no such walk. `left` must have the parity that the ends' colours call for.
#[inline(always)]
pub(super) fn usable_cells(
    board: Board,
    ends: [CellSet; 2],
    floor: CellSet,
    left: u32,
) -> Result<CellSet, Reason> {
    // A walk enters a cell from one neighbour and leaves to another, so a dead end is of no use.
    let mut open = floor;
    loop {
        let kept = open & board.beside_at_least(open | ends[0] | ends[1]).two;
        if kept == open {
            break;
        }
        open = kept;
    }
    // Flooding from the near end gives the cells within reach, and the true distance on the way.
    let goal = board.around(ends[1]);
    let mut reached = board.around(ends[0]) & open;
    let mut distance = 2;
    loop {
        distance += u32::from(reached & goal == 0);
        let wider = reached | board.around(reached) & open;
        if wider == reached {
            break;
        }
        reached = wider;
    }
    // Ends side by side are neither cut off nor far apart, though no longer walk may join them.
    let are_neighbours = goal & ends[0] != 0;
    if reached & goal == 0 {
        return Err(if are_neighbours { Reason::TooFewCells } else { Reason::Unreachable });
    }
    if distance > left {
        return Err(if are_neighbours { Reason::SearchExhausted } else { Reason::TooFar });
    }
    let [like, unlike] = spare_cells(board, ends, reached, left).map(|(_, spare)| spare);
    if like < 0 || unlike < 0 {
        return Err(if like + unlike < 0 { Reason::TooFewCells } else { Reason::ColourCount });
    }
    Ok(reached)
}

/// Goes on from [`usable_cells`], at several times its cost. `None` if there is no such walk.
pub(super) fn thoroughly_usable_cells(
    board: Board,
    ends: [CellSet; 2],
    usable: CellSet,
    left: u32,
) -> Option<CellSet> {
    let both = ends[0] | ends[1];
    let usable = without_pockets(board, both, usable);
    let is_enough =
        |(colour, spare)| spare > 0 || spare == 0 && may_enter_all(board, both, usable, colour);
    spare_cells(board, ends, usable, left).into_iter().all(is_enough).then_some(usable)
}

/// Each colour, and how many more `usable` cells it has than the walk needs. The cells between the
/// ends alternate in colour, the first unlike the near end.
#[inline(always)]
fn spare_cells(
    board: Board,
    ends: [CellSet; 2],
    usable: CellSet,
    left: u32,
) -> [(CellSet, i32); 2] {
    let like = board.colour_of(ends[0]);
    [(like, (left - 1) / 2), (!like, left / 2)]
        .map(|(colour, needed)| (colour, (usable & colour).count_ones() as i32 - needed as i32))
}
