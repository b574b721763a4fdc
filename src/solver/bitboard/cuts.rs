//! The cuts made at each node of the bitboard search.

use super::board::{Board, CellSet};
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
        let kept = open & board.around_several(open | ends[0] | ends[1])[0];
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
    // The cells between the ends alternate in colour, the first unlike the near end.
    let like_near_end = if ends[0] & board.black == 0 { !board.black } else { board.black };
    let (like, unlike) =
        ((reached & like_near_end).count_ones(), (reached & !like_near_end).count_ones());
    if like < (left - 1) / 2 || unlike < left / 2 {
        return Err(if like + unlike < left - 1 {
            Reason::TooFewCells
        } else {
            Reason::ColourCount
        });
    }
    Ok(reached)
}
