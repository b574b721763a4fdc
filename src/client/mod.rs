//! A client for one daemon or many, which resends whatever a daemon leaves unanswered.
//!
//! ```no_run
//! use tempter::client::{Client, SolveOptions};
//! use tempter::{Case, DoorRule, Maze};
//!
//! let client = Client::builder(["judge-1:50051", "judge-2:50051"]).build()?;
//! let case = Case::new(Maze::from_rows(&["S.X.", "..X.", "...D"])?, 5, DoorRule::Exact)?;
//! let (requests, replies) = client.solve(SolveOptions::default());
//! std::thread::spawn(move || requests.send([(1, case)]));
//! for reply in replies {
//!     println!("{:?}", reply?.verdict);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod builder;
mod connection;
mod daemons;
mod error;
mod grade;
mod handle;
mod lengths;
#[cfg(feature = "cli")]
mod probe;
mod retry;
mod solve;
mod stream;
mod wire;

pub use builder::ClientBuilder;
pub use error::{ClientError, Unanswered};
pub use grade::{GradeOptions, RemoteTest, TestRun, Ungraded};
pub use handle::Client;
pub use lengths::{LengthsOptions, RemoteLengths};
pub use solve::{RemoteAnswer, SolveOptions};
pub use stream::{ReplyReceiver, RequestSender};

pub use crate::priority::Priority;
pub use crate::usage::Usage;
