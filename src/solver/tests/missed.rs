//! Each technique earns its place: without it, some kind of maze takes much more work.

use fastrand::Rng;

use super::mazes::{Sketch, corpus};
use super::*;
use crate::solver::Wanted;

/// A case that takes more counts as this many.
const MOST_NODES: u64 = 2_000_000;

/// A few mazes of a kind, with the start and the door close together.
fn kind(steps: u32, draw: fn(&mut Rng) -> Sketch) -> Vec<Case> {
    let mut rng = Rng::with_seed(12);
    let case = |_| {
        let sketch = draw(&mut rng);
        let (row, column) = (sketch.0.len() / 4 * 2, sketch.0[0].len() / 8 * 2);
        let maze = sketch.with_ends((row, column), (row, column + 2)).maze();
        Case::new(maze, steps, DoorRule::Exact).unwrap()
    };
    (0..4).map(case).collect()
}

fn work(cases: &[Case], techniques: Techniques) -> u64 {
    let limits = Limits::default().with_nodes(MOST_NODES);
    cases
        .iter()
        .map(|case| Solver::using(techniques).solve(case, limits).nodes.min(MOST_NODES))
        .sum()
}

#[test]
fn polishing_is_missed_in_large_rubble() {
    let mut rng = Rng::with_seed(14);
    let maze = |_| Sketch::rubble(96, 96, 0.28, &mut rng).with_ends((48, 24), (48, 26)).maze();
    let (mazes, limits) = ([0; 3].map(maze), Limits::default().with_nodes(20_000_000));
    let [with, without] =
        [Techniques::POLISHING | Techniques::BRANCH_AND_CUT, Techniques::BRANCH_AND_CUT].map(
            |on| {
                let longest =
                    |maze| Solver::using(on).lengths(maze, Wanted::Longest, limits).longest();
                mazes.iter().filter_map(longest).sum::<usize>()
            },
        );
    assert!(with > without, "{with} steps with it, {without} without");
}

#[test]
fn switching_is_missed_in_a_lattice_with_an_end_in_mid_corridor() {
    let (mut rng, mut cases) = (Rng::with_seed(15), Vec::new());
    for _ in 0..6 {
        let maze = Sketch::rooms(95, 95, 1, 0.8, &mut rng).with_ends((48, 24), (48, 71)).maze();
        let limits = Limits::default().with_nodes(MOST_NODES);
        let longest = Solver::new().lengths(&maze, Wanted::Longest, limits).longest().unwrap();
        // These have the other remainder modulo four.
        let lengths = [42, 62, 82].map(|less| (longest - less) as u32);
        cases.extend(lengths.map(|steps| Case::new(maze.clone(), steps, DoorRule::Exact).unwrap()));
    }
    let all = Techniques::default();
    let [with, without] = [all, all.without(Techniques::SWITCHING)].map(|on| work(&cases, on));
    assert!(4 * with < 3 * without, "{with} nodes with it, {without} without");
}

#[test]
fn each_technique_is_missed() {
    use Techniques as T;
    // Rubble of 32 by 32 cells, three cases a maze: the longest walk, a shorter, and one too long.
    let rubble = &corpus("large", DoorRule::Exact)[78..114];
    let every_third = |first| rubble[first..].iter().step_by(3).cloned().collect();
    let kinds = [
        ("bitboard", T::BITBOARD, kind(24, |rng| Sketch::rubble(6, 6, 0.1, rng))),
        ("growth", T::GROWTH, kind(1000, |rng| Sketch::rubble(64, 64, 0.02, rng))),
        (
            "nearness",
            T::NEARNESS,
            kind(12, |_| Sketch::draw(120, 120, |row, column| row % 6 != 0 && column % 6 != 0)),
        ),
        ("ears", T::EARS, kind(3000, |rng| Sketch::rooms(95, 95, 7, 1.5, rng))),
        ("outline", T::OUTLINE, kind(8000, |rng| Sketch::rooms(119, 119, 7, 1.1, rng))),
        (
            "residues",
            T::RESIDUES,
            kind(400, |_| Sketch::draw(41, 41, |row, column| row % 2 == 1 && column % 2 == 1)),
        ),
        ("augmenting", T::AUGMENTING, kind(8800, |rng| Sketch::rubble(96, 96, 0.03, rng))),
        ("flow", T::FLOW, kind(7050, |rng| Sketch::rubble(96, 96, 0.2, rng))),
        ("tables", T::TABLES, kind(500, |rng| Sketch::rooms(41, 41, 1, 0.62, rng))),
        ("worm", T::WORM, every_third(0)),
        ("branch and cut", T::BRANCH_AND_CUT, every_third(2)),
    ];
    let mut not_missed = Vec::new();
    for (name, technique, cases) in kinds {
        // Several of the kinds are lattices, which residues would settle first. In mazes small
        // enough for a test, rounding the linear program does about as well as the worm.
        let rival = if technique == T::WORM { T::BRANCH_AND_CUT } else { T::RESIDUES };
        let others = T::default().without(rival | technique);
        let [with, without] = [others | technique, others].map(|on| work(&cases, on));
        println!("{name}: {with} nodes with it, {without} without");
        not_missed.extend((3 * without < 4 * with).then_some(name));
    }
    assert_eq!(not_missed, [""; 0]);
}
