//! Follows up the links that a walk must use when it needs every cell of one colour.

use super::board::{Board, CellSet, in_at_least};

/// False if no walk of two steps or more between `ends` enters every `usable` cell of `colour`.
///
/// Such a walk has two links at each of those cells, and one at an end, so a cell with no more than
/// that is forced to use them all. A cell of the other colour may have as many at most, so one that
/// has them forced on it loses its other links, and that may force more.
pub(super) fn may_enter_all(board: Board, ends: CellSet, usable: CellSet, colour: CellSet) -> bool {
    let needed = (usable | ends) & colour;
    let (beside_usable, beside_end) = (board.shifts(usable), board.shifts(ends));
    // For each side, the needed cells that have a link there. The ends have none to each other.
    let mut links: [CellSet; 4] =
        std::array::from_fn(|side| needed & (beside_usable[side] | beside_end[side] & usable));
    loop {
        let own = in_at_least(links);
        if needed & !(own.two | own.one & ends) != 0 {
            return false;
        }
        let has_choice = own.three | own.two & ends;
        let forced_on = in_at_least(board.shifts_back(links.map(|cells| cells & !has_choice)));
        if forced_on.three | forced_on.two & ends != 0 {
            return false;
        }
        let beside_full = board.shifts(forced_on.two | forced_on.one & ends);
        let kept = std::array::from_fn(|side| links[side] & !(beside_full[side] & has_choice));
        if kept == links {
            return true;
        }
        links = kept;
    }
}
