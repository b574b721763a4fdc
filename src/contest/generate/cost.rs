//! What a NO costs a depth-first search that prunes only by parity and Manhattan distance.
//!
//! Such a search visits its whole tree, in whatever order it tries the moves. The tree's size is
//! estimated a level at a time, from how many children a sample of that level's nodes have.

use super::dice::Dice;
use super::draft::Draft;

/// About how many nodes it visits, from up to `most_sampled` a level. The maze must have at most 49 cells.
pub(super) fn weak_search_cost(
    draft: &Draft,
    steps: usize,
    most_sampled: usize,
    dice: &mut Dice,
) -> u64 {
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
    // A walk is where it stands and the cells that it has entered.
    let mut sample = vec![(draft.start, bit(draft.start))];
    let (mut nodes, mut width) = (0, 1);
    for reach in in_reach.iter().rev() {
        let mut children = Vec::with_capacity(3 * sample.len());
        for &(at, entered) in &sample {
            let mut moves = neighbours[at] & reach & !entered;
            while moves != 0 {
                let to = moves.trailing_zeros() as usize;
                children.push((to, entered | bit(to)));
                moves &= moves - 1;
            }
        }
        if children.is_empty() {
            break;
        }
        width = width * children.len() as u64 / sample.len() as u64;
        nodes += width;
        // Neighbours in the list are kin, so even spacing keeps every branch of the family.
        let (kept, offset) = (children.len().min(most_sampled), dice.below(children.len()));
        sample = (0..kept).map(|n| children[(n * children.len() + offset) / kept]).collect();
    }
    nodes
}
