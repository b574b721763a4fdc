//! `tempter generate`.

use std::fs;
use std::path::Path;

use crate::run::run;

pub(crate) fn generate(seed: u64, count: usize, size: &str) -> String {
    let (seed, count) = (seed.to_string(), count.to_string());
    run(&["generate", "--seed", &seed, "--count", &count, "--size", size], "").success()
}

pub(crate) fn answers(test: &str) -> Vec<bool> {
    let lines = run(&["solve", "--time-limit", "60s"], test).success();
    lines.lines().map(|line| line == "YES").collect()
}

#[test]
fn a_seed_gives_the_file_that_it_always_has() {
    for (path, seed, count, size) in [
        ("examples/icpc/tempter/data/secret/seed-1.in", 1, 100, "6x6"),
        ("tests/data/seed-7-size-9x12.in", 7, 48, "9x12"),
    ] {
        let recorded = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
        assert!(generate(seed, count, size) == recorded.unwrap(), "{path}");
        assert_ne!(generate(seed + 1, 5, size), generate(seed, 5, size));
    }
}

#[test]
fn tests_of_any_size_are_valid_decided_and_half_yes() {
    for (rows, columns) in
        [(2, 2), (2, 3), (3, 3), (6, 6), (7, 7), (8, 2), (2, 300), (8, 8), (45, 60)]
    {
        let test = generate(3, 64, &format!("{rows}x{columns}"));
        let side = rows.max(columns).to_string();
        let steps = (rows * columns).max(49).to_string();
        run(&["validate", "--max-side", &side, "--max-steps", &steps], &test).success();
        assert!(test.lines().any(|line| line.starts_with(&format!("{rows} {columns} "))));
        let answers = answers(&test);
        let yes = answers.iter().filter(|&&is_yes| is_yes).count();
        assert_eq!((answers.len(), yes), (64, 32), "{rows}x{columns}");
    }
}

#[test]
fn the_default_size_is_the_contests() {
    let test = run(&["generate", "--seed", "5", "--count", "30"], "").success();
    run(&["validate"], test).success();
}

#[test]
fn a_size_or_count_that_makes_no_test_is_refused() {
    for (size, cause) in [("6", "ROWSxCOLUMNS"), ("1x9", "at least 2"), ("1025x1024", "at most")] {
        run(&["generate", "--seed", "1", "--count", "1", "--size", size], "").assert(2, cause);
    }
    run(&["generate", "--seed", "1", "--count", "0"], "").assert(2, "--count");
}
