//! The pool through its own interface. The daemon's tests cover it from outside.

use std::collections::VecDeque;

use super::runner::FAULTY_STEPS;
use super::*;
use crate::maze::{Case, DoorRule, Maze};
use crate::solver::Verdict;

const FOR_EVER: Duration = Duration::from_secs(3600);

fn small(steps: u32) -> Case {
    Case::new(Maze::from_rows(&["S.X.", "..X.", "...D"]).unwrap(), steps, DoorRule::Exact).unwrap()
}

/// A case that the solver cannot decide.
fn endless() -> Case {
    let words: Vec<_> = include_str!("../../tests/data/endless.in").split_whitespace().collect();
    let maze = Maze::from_rows(&words[3..words.len() - 3]).unwrap();
    Case::new(maze, words[2].parse().unwrap(), DoorRule::Exact).unwrap()
}

fn settings(workers: usize) -> Settings {
    Settings::local(workers.try_into().unwrap(), 512 << 20)
}

fn solve_all(pool: &Pool, mut cases: Vec<Case>, time_limit: Duration) -> Vec<Solved> {
    let (mut feed, mut answers) = pool.ordered(time_limit);
    assert!(feed.submit(&mut cases));
    drop(feed);
    let mut solved = Vec::new();
    while answers.take(&mut solved, Duration::MAX) {}
    solved
}

fn wait_for(pool: &Pool, queued: usize, busy_workers: usize) {
    let started = Instant::now();
    while pool.load() != (Load { queued, busy_workers }) {
        assert!(started.elapsed() < Duration::from_secs(60), "stuck at {:?}", pool.load());
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn answers_come_in_order_through_a_window_smaller_than_the_input() {
    let pool = Pool::start(settings(3)).unwrap();
    let (mut feed, mut answers) = pool.ordered(FOR_EVER);
    let feeder = thread::spawn(move || {
        for _ in 0..200 {
            assert!(feed.submit(&mut (0..1000).map(|n| small(4 + n % 2)).collect()));
        }
    });
    let (mut run, mut seen) = (Vec::new(), 0);
    while answers.take(&mut run, Duration::MAX) {
        for solved in run.drain(..) {
            assert_eq!(solved.tag, seen);
            assert_eq!(matches!(solved.verdict, Ok(Verdict::Yes(_))), seen % 2 == 1);
            seen += 1;
        }
    }
    assert_eq!(seen, 200_000);
    feeder.join().unwrap();
}

#[test]
fn a_panic_costs_that_case_alone() {
    let pool = Pool::start(settings(1)).unwrap();
    let solved = solve_all(&pool, vec![small(5), small(FAULTY_STEPS), small(5)], FOR_EVER);
    let verdicts: Vec<_> = solved.into_iter().map(|solved| solved.verdict).collect();
    assert!(matches!(verdicts[..], [Ok(Verdict::Yes(_)), Err(Fault), Ok(Verdict::Yes(_))]));
}

#[test]
fn a_case_that_times_out_has_had_all_its_cpu_time() {
    let (pool, limit) = (Pool::start(settings(1)).unwrap(), Duration::from_millis(30));
    let solved = solve_all(&pool, vec![endless(), small(5)], limit);
    assert_eq!(solved[0].verdict, Ok(Verdict::Stopped));
    assert!(solved[0].usage.cpu_time >= limit && solved[0].usage.wall_time >= limit);
    assert!(solved[1].usage.queue_time >= limit);
}

#[test]
fn other_workers_go_on_past_a_slow_case_and_dropping_the_answers_cancels_it() {
    let pool = Pool::start(settings(2)).unwrap();
    let (mut feed, answers) = pool.ordered(FOR_EVER);
    let mut cases = vec![small(5); 5000];
    cases[0] = endless();
    assert!(feed.submit(&mut cases));
    wait_for(&pool, 0, 1);
    assert!(feed.submit(&mut vec![endless(); 2]));
    wait_for(&pool, 1, 2);
    drop(answers);
    wait_for(&pool, 0, 0);
    assert!(!feed.submit(&mut vec![small(5)]));
}

#[test]
fn workers_stay_idle_when_memory_is_short() {
    let pool = Pool::start(Settings { running_memory: 1100 << 20, ..settings(4) }).unwrap();
    let (mut feed, _answers) = pool.ordered(FOR_EVER);
    assert!(feed.submit(&mut vec![endless(); 5]));
    wait_for(&pool, 3, 2);
    pool.set_memory_limit(76 << 20);
    wait_for(&pool, 2, 3);
}

#[test]
fn runs_that_are_given_back_in_any_order_leave_the_oldest_job_first() {
    let mut backlog = backlog::Backlog::new(settings(3));
    let call = Arc::new(call::CallState::new(Arc::new(Share::new(1)), Priority::Live, None));
    backlog.add(&call, (0..100).map(|tag| Job::new(tag, small(5), FOR_EVER, Instant::now())));
    let mut runs = [(); 3].map(|()| VecDeque::new());
    for run in &mut runs {
        backlog.take(Lane::Workers, 0, run).unwrap();
    }
    for at in [0, 2, 1] {
        let mut long = Vec::from_iter(runs[at].pop_front());
        backlog.give_back(&call, &mut runs[at], &mut long);
        backlog.free_worker(0);
    }
    let mut taken = VecDeque::new();
    while backlog.take(Lane::Workers, 0, &mut taken).is_some() {
        backlog.free_worker(0);
    }
    assert_eq!(Vec::from_iter(taken.iter().map(|job| job.tag)), Vec::from_iter(0..100));
}
