//! Generated tests against solutions that each make one of the contestants' usual mistakes.

use crate::generate::{answers, generate};

/// A case that costs a wrong solution more is passed over, as if it had been answered rightly.
const NODES_A_CASE: u64 = 50_000;
/// Most of a second for the usual solution in C++.
const NODES_FOR_A_TIME_OUT: u64 = 60_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    /// None, to show that the others are caught for their mistakes alone.
    None,
    AtMostT,
    StartUnmarked,
    MarksKeptBetweenCases,
    DoorLeftMarked,
    WalksThroughTheDoor,
    DistanceTestReversed,
    DistanceTestOffByOne,
    CellCountOffByOne,
    PeriodicDoor,
    AssumesNoGaps,
}

struct Case {
    /// A bit for each cell of an 8 by 8 board, with a wall all round the maze.
    open: u64,
    start: u32,
    door: u32,
    steps: u32,
}

fn parse(test: &str) -> Vec<Case> {
    let mut words = test.split_whitespace();
    let mut cases = Vec::new();
    loop {
        let [rows, _, steps] = [(); 3].map(|()| words.next().unwrap().parse().unwrap());
        if rows == 0 {
            return cases;
        }
        let mut case = Case { open: 0, start: 0, door: 0, steps };
        for row in 1..=rows {
            for (cell, letter) in (row * 8 + 1..).zip(words.next().unwrap().chars()) {
                case.open |= u64::from(letter != 'X') << cell;
                match letter {
                    'S' => case.start = cell,
                    'D' => case.door = cell,
                    _ => {}
                }
            }
        }
        cases.push(case);
    }
}

/// The usual search, which prunes by parity, Manhattan distance and the count of open cells.
struct Solution {
    mistake: Mistake,
    marks: u64,
    nodes_left: u64,
}

impl Solution {
    /// `None` once it is out of nodes.
    fn answer(&mut self, case: &Case) -> Option<bool> {
        let (mistake, steps, cells) = (self.mistake, case.steps, case.open.count_ones());
        let mut any = |lengths: &mut dyn Iterator<Item = u32>| {
            lengths.map(|steps| self.has_walk(case, steps)).find(|&found| found != Some(false))
        };
        let found = match mistake {
            Mistake::AtMostT => any(&mut (1..=steps)),
            Mistake::PeriodicDoor => any(&mut (steps..cells).step_by(steps as usize)),
            Mistake::AssumesNoGaps => match any(&mut (1..=steps).rev().step_by(2)) {
                Some(Some(true)) => any(&mut (steps..cells).step_by(2)),
                other => other,
            },
            Mistake::CellCountOffByOne if steps + 1 == cells => None,
            _ => any(&mut [steps].into_iter()),
        };
        found.unwrap_or(Some(false))
    }

    fn has_walk(&mut self, case: &Case, steps: u32) -> Option<bool> {
        if self.mistake != Mistake::MarksKeptBetweenCases {
            self.marks = 0;
        }
        if steps >= case.open.count_ones() {
            return Some(false);
        }
        let start = u64::from(self.mistake != Mistake::StartUnmarked) << case.start;
        self.marks |= start;
        let found = self.search(case, case.start, steps as i32);
        self.marks &= !start;
        (found || self.nodes_left > 0).then_some(found)
    }

    fn search(&mut self, case: &Case, at: u32, left: i32) -> bool {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        let distance = (at / 8).abs_diff(case.door / 8) + (at % 8).abs_diff(case.door % 8);
        let slack = left - distance as i32;
        if at == case.door && (left == 0 || self.mistake != Mistake::WalksThroughTheDoor) {
            return left == 0;
        }
        let is_hopeless = match self.mistake {
            Mistake::DistanceTestReversed => slack > 0 || left <= 0,
            Mistake::DistanceTestOffByOne => slack <= 0,
            _ => slack < 0,
        };
        if is_hopeless || slack % 2 != 0 || self.nodes_left == 0 {
            return false;
        }
        for to in [at + 1, at - 1, at + 8, at - 8] {
            if (case.open & !self.marks) >> to & 1 == 0 {
                continue;
            }
            let is_door = to == case.door;
            self.marks |= u64::from(!is_door || self.mistake == Mistake::DoorLeftMarked) << to;
            if self.search(case, to, left - 1) {
                return true;
            }
            self.marks &= !(u64::from(!is_door) << to);
        }
        false
    }
}

fn is_caught(mistake: Mistake, cases: &[Case], answers: &[bool]) -> bool {
    let mut solution = Solution { mistake, marks: 0, nodes_left: 0 };
    cases.iter().zip(answers).any(|(case, &right)| {
        solution.nodes_left = NODES_A_CASE;
        solution.answer(case) == Some(!right)
    })
}

/// A search that prunes by parity alone, or not at all, visits all of these nodes and more.
fn times_out(cases: &[Case]) -> bool {
    let mut solution =
        Solution { mistake: Mistake::None, marks: 0, nodes_left: NODES_FOR_A_TIME_OUT };
    cases.iter().any(|case| solution.answer(case).is_none())
}

#[test]
fn a_hundred_cases_catch_each_mistake_for_each_of_twenty_seeds() {
    use Mistake::*;
    for seed in 1..=20 {
        let test = generate(seed, 100, "6x6");
        let (cases, answers) = (parse(&test), answers(&test));
        assert!(!is_caught(None, &cases, &answers), "seed {seed}");
        for mistake in [
            AtMostT,
            StartUnmarked,
            MarksKeptBetweenCases,
            DoorLeftMarked,
            WalksThroughTheDoor,
            DistanceTestReversed,
            DistanceTestOffByOne,
            CellCountOffByOne,
            PeriodicDoor,
            AssumesNoGaps,
        ] {
            assert!(is_caught(mistake, &cases, &answers), "seed {seed} misses {mistake:?}");
        }
        assert!(answers.contains(&false), "seed {seed} misses No for NO");
        assert!(times_out(&cases), "seed {seed} lets a weak search through");
    }
}
