//! Requests to send.

use std::fs;
use std::time::Duration;

use super::proto::{SolveRequest, SolveResponse, Verdict};

pub fn request(rows: &[&str], steps: u32) -> SolveRequest {
    let rows = rows.iter().map(|&row| row.to_owned()).collect();
    SolveRequest { rows, steps, ..Default::default() }
}

/// The statement's first sample.
pub fn no() -> SolveRequest {
    request(&["S.X.", "..X.", "..XD", "...."], 5)
}

/// The statement's second sample.
pub fn yes() -> SolveRequest {
    request(&["S.X.", "..X.", "...D"], 5)
}

/// A YES along one row, whose cost grows with its length.
pub fn corridor(cells: usize) -> SolveRequest {
    request(&[&format!("S{}D", ".".repeat(cells - 2))], cells as u32 - 1)
}

/// A case that holds a worker for this much CPU time, and is then undecided. The feature
/// `test-hooks` makes the solver spin on its T.
pub fn lasting(milliseconds: u64) -> SolveRequest {
    let time_limit = Some(Duration::from_millis(milliseconds).try_into().unwrap());
    SolveRequest { time_limit, ..corpus("endless").remove(0) }
}

/// A case that holds a worker for longer than a test waits.
pub fn endless() -> SolveRequest {
    lasting(60_000)
}

/// The same in a maze of so many cells.
pub fn large_and_endless(cells: usize) -> SolveRequest {
    SolveRequest { rows: corridor(cells).rows, ..endless() }
}

pub fn unordered(request: SolveRequest) -> SolveRequest {
    SolveRequest { unordered: true, ..request }
}

/// A file in `tests/data`.
pub fn data(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The cases of `NAME.in`, each with its place as its id.
pub fn corpus(name: &str) -> Vec<SolveRequest> {
    let text = data(&format!("{name}.in"));
    let words: Vec<_> = text.split_whitespace().collect();
    let (mut cases, mut rest) = (Vec::new(), &words[..]);
    while let height @ 1.. = rest[0].parse().unwrap() {
        let case = request(&rest[3..][..height], rest[2].parse().unwrap());
        cases.push(SolveRequest { id: cases.len().to_string(), ..case });
        rest = &rest[3 + height..];
    }
    cases
}

/// The verdicts of `NAME.ans`.
pub fn answers(name: &str) -> Vec<Verdict> {
    let verdict = |line| Verdict::from_str_name(&format!("VERDICT_{line}")).unwrap();
    data(&format!("{name}.ans")).lines().map(verdict).collect()
}

pub fn verdicts(responses: &[SolveResponse]) -> Vec<Verdict> {
    responses.iter().map(SolveResponse::verdict).collect()
}

pub fn time(duration: Option<prost_types::Duration>) -> Duration {
    duration.unwrap().try_into().unwrap()
}
