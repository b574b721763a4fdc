//! A case and what came of it, wherever it was solved.

use crate::maze::Case;
use crate::solver::{EngineNodes, Verdict};
use crate::usage::Usage;
use crate::verify::Certificate;

pub(super) struct Answered {
    pub(super) case: Case,
    /// An error is an internal one, in words.
    pub(super) verdict: Result<Verdict, String>,
    /// With a NO, if it was asked for: the certificate, or why it was left out.
    pub(super) certificate: Option<Result<Certificate, String>>,
    pub(super) usage: Usage,
    pub(super) engines: EngineNodes,
}
