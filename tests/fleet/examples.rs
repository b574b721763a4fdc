//! The Python and Node examples, against several daemons.

use crate::common::Daemon;
use crate::nginx::Nginx;
use crate::stock::listing;
use crate::tools::{printed, program};

#[test]
#[ignore = "needs grpcio, grpc-js and nginx"]
fn the_examples_solve_and_grade_by_digest() {
    for (interpreter, script) in
        [("python3", "examples/client.py"), ("node", "examples/node/client.js")]
    {
        for through_nginx in [false, true] {
            let daemons = ["pool.workers = 1"; 3].map(Daemon::start);
            let nginx = through_nginx.then(|| Nginx::start(&daemons));
            let target = nginx.as_ref().map_or_else(|| listing(&daemons), |it| it.address.clone());
            let printed = printed(program(interpreter).args([script, &target]));
            let lines: Vec<_> = printed.lines().collect();
            assert!(lines[0].starts_with("first VERDICT_NO REASON_"), "{printed}");
            assert!(lines[1].starts_with("second VERDICT_YES "), "{printed}");
            assert_eq!(lines.len(), 22);
            for (number, line) in (1..).zip(&lines[2..]) {
                let outcome = ["OUTCOME_WRONG_ANSWER 1", "OUTCOME_ACCEPTED 2"][number % 2];
                assert!(line.starts_with(&format!("{number} {outcome} ")), "{printed}");
            }
            // nginx picks at random, so there a daemon may go without the tests for long.
            assert!(through_nginx || printed.matches("by digest").count() >= 10, "{printed}");
            let used = daemons.iter().filter(|daemon| daemon.metric("outputs_total") > 0.0);
            assert!(used.count() > 1);
        }
    }
}
