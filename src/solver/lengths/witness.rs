//! The checker behind every possible length: one checked walk, and checked local changes to it.
//! Like [`Walk::check`], it reads only the maze, and shares no logic with any search.

use crate::maze::{Case, DoorRule, Maze, Move, Walk};
use crate::solver::budget::{Budget, Run};

const OFF_THE_WALK: u32 = u32::MAX;

/// A row and a column.
type Coordinates = (usize, usize);

pub(in crate::solver) struct Witness<'a> {
    maze: &'a Maze,
    cells: Vec<[u32; 2]>,
    /// For each cell of the maze, the steps after which the walk is there.
    reached_after: Vec<u32>,
}

impl<'a> Witness<'a> {
    /// Panics if the checker rejects the walk, which would be a bug.
    pub(in crate::solver) fn check(maze: &Maze, walk: &Walk, budget: &mut Budget) -> Run<()> {
        budget.spend(1 + walk.steps() / 8 + maze.cells() / 512)?;
        let case = Case::new(maze.clone(), walk.steps() as u32, DoorRule::Exact);
        match walk.check(&case.expect("a walk has a step")) {
            Ok(()) => Ok(()),
            Err(fault) => panic!("the checker rejected the solver's walk: {fault}"),
        }
    }

    /// Checks `walk`. Its tables are held until the budget's scope ends.
    pub(in crate::solver) fn of(maze: &'a Maze, walk: &Walk, budget: &mut Budget) -> Run<Self> {
        Self::check(maze, walk, budget)?;
        let mut cells = budget.list(walk.steps() + 1)?;
        let mut reached_after = budget.table(maze.cells(), OFF_THE_WALK)?;
        for (steps, (row, column)) in
            std::iter::once(maze.start()).chain(follow(maze.start(), walk.moves())).enumerate()
        {
            budget.spend_on_scan(steps)?;
            reached_after[row * maze.columns() + column] = steps as u32;
            cells.push([row as u32, column as u32]);
        }
        Ok(Self { maze, cells, reached_after })
    }

    /// The steps of the walk that leaves this one after `steps` steps and rejoins it further on by
    /// `moves`. `None` if that is no walk.
    pub(in crate::solver) fn with_detour(
        &self,
        steps: usize,
        moves: impl Iterator<Item = Move>,
    ) -> Option<usize> {
        let [row, column] = *self.cells.get(steps)?;
        let mut detour: Vec<_> = follow((row as usize, column as usize), moves).collect();
        let reached_after = |at: Coordinates| {
            self.maze.is_open(at).then(|| self.reached_after[at.0 * self.maze.columns() + at.1])
        };
        let rejoins = reached_after(detour.pop()?).filter(|&after| after != OFF_THE_WALK)?;
        let left_out = (rejoins as usize).checked_sub(steps + 1)?;
        detour.sort_unstable();
        let is_walk = detour.iter().all(|&at| reached_after(at) == Some(OFF_THE_WALK))
            && detour.windows(2).all(|pair| pair[0] != pair[1]);
        is_walk.then_some(self.cells.len() - 1 - left_out + detour.len())
    }

    /// Straightens the walk's U-turns one by one, and returns the steps that are left. Each leaves
    /// out two cells between two neighbours, so every length from there up, in twos, has a walk.
    pub(in crate::solver) fn straightened(mut self, budget: &mut Budget) -> Run<usize> {
        let are_neighbours = |[row, column]: [u32; 2], other: [u32; 2]| {
            row.abs_diff(other[0]) + column.abs_diff(other[1]) == 1
        };
        let mut kept = 0;
        for index in 0..self.cells.len() {
            budget.spend_on_scan(index)?;
            let cell = self.cells[index];
            while kept >= 3 && are_neighbours(self.cells[kept - 3], cell) {
                kept -= 2;
            }
            self.cells[kept] = cell;
            kept += 1;
        }
        Ok(kept - 1)
    }
}

/// The position after each move.
fn follow(
    from: Coordinates,
    moves: impl Iterator<Item = Move>,
) -> impl Iterator<Item = Coordinates> {
    moves.scan(from, |at, step| {
        // Off the top or the left a position wraps, and no move is taken from there.
        (at.0.max(at.1) < usize::MAX).then(|| {
            *at = step.from(*at);
            *at
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(letters: &str) -> impl Iterator<Item = Move> {
        letters.chars().map(|letter| Move::ALL["UDLR".find(letter).unwrap()])
    }

    fn with_witness<T>(letters: &str, test: impl FnOnce(Witness, &mut Budget) -> T) -> T {
        let maze = Maze::from_rows(&["S..D", "....", "..X.", "...."]).unwrap();
        let mut keep_going = || true;
        let mut budget = Budget::new(u64::MAX, usize::MAX, &mut keep_going);
        test(Witness::of(&maze, &moves(letters).collect(), &mut budget).unwrap(), &mut budget)
    }

    #[test]
    fn a_detour_must_make_a_walk() {
        let steps =
            |from, letters| with_witness("RRR", |it, _| it.with_detour(from, moves(letters)));
        assert_eq!(steps(0, "DRRU"), Some(5));
        assert_eq!(steps(1, "DDDRRUUU"), Some(9));
        assert_eq!(steps(0, "DDRRUU"), None, "through a wall");
        assert_eq!(steps(0, "URD"), None, "off the maze");
        assert_eq!(steps(0, "DDRULRRU"), None, "crosses itself");
        assert_eq!(steps(1, "LDRRU"), None, "crosses the walk");
        assert_eq!(steps(2, "DLU"), None, "rejoins too early");
        assert_eq!(steps(0, "DR"), None, "does not rejoin");
    }

    #[test]
    fn only_u_turns_are_straightened() {
        let steps = |letters| with_witness(letters, |it, budget| it.straightened(budget).unwrap());
        assert_eq!(steps("DDDRUUURDRU"), 3);
        assert_eq!(steps("RDDDRRUUU"), 9);
    }

    #[test]
    #[should_panic = "the checker rejected"]
    fn a_false_walk_is_no_witness() {
        with_witness("RR", |_, _| ());
    }
}
