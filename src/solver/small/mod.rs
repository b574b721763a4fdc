//! The pruned DFS for mazes of up to 64 cells, on bitboards and without allocating.

mod board;
mod memory;

use board::{Board, Cells, each};
pub(super) use memory::Failures;

use super::budget::{Budget, Run};
use super::target::Target;
use super::{Proof, Reason};
use crate::maze::Maze;

/// Decides the case, or gives `None` if the maze does not fit a bitboard.
pub(super) fn solve(
    maze: &Maze,
    target: Target,
    failures: &mut Failures,
    budget: &mut Budget,
) -> Option<Run<Proof>> {
    let board = Board::of(maze)?;
    let ends = [board.cell(maze.start()), board.cell(maze.door())];
    let floor = maze.open_bits()[0] & !(ends[0] | ends[1]);
    failures.forget_all();
    Some(Search { board, failures, budget, trail: [0; 64] }.run(ends, floor, target))
}

struct Search<'a, 'b> {
    board: Board,
    failures: &'a mut Failures,
    budget: &'a mut Budget<'b>,
    /// The walk's cells, filled in from both ends.
    trail: [Cells; 64],
}

impl Search<'_, '_> {
    fn run(&mut self, ends: [Cells; 2], floor: Cells, target: Target) -> Run<Proof> {
        let mut reason = Reason::TooFewCells;
        for steps in target.up_to(floor.count_ones() as usize + 1) {
            reason = match self.extend(ends, floor, 0, steps as u32)? {
                Some(reason) => reason,
                None => {
                    let cells = self.trail[..=steps].windows(2);
                    return Ok(Ok(cells.map(|pair| self.board.step(pair[0], pair[1])).collect()));
                }
            };
        }
        Ok(Err(reason))
    }

    fn extend(
        &mut self,
        ends: [Cells; 2],
        floor: Cells,
        at: usize,
        left: u32,
    ) -> Run<Option<Reason>> {
        self.budget.spend(1)?;
        let board = self.board;
        self.trail[at] = ends[0];
        self.trail[at + left as usize] = ends[1];
        if left == 1 {
            return Ok((board.around(ends[0]) & ends[1] == 0).then_some(Reason::TooFar));
        }
        let (usable, spare) = match usable_cells(board, ends, floor, left) {
            Ok(x) => x,
            Err(r) => return Ok(Some(r)),
        };
        let exits = ends.map(|end| board.around(end) & usable);
        let single = |c: Cells| c & (c - 1) == 0;
        let side = usize::from(!single(exits[0]) && (single(exits[1])));
        let state = self.failures.state(usable, ends, left);
        if self.failures.contains(state) {
            return Ok(Some(Reason::SearchExhausted));
        }
        let _ = spare;
        let [two, three, _] = board.around_several(usable | ends[1 - side]);
        let exits = exits[side];
        for group in [exits & !two, exits & two & !three, exits & three] {
            for next in each(group) {
                let mut ends = ends;
                ends[side] = next;
                if self.extend(ends, usable ^ next, at + 1 - side, left - 1)?.is_none() {
                    return Ok(None);
                }
            }
        }
        self.failures.insert(state);
        Ok(Some(Reason::SearchExhausted))
    }
}

#[inline(always)]
fn usable_cells(
    board: Board,
    ends: [Cells; 2],
    floor: Cells,
    left: u32,
) -> Result<(Cells, [u32; 2]), Reason> {
    let mut usable = floor;
    loop {
        let kept = usable & board.around_several(usable | ends[0] | ends[1])[0];
        if kept == usable {
            break;
        }
        usable = kept;
    }
    let goal = board.around(ends[1]);
    let mut reached = board.around(ends[0]) & usable;
    let mut distance = 2;
    loop {
        distance += u32::from(reached & goal == 0);
        let wider = reached | board.around(reached) & usable;
        if wider == reached {
            break;
        }
        reached = wider;
    }
    if reached & goal == 0 {
        return Err(Reason::Unreachable);
    }
    if distance > left {
        return Err(Reason::TooFar);
    }
    let own = if ends[0] & board.black == 0 { !board.black } else { board.black };
    let (a, b) = ((reached & own).count_ones(), (reached & !own).count_ones());
    if a + b < left - 1 {
        return Err(Reason::TooFewCells);
    }
    if a < (left - 1) / 2 || b < left / 2 {
        return Err(Reason::ColourCount);
    }
    Ok((reached, [a - (left - 1) / 2, b - left / 2]))
}
