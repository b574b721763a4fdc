//! The pruned DFS for mazes of up to 64 cells, on bitboards and without allocating.
//!
//! The walk is built from both ends: the far end moves whenever it has a single way to go.

mod board;
mod cuts;
mod memory;

use board::{Board, CellSet, each};
use cuts::usable_cells;
pub(super) use memory::Failures;

use super::budget::{Budget, Run};
use super::target::Target;
use super::{Decision, Reason};
use crate::maze::Maze;

/// Mazes up to the contest's size stay here, whatever they take.
const CONTEST_CELLS: usize = 36;
/// Past this many nodes, a larger maze is likely decided sooner by the other engines.
const PATIENCE: u64 = 400;

/// Decides the case. `None` if the maze fits no bitboard, or if the other engines will be quicker.
pub(super) fn solve(
    maze: &Maze,
    target: Target,
    failures: &mut Failures,
    budget: &mut Budget,
) -> Run<Option<Decision>> {
    let Some(board) = Board::of(maze) else { return Ok(None) };
    let ends = [board.cell(maze.start()), board.cell(maze.door())];
    let floor = maze.open_bits()[0] & !(ends[0] | ends[1]);
    failures.forget_all();
    let nodes = if maze.cells() <= CONTEST_CELLS { u64::MAX } else { PATIENCE };
    let since = budget.spent();
    let proof = budget.turn(nodes, |budget| {
        Search { board, failures, budget, trail: [0; 64] }.run(ends, floor, target)
    });
    budget.credit("bitboard", since);
    proof
}

struct Search<'a, 'b> {
    board: Board,
    failures: &'a mut Failures,
    budget: &'a mut Budget<'b>,
    /// The walk's cells, filled in from both ends.
    trail: [CellSet; 64],
}

impl Search<'_, '_> {
    fn run(&mut self, ends: [CellSet; 2], floor: CellSet, target: Target) -> Run<Decision> {
        let mut reason = None;
        for steps in target.up_to(floor.count_ones() as usize + 1) {
            let Err(refuted) = self.join(ends, floor, 0, steps as u32)? else {
                let cells = self.trail[..=steps].windows(2);
                return Ok(Ok(cells.map(|pair| self.board.step(pair[0], pair[1])).collect()));
            };
            reason = Some(reason.map_or(refuted, |first: Reason| first.and_for_longer(refuted)));
        }
        Ok(Err(reason.unwrap_or(Reason::TooFewCells)))
    }

    /// Joins the two ends by exactly `left` steps over `floor`. The near end is the walk's cell
    /// number `at`. The recursion is at most 63 deep.
    fn join(
        &mut self,
        ends: [CellSet; 2],
        floor: CellSet,
        at: usize,
        left: u32,
    ) -> Run<Result<(), Reason>> {
        self.budget.spend(1)?;
        let board = self.board;
        self.trail[at] = ends[0];
        self.trail[at + left as usize] = ends[1];
        if left == 1 {
            return Ok(if board.around(ends[0]) & ends[1] == 0 {
                Err(Reason::TooFar)
            } else {
                Ok(())
            });
        }
        let usable = match usable_cells(board, ends, floor, left) {
            Ok(usable) => usable,
            Err(reason) => return Ok(Err(reason)),
        };
        let (mut ends, mut usable, mut at, mut left) = (ends, usable, at, left);
        // A forced step changes nothing that the cuts look at, so it needs no node of its own.
        let exits = loop {
            let exits = ends.map(|end| board.around(end) & usable);
            let forced = usize::from(!exits[0].is_power_of_two());
            if left == 2 || !exits[forced].is_power_of_two() {
                break exits[0];
            }
            (ends[forced], usable) = (exits[forced], usable ^ exits[forced]);
            (at, left) = (at + 1 - forced, left - 1);
            self.trail[at + forced * left as usize] = ends[forced];
        };
        let state = self.failures.state(usable, ends, left);
        if self.failures.contains(state) {
            return Ok(Err(Reason::SearchExhausted));
        }
        // The most hemmed-in cell first: it is the likeliest to be lost for good.
        let [two, three] = board.around_several(usable | ends[1]);
        for next in
            [!two, two & !three, three].into_iter().flat_map(|ways_on| each(exits & ways_on))
        {
            if self.join([next, ends[1]], usable ^ next, at + 1, left - 1)?.is_ok() {
                return Ok(Ok(()));
            }
        }
        self.failures.insert(state);
        Ok(Err(Reason::SearchExhausted))
    }
}
