//! `Lengths`. It shares its ordering and limits with `Solve`, whose tests cover those.

use crate::common::Daemon;
use crate::common::cases::corpus;
use crate::common::proto::{Completion, LengthRange, LengthsRequest};

fn maze(rows: &[&str]) -> LengthsRequest {
    LengthsRequest { rows: rows.iter().map(|&row| row.to_owned()).collect(), ..Default::default() }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_maze_gets_its_lengths_or_its_longest_walk() {
    let daemon = Daemon::start("");
    let mut stream = daemon.client().await.lengths().await.unwrap();
    let ring = maze(&["S.D", ".X.", "..."]);
    let every = stream.ask(LengthsRequest { id: "ring".into(), ..ring.clone() }).await;
    assert_eq!((every.id.as_str(), every.completion()), ("ring", Completion::Complete));
    assert_eq!([every.shortest, every.longest, every.bound], [2, 6, 6].map(Some));
    assert_eq!(every.possible, [2, 6].map(|steps| LengthRange { from: steps, to: steps }));
    assert!(every.unknown.is_empty() && every.path.is_empty());

    let longest = stream.ask(LengthsRequest { longest_only: true, want_path: true, ..ring }).await;
    assert_eq!((longest.index, longest.path.as_str(), longest.possible.len()), (1, "DDRRUU", 0));
    let walled = stream.ask(maze(&["SXD"])).await;
    assert_eq!(
        (walled.completion(), walled.shortest, walled.bound),
        (Completion::Complete, None, None)
    );
    let invalid = stream.ask(maze(&["S.."])).await;
    assert!(invalid.completion() == Completion::InvalidCase && invalid.error.contains("no door"));
    daemon.await_metric("cases_total{caller=\"anonymous\",verdict=\"complete\"}", 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn at_its_time_limit_it_gives_what_it_knows() {
    let daemon = Daemon::start("limits.time_limit = '1us'");
    let rows = corpus("large").pop().unwrap().rows;
    let mut stream = daemon.client().await.lengths().await.unwrap();
    let response = stream.ask(LengthsRequest { rows, ..Default::default() }).await;
    assert_eq!(response.completion(), Completion::TimeLimitExceeded);
    assert!(!response.unknown.is_empty() && response.bound > response.longest);
}
