//! The checker behind every possible length: one checked walk, and checked local changes to it.
//! Like [`Walk::check`], it reads only the maze, and shares no logic with any search.

use super::sums::subset_sums;
use crate::maze::{Case, DoorRule, Maze, Move, Walk};
use crate::solver::budget::{Budget, Run};

const OFF_THE_WALK: u32 = u32::MAX;
const ON_A_SHORT_CUT: u32 = u32::MAX - 1;

pub(in crate::solver) struct Witness<'a> {
    maze: &'a Maze,
    cells: Vec<[u32; 2]>,
    /// For each cell of the maze, the steps after which the walk is there.
    reached_after: Vec<u32>,
    /// The steps that each short cut saves, and where the last one ends.
    savings: Vec<u32>,
    rejoined_after: usize,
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
        let (mut at, mut moves) = (Some(maze.start()), walk.moves());
        while let Some((row, column)) = at {
            budget.spend_on_scan(cells.len())?;
            reached_after[row * maze.columns() + column] = cells.len() as u32;
            cells.push([row as u32, column as u32]);
            at = moves.next().map(|step| step.from((row, column)));
        }
        // A short cut stands in for three steps or more.
        let savings = budget.list(walk.steps() / 3)?;
        Ok(Self { maze, cells, reached_after, savings, rejoined_after: 0 })
    }

    /// Takes the short cut that leaves the walk after `steps` steps, by `moves`, and returns its
    /// saving. `None` unless it makes a shorter walk, and shares no step or cell with those before.
    pub(in crate::solver) fn add_short_cut(
        &mut self,
        steps: usize,
        moves: impl Iterator<Item = Move>,
    ) -> Option<u32> {
        let [row, column] = *self.cells.get(steps).filter(|_| steps >= self.rejoined_after)?;
        let mut at = (row as usize, column as usize);
        for (taken, step) in (1..).zip(moves) {
            at = Some(step.from(at)).filter(|&next| self.maze.is_open(next))?;
            match &mut self.reached_after[at.0 * self.maze.columns() + at.1] {
                after @ &mut OFF_THE_WALK => *after = ON_A_SHORT_CUT,
                &mut ON_A_SHORT_CUT => return None,
                &mut after => {
                    let saving = after.checked_sub(steps as u32 + taken).filter(|&it| it > 0)?;
                    self.rejoined_after = after as usize;
                    self.savings.push(saving);
                    return Some(saving);
                }
            }
        }
        None
    }

    /// The lengths that taking some of the short cuts gives, longest first.
    pub(in crate::solver) fn with_short_cuts(
        &mut self,
        budget: &mut Budget,
    ) -> Run<impl Iterator<Item = usize> + use<>> {
        let steps = self.cells.len() - 1;
        Ok(subset_sums(&mut self.savings, budget)?.map(move |saving| steps - saving))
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
    fn a_short_cut_must_make_a_shorter_walk() {
        let saving =
            |from, cut| with_witness("DDDRRRUUU", |mut it, _| it.add_short_cut(from, moves(cut)));
        assert_eq!(saving(0, "RRR"), Some(6));
        assert_eq!(saving(2, "RURR"), Some(2));
        assert_eq!(saving(2, "RRR"), None, "through a wall");
        assert_eq!(saving(0, "URRRD"), None, "off the maze");
        assert_eq!(saving(0, "RDRULRR"), None, "crosses itself");
        assert_eq!(saving(1, "RUL"), None, "rejoins too early");
        assert_eq!(saving(2, "RD"), None, "saves nothing");
        assert_eq!(saving(0, "RR"), None, "does not rejoin");
    }

    #[test]
    fn short_cuts_add_up_only_if_they_are_apart() {
        with_witness("DRURDRU", |mut witness, budget| {
            assert_eq!(witness.add_short_cut(0, moves("R")), Some(2));
            assert_eq!(witness.add_short_cut(2, moves("R")), None);
            assert_eq!(witness.add_short_cut(4, moves("R")), Some(2));
            assert!(witness.with_short_cuts(budget).unwrap().eq([7, 5, 3]));
        });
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
