//! `tempter lengths`.

use std::fs;

use serde_json::{Value, json};

use crate::run::{SAMPLE, data, run};

const RING: &str = "S...\n.XX.\nD...\n";

fn records(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// A wall wherever the row and the column are both odd, from corner to corner.
fn pillars(side: usize) -> String {
    let cell = |row, column| match (row, column) {
        (0, 0) => 'S',
        _ if row == side - 1 && column == side - 1 => 'D',
        _ if row % 2 == 1 && column % 2 == 1 => 'X',
        _ => '.',
    };
    let row = |row| (0..side).map(|column| cell(row, column)).chain(['\n']).collect::<String>();
    (0..side).map(row).collect()
}

#[test]
fn people_get_ranges_and_gaps() {
    let lengths = |input: &str| run(&["lengths"], input).success();
    assert_eq!(
        lengths(RING),
        "case 1: shortest walk 2, longest 8\n  possible (even): 2, 8\n  gaps (even): 4-6\n"
    );
    assert_eq!(
        lengths("1 3 9 SXD  2 3 0 S.. ..D"),
        "case 1: no walk reaches the door\ncase 2: shortest walk 3, longest 5\n  possible (odd): 3-5\n"
    );
    let lattice = lengths(&pillars(21));
    assert!(lattice.contains("possible (even): 40-240 every 4\n"), "{lattice}");
    assert_eq!(
        run(&["lengths", "--longest"], RING).success(),
        "case 1: shortest walk 2, longest 8\n"
    );
}

#[test]
fn json_has_the_lists_unless_only_the_longest_walk_is_wanted() {
    let keys =
        ["case", "completion", "shortest", "longest", "bound", "path", "possible", "unknown"];
    let values = |flags: &[&str], input| {
        let record = &records(&run(&[&["lengths", "--json"], flags].concat(), input).success())[0];
        assert!(record["cpu_us"].is_f64() && record["nodes"].as_u64() > Some(0), "{record}");
        Value::from_iter(keys.map(|key| record.get(key).unwrap().clone()))
    };
    assert_eq!(
        values(&[], RING),
        json!([1, "COMPLETE", 2, 8, 8, "RRRDDLLL", [[2, 2], [8, 8]], []])
    );
    assert_eq!(
        values(&["--longest"], RING),
        json!([1, "COMPLETE", 2, 8, 8, "RRRDDLLL", null, null])
    );
    assert_eq!(values(&[], "SXD\n"), json!([1, "COMPLETE", null, null, null, null, [], []]));
}

#[test]
fn the_lists_give_the_known_answers() {
    for corpus in ["seven-hard", "mid"] {
        let input = fs::read_to_string(data(&format!("{corpus}.in"))).unwrap();
        let answers = fs::read_to_string(data(&format!("{corpus}.ans"))).unwrap();
        let records = records(&run(&["lengths", "--json", "--time-limit", "1m"], &input).success());
        let steps = input.lines().filter_map(|line| line.split(' ').nth(2)?.parse::<u64>().ok());
        assert_eq!(records.len(), answers.lines().count());
        for ((record, steps), answer) in records.iter().zip(steps).zip(answers.lines()) {
            let ranges: Vec<[u64; 2]> = serde_json::from_value(record["possible"].clone()).unwrap();
            let has = ranges.iter().any(|&[from, to]| (from..=to).step_by(2).any(|at| at == steps));
            assert_eq!(has, answer == "YES", "{corpus}: {record}");
        }
    }
}

#[test]
fn the_longest_walk_is_drawn_on_request() {
    let drawn = run(&["lengths", "--longest", "--draw"], RING).success();
    let explained = run(&["solve", "--explain"], format!("3 4 8\n{RING}")).success();
    assert!(drawn.lines().skip(1).eq(explained.lines().skip(1)), "{drawn}");
    let svg = run(&["lengths", "--svg", "--case", "2"], SAMPLE).success();
    assert!(svg.contains("<svg") && svg.contains("case 2: shortest walk 5"), "{svg}");
}

#[test]
fn at_a_limit_it_says_what_is_unknown_and_exits_3() {
    let ended = run(&["lengths", "--memory-limit", "1MiB"], pillars(301));
    ended.assert(3, "some lengths are left unknown in 1 of 1 mazes");
    assert!(ended.stdout.contains("(met the memory limit)"), "{ended:?}");
    let ended = run(&["lengths", "--time-limit", "1ms", "--json"], pillars(1001));
    let record = &records(&ended.stdout)[0];
    assert!(ended.code == 3 && record["completion"] == "TIME_LIMIT_EXCEEDED", "{record}");
    assert!(record["unknown"][0][1].as_u64() > Some(500_000), "{record}");
}

#[test]
fn bad_input_exits_2_after_the_mazes_before_it() {
    let ended = run(&["lengths"], "1 2 1\nSD\n1 3 2\nS?D\n");
    ended.assert(2, "line 4");
    assert!(ended.stdout.starts_with("case 1: shortest walk 1, longest 1\n"), "{ended:?}");
}
