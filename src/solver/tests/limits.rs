//! Limits, the caller's watch, and that runs repeat.

use fastrand::Rng;

use super::mazes::{Sketch, corpus};
use super::*;
use crate::solver::{Answer, Reason, Watch};

/// Near the longest walk, so that every engine gets a turn.
fn hard_cases(side: usize, count: usize) -> impl Iterator<Item = Case> {
    let mut rng = Rng::with_seed(11);
    (0..count).map(move |index| {
        let sketch = Sketch::rubble(side, side, 0.2, &mut rng);
        let maze = sketch.with_ends((side / 2, side / 4), (side / 2, side / 4 + 2)).maze();
        Case::new(maze, (side * side * (33 + index % 5) / 100 * 2) as u32, DoorRule::Exact).unwrap()
    })
}

#[test]
fn an_answer_depends_on_neither_the_node_limit_nor_earlier_cases() {
    let mut reused = Solver::new();
    for case in hard_cases(7, 100).chain(hard_cases(20, 20)) {
        let answer = Solver::new().solve(&case, Limits::default());
        let within =
            |solver: &mut Solver, nodes| solver.solve(&case, Limits::default().with_nodes(nodes));
        if answer.nodes > 0 {
            assert_eq!(within(&mut reused, answer.nodes / 2).verdict, Verdict::Stopped);
        }
        assert_eq!(within(&mut reused, answer.nodes), answer);
    }
}

#[test]
fn the_watch_is_asked_often_and_obeyed_in_every_phase() {
    let case = hard_cases(96, 4).last().unwrap();
    let mut polls = 0;
    let Answer { nodes, .. } =
        Solver::new().solve_while(&case, Limits::default().with_nodes(1_000_000), || {
            polls += 1;
            true
        });
    assert!(polls > 50 && nodes / polls < 5000, "{polls} polls in {nodes} nodes");
    for last in (1..polls).step_by(11) {
        let mut asked = 0;
        let answer = Solver::new().solve_while(&case, Limits::default(), || {
            asked += 1;
            asked < last
        });
        assert_eq!((answer.verdict, asked), (Verdict::Stopped, last));
    }
}

#[test]
fn the_watch_hears_of_the_checkers_memory() {
    struct MostHeld(usize);
    impl Watch for MostHeld {
        fn keep_going(&mut self, memory_held: usize) -> bool {
            self.0 = self.0.max(memory_held);
            true
        }
    }
    // Parity refutes it, which takes the solver no memory.
    let maze = Sketch::draw(1000, 1000, |_, _| false).with_ends((0, 0), (0, 2)).maze();
    let case = Case::new(maze, 3, DoorRule::Exact).unwrap();
    let [plain, verified] = [false, true].map(|verification| {
        let (mut watch, limits) = (MostHeld(0), Limits::default().with_verification(verification));
        let answer = Solver::new().solve_watched(&case, limits, &mut watch);
        assert_eq!(answer.verdict, Verdict::No(Reason::Parity));
        watch.0
    });
    assert!(plain == 0 && verified >= 1_000_000, "{plain} and {verified} bytes");
}

#[test]
fn too_little_memory_is_said_as_such_and_never_changes_a_verdict() {
    let (mut solver, mut starved, mut decided) = (Solver::new(), 0, 0);
    for case in hard_cases(12, 30) {
        let is_yes = matches!(solver.solve(&case, Limits::default()).verdict, Verdict::Yes(_));
        for bytes in (0..36).map(|half_doublings| 2_f64.sqrt().powi(half_doublings) as usize) {
            match solver
                .solve(&case, Limits::default().with_memory(bytes).with_nodes(3_000_000))
                .verdict
            {
                Verdict::OutOfMemory => starved += 1,
                Verdict::Stopped => {}
                verdict => {
                    assert_eq!(
                        matches!(verdict, Verdict::Yes(_)),
                        is_yes,
                        "{bytes} bytes: {case:?}"
                    );
                    decided += 1;
                }
            }
        }
    }
    assert!(starved > 300 && decided > 200, "{starved} starved, {decided} decided");
}

#[test]
fn engines_that_run_out_of_memory_give_way_to_the_search() {
    let is_no_by = |case: &Case, bytes, wanted: fn(Reason) -> bool| {
        let limits = Limits::default().with_memory(bytes).with_nodes(3_000_000);
        matches!(Solver::new().solve(case, limits).verdict, Verdict::No(reason) if wanted(reason))
    };
    let gave_way = corpus("mid", DoorRule::Exact).into_iter().take(150).filter(|case| {
        is_no_by(case, usize::MAX, |reason| reason == Reason::LongestWalk)
            && is_no_by(case, 16_000, |reason| reason == Reason::SearchExhausted)
    });
    assert!(gave_way.count() > 0);
}
