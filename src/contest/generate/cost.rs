//! What a NO costs a depth-first search that prunes only by parity and Manhattan distance.
//!
//! Such a search visits its whole tree, in whatever order it tries the moves. Knuth's estimate of
//! a tree's size follows random branches down, multiplying the choices met on the way.

use super::Dice;
use super::draft::Draft;

const PROBES: usize = 192;

/// About `PROBES` times the nodes visited. The maze must have at most 64 cells.
pub(super) fn weak_search_cost(draft: &Draft, steps: usize, dice: &mut Dice) -> u64 {
    let cells = 0..draft.size.cells();
    let bit = |cell: usize| 1u64 << cell;
    let neighbours: Vec<u64> =
        cells.clone().map(|cell| draft.open_neighbours(cell).map(bit).sum()).collect();
    // By the steps left after a move, the cells that the search would go on from.
    let mut in_reach = vec![0; steps];
    for cell in cells.filter(|&cell| cell != draft.door) {
        let near_enough = in_reach.iter_mut().skip(draft.manhattan(cell, draft.door));
        near_enough.for_each(|reach| *reach |= bit(cell));
    }
    let mut nodes = 0u64;
    for _ in 0..PROBES {
        let (mut at, mut entered, mut width) = (draft.start, 0, 1u64);
        for reach in in_reach.iter().rev() {
            entered |= bit(at);
            let mut moves = neighbours[at] & reach & !entered;
            let choices = moves.count_ones();
            if choices == 0 {
                break;
            }
            width = width.saturating_mul(choices.into());
            nodes = nodes.saturating_add(width);
            (0..dice.below(choices as usize)).for_each(|_| moves &= moves - 1);
            at = moves.trailing_zeros() as usize;
        }
    }
    nodes
}
