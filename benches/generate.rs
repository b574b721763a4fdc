//! How much more a generated test costs a weakly pruned solution than a hard corpus does.
//!
//! `cargo bench --bench generate -- SOLUTION`, where SOLUTION is a program that reads contest text.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

const CASES: usize = 100;
const SEEDS: u64 = 20;

fn main() {
    let Some(solution) = std::env::args().skip(1).find(|word| word != "--bench") else {
        return eprintln!("skipped: cargo bench --bench generate -- SOLUTION");
    };
    let corpus = first_cases(include_str!("../tests/data/contest-hard.in"));
    let mut ratios: Vec<f64> = (1..=SEEDS)
        .map(|seed| seconds(&solution, &generate(seed)) / seconds(&solution, corpus.as_bytes()))
        .collect();
    ratios.sort_by(f64::total_cmp);
    println!(
        "{CASES} generated cases cost {:.1}x the first {CASES} of contest-hard \
         (median of {SEEDS} seeds; least {:.1}x, most {:.1}x)",
        ratios[ratios.len() / 2],
        ratios[0],
        ratios[ratios.len() - 1],
    );
}

fn first_cases(text: &str) -> String {
    let mut headers = 0;
    let lines = text.split_inclusive('\n').take_while(|line| {
        headers += usize::from(line.starts_with(|letter: char| letter.is_ascii_digit()));
        headers <= CASES
    });
    lines.chain(["0 0 0\n"]).collect()
}

fn generate(seed: u64) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_tempter"))
        .args(["generate", "--seed", &seed.to_string(), "--count", &CASES.to_string()])
        .output()
        .unwrap();
    assert!(output.status.success());
    output.stdout
}

fn seconds(solution: &str, test: &[u8]) -> f64 {
    let started = Instant::now();
    let mut child =
        Command::new(solution).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(test).unwrap();
    let answers = child.wait_with_output().unwrap().stdout;
    assert_eq!(answers.iter().filter(|&&byte| byte == b'\n').count(), CASES);
    started.elapsed().as_secs_f64()
}
