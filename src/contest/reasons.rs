//! Puts numbers in the reason for a NO. That takes solving the case again for its certificate, so
//! it is done only for a case that somebody got wrong.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Judgement;
use super::evidence::describe_no;
use crate::explain::Explanation;
use crate::maze::Case;
use crate::solver::{Limits, Reason, Solver, Watch};

/// Why `case` is a NO, in one line. Past the limits it is just `reason`.
pub(crate) fn explain_no(
    case: &Case,
    reason: Reason,
    memory: usize,
    watch: &mut dyn Watch,
) -> String {
    let limits = Limits::default().with_memory(memory).with_certificate(true);
    let certificate = Solver::new().solve_watched(case, limits, watch).certificate;
    let explain = |it| Explanation::new(case, &it, memory, watch).ok();
    let explanation = certificate.and_then(Result::ok).and_then(explain);
    explanation.map_or_else(|| reason.to_string(), |explanation| explanation.line())
}

impl Judgement {
    /// Where the jury's message gives `reason`, it then has `line`.
    pub(crate) fn replace_reason(&mut self, reason: Reason, line: &str) {
        self.jury_message = self.jury_message.replacen(&describe_no(reason), &describe_no(line), 1);
    }
}

/// The last few explanations of a test, by the index of their cases. Submissions mostly fail at
/// the same early cases.
#[derive(Debug, Default)]
pub(super) struct RecentReasons(Mutex<VecDeque<(usize, String)>>);

impl RecentReasons {
    const MOST: usize = 64;
    const BYTES_EACH: usize = 480;

    /// The most that it comes to hold for a test with this many NOs.
    pub(super) fn most_bytes(noes: usize) -> usize {
        noes.min(Self::MOST) * Self::BYTES_EACH
    }

    pub(super) fn get(&self, index: usize) -> Option<String> {
        self.lines().iter().find(|(at, _)| *at == index).map(|(_, line)| line.clone())
    }

    pub(super) fn insert(&self, index: usize, line: &str) {
        let mut lines = self.lines();
        lines.retain(|(at, _)| *at != index);
        lines.truncate(Self::MOST - 1);
        lines.push_front((index, line.to_owned()));
    }

    fn lines(&self) -> MutexGuard<'_, VecDeque<(usize, String)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for RecentReasons {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lines().clone()))
    }
}
