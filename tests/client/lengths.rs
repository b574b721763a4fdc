//! `tempter lengths` through a daemon.

use std::fs;

use crate::common::Daemon;
use crate::run::{data, run};

#[test]
fn lengths_and_walks_are_those_of_a_local_run() {
    let daemon = Daemon::start("");
    let input = "1 3 2 SXD\n".to_owned() + &fs::read_to_string(data("seven-hard.in")).unwrap();
    for flags in [&["lengths", "--draw"][..], &["lengths", "--longest"]] {
        let remote = run(&[flags, &["--server", &daemon.url()]].concat(), &input).success();
        assert!(remote == run(flags, &input).success() && remote.contains("case 1001: "));
    }
}

#[test]
fn a_maze_that_the_daemon_refuses_is_bad_input() {
    let daemon = Daemon::start("limits.max_cells = 64");
    let wide = format!("S{}D\n", ".".repeat(70));
    run(&["lengths", "--server", &daemon.url()], wide).assert(2, "line 1");
}
