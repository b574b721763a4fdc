//! Tests that defeat searching for a while and then guessing.
//!
//! Each maze gives three cases, with lengths two apart at or near its longest walk. A search rarely
//! finds so long a walk, and no count refutes the NOs. One or two of the three are YES, so the
//! middle one cannot be told from the others' places either.
//!
//! The solver is held to node limits, never to a clock, so a release gives the same cases on any
//! machine. A release with another solver may give others.

use super::dice::Dice;
use super::draft::Draft;
use super::size::Size;
use crate::contest::Bounds;
use crate::maze::{Case, DoorRule};
use crate::solver::{Lengths, Limits, Reason, Solver, Verdict, Wanted};

const CASES_A_MAZE: usize = 3;
/// The cases of this many mazes are shuffled together.
const MAZES_A_DEAL: usize = 20;
/// What a case may cost `solve`: about a tenth of its default time limit.
const MOST_NODES: u64 = 1 << 21;
/// What the lengths of a maze may cost.
const SURVEY_NODES: u64 = 1 << 22;
/// Draws before a NO that a count refutes will do, as it must in the smallest mazes.
const MOST_DRAWS: usize = 200;
/// The longest side of the part that the walk can reach. Beyond it the lengths cost too much.
const MOST_LIVE_SIDE: usize = 48;

/// Yields `count` cases, in mazes that grow from the least size to the most.
pub(crate) struct HardGenerator {
    sizes: [Size; 2],
    door_rule: DoorRule,
    count: usize,
    dice: Dice,
    solver: Solver,
    mazes_made: usize,
    dealt: Vec<Case>,
}

impl HardGenerator {
    pub(crate) fn new(seed: u64, sizes: [Size; 2], door_rule: DoorRule, count: usize) -> Self {
        let (dice, solver) = (Dice::new(seed), Solver::new());
        Self { sizes, door_rule, count, dice, solver, mazes_made: 0, dealt: Vec::new() }
    }

    fn deal(&mut self) {
        let mazes = self.count.div_ceil(CASES_A_MAZE);
        for maze in (self.mazes_made..mazes).take(MAZES_A_DEAL) {
            // In 64 bits, as on any machine.
            let [done, all] = [maze, mazes - 1].map(|count| count as u64);
            let side = |least: usize, most: usize| {
                let more = ((most - least) as u64 * done + all / 2).checked_div(all);
                more.map_or(most, |more| least + more as usize)
            };
            let [least, most] = self.sizes;
            let (rows, columns) = (side(least.rows, most.rows), side(least.columns, most.columns));
            let yeses = self.dice.within(1..=2);
            let cases = self.cases_on_one_maze(Size { rows, columns }, yeses);
            self.dealt.extend(cases.into_iter().take(self.count - maze * CASES_A_MAZE));
            self.mazes_made += 1;
        }
        self.dice.shuffle(&mut self.dealt);
    }

    fn cases_on_one_maze(&mut self, size: Size, yeses: usize) -> Vec<Case> {
        let mut live = size.at_most(MOST_LIVE_SIDE);
        for draws in 0.. {
            let Some(draft) = draw(size, live, &mut self.dice) else { continue };
            let limits = Limits::default().with_nodes(SURVEY_NODES);
            let lengths = self.solver.lengths(&draft.maze(), Wanted::Every, limits);
            if lengths.longest() != lengths.bound() {
                // The solver is out of its depth, so the next maze is to be a little easier.
                live = live.at_most((live.rows.max(live.columns) * 15 / 16).max(Size::SMALL_SIDE));
                continue;
            }
            let is_choosy = draws < MOST_DRAWS;
            // A maze of four cells may have only one length.
            let yeses = if draws < 2 * MOST_DRAWS { yeses } else { 1 };
            let mut choices = runs_of_lengths(&lengths, yeses, size);
            self.dice.shuffle(&mut choices);
            for run in choices {
                let pose = |&(length, is_yes): &_| self.pose(&draft, length, is_yes, is_choosy);
                if let Some(cases) = run.iter().map(pose).collect() {
                    return cases;
                }
            }
        }
        unreachable!("the draws go on until one fits")
    }

    /// The case that asks for a walk of `length`, unless it is too easy or too costly.
    fn pose(
        &mut self,
        draft: &Draft,
        length: usize,
        is_yes: bool,
        is_choosy: bool,
    ) -> Option<Case> {
        let limits = Limits::default().with_nodes(MOST_NODES);
        let exact = draft.case(length);
        match self.solver.solve(&exact, limits).verdict {
            Verdict::Yes(_) => {}
            Verdict::No(reason) if !(is_choosy && is_a_count(reason)) => {}
            _ => return None,
        }
        if self.door_rule == DoorRule::Exact {
            return Some(exact);
        }
        // An odd half has the wrong parity itself, so that only a multiple can be the answer.
        let steps = if length % 4 == 2 && self.dice.percent(50) { length / 2 } else { length };
        let case = Case::new(draft.maze(), steps as u32, self.door_rule).ok()?;
        match self.solver.solve(&case, limits).verdict {
            Verdict::Yes(_) if is_yes => Some(case),
            Verdict::No(_) if !is_yes => Some(case),
            _ => None,
        }
    }
}

impl Iterator for HardGenerator {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        if self.dealt.is_empty() {
            self.deal();
        }
        self.dealt.pop()
    }
}

/// The arguments that a contestant's pruning can make.
fn is_a_count(reason: Reason) -> bool {
    use Reason::{ColourCount, Parity, TooFar, TooFewCells, Unreachable};
    matches!(reason, Parity | Unreachable | TooFar | TooFewCells | ColourCount)
}

/// Each run of three lengths near the longest walk that has so many YES, with its answers.
fn runs_of_lengths(lengths: &Lengths, yeses: usize, size: Size) -> Vec<Vec<(usize, bool)>> {
    let Some(longest) = lengths.longest() else { return Vec::new() };
    let most_steps = size.cells().max(Bounds::CONTEST.max_steps as usize);
    let run = |first: usize| {
        let run = (first..=most_steps).step_by(2).take(CASES_A_MAZE);
        run.map(|length| Some((length, lengths.has(length)?))).collect::<Option<Vec<_>>>()
    };
    let fits = |run: &Vec<(usize, bool)>| {
        run.len() == CASES_A_MAZE && run.iter().filter(|(_, is_yes)| *is_yes).count() == yeses
    };
    (1..=longest).rev().step_by(2).take(4).filter_map(run).filter(fits).collect()
}

/// A maze in whose `live` part most cells can be reached, and whose other cells are walled off.
fn draw(size: Size, live: Size, dice: &mut Dice) -> Option<Draft> {
    // Thin mazes fall apart under more walls.
    let most_walls = (4 * live.rows.min(live.columns)).min(24);
    let wall_percent = dice.within(most_walls / 2..=most_walls);
    let has_pillars = dice.percent(25);
    let mut part =
        Draft::rubble(live, if has_pillars { wall_percent / 8 } else { wall_percent }, dice);
    if has_pillars {
        // Walks around pillars differ by multiples of four, which leaves gaps between lengths.
        for cell in 0..live.cells() {
            let (row, column) = part.position(cell);
            if row % 2 == 1 && column % 2 == 1 {
                part.wall_up(cell);
            }
        }
    }
    if 2 * part.distance()? < (live.rows + live.columns) / 2 {
        return None;
    }
    Some(if size == live { part } else { surround(&part, size, wall_percent, dice) })
}

/// Sets `part` in rubble, with a wall all round it.
fn surround(part: &Draft, size: Size, wall_percent: usize, dice: &mut Dice) -> Draft {
    let Size { rows, columns } = part.size;
    let (top, left) = (dice.within(0..=size.rows - rows), dice.within(0..=size.columns - columns));
    let mut draft = Draft::rubble(size, wall_percent, dice);
    for row in top.saturating_sub(1)..size.rows.min(top + rows + 1) {
        let span = left.saturating_sub(1)..size.columns.min(left + columns + 1);
        draft.open[row * size.columns..][span].fill(false);
    }
    let place = |cell| (top + cell / columns) * size.columns + left + cell % columns;
    (0..part.size.cells()).for_each(|cell| draft.open[place(cell)] = part.open[cell]);
    Draft { start: place(part.start), door: place(part.door), ..draft }
}
