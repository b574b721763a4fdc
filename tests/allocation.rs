//! What the solver really allocates, as the allocator counts it.

use allocation_counter::measure;
use tempter::{Case, DoorRule, Limits, Maze, Solver, Verdict};

fn cases(name: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("tests/data/{name}.in")).unwrap();
    let mut lines = text.lines();
    let mut cases = Vec::new();
    loop {
        let header: Vec<u32> =
            lines.next().unwrap().split(' ').map(|n| n.parse().unwrap()).collect();
        let rows: Vec<_> = lines.by_ref().take(header[0] as usize).collect();
        let Ok(maze) = Maze::from_rows(&rows) else { return cases };
        cases.push(Case::new(maze, header[2], DoorRule::Exact).unwrap());
    }
}

#[test]
fn a_contest_case_allocates_nothing() {
    let (cases, mut solver) = (cases("contest-hard"), Solver::new());
    let mut walks = 0;
    let allocated = measure(|| {
        for case in &cases {
            let answer = solver.solve(case, Limits::default().with_memory(0));
            walks += usize::from(matches!(answer.verdict, Verdict::Yes(_)));
        }
    });
    assert_eq!((allocated.count_total, walks), (0, 1000));
}

#[test]
fn the_solver_stays_within_its_memory_limit() {
    /// Lists of a fixed length, which the solver does not count.
    const UNCOUNTED: u64 = 16 << 10;
    let mut solver = Solver::new();
    let large = cases("large").into_iter().step_by(4);
    for (number, case) in large.chain(cases("lattice")).enumerate() {
        for limit in [20 << 10, 100 << 10, 500 << 10, 3 << 20] {
            let limits = Limits::default().with_memory(limit).with_nodes(1_500_000);
            let peak = measure(|| drop(solver.solve(&case, limits))).bytes_max;
            assert!(peak <= limit as u64 + UNCOUNTED, "case {number}: {peak} of {limit} bytes");
        }
    }
}
