//! The `Judge` service: a file for each RPC, and what they share.
//!
//! To add an RPC, write an `async fn(&mut Call)` in a file of its own, and list it in [`METHODS`].

mod account;
mod asked;
mod batch_solve;
mod call;
mod context;
mod get_info;
mod grade;
mod grade_submission;
mod grading;
mod lengths;
mod pipeline;
mod question_stream;
mod requests;
mod session;
mod solve;
pub(super) mod wire;

pub(super) use call::serve;

use call::Method;

pub(super) const METHODS: [Method; 6] = [
    Method { name: "Solve", handler: |call| Box::pin(solve::solve(call)) },
    Method { name: "BatchSolve", handler: |call| Box::pin(batch_solve::batch_solve(call)) },
    Method { name: "Grade", handler: |call| Box::pin(grade::grade(call)) },
    Method {
        name: "GradeSubmission",
        handler: |call| Box::pin(grade_submission::grade_submission(call)),
    },
    Method { name: "Lengths", handler: |call| Box::pin(lengths::lengths(call)) },
    Method { name: "GetInfo", handler: |call| Box::pin(get_info::get_info(call)) },
];
