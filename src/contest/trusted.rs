//! Lists the cases whose answers were taken on trust from the jury's file.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::Judgement;

const INTRODUCTION: &str = "; on trust: ";

impl Judgement {
    /// The part of the jury's message that lists the cases settled by the jury's answer file, such
    /// as `cases 2-3, 5`. `None` if the solver decided every case.
    pub fn trusted_cases(&self) -> Option<&str> {
        self.jury_message.rsplit_once(INTRODUCTION).map(|(_, cases)| cases)
    }
}

#[derive(Default)]
pub(super) struct TrustedCases {
    /// The first runs of case numbers: more than a message has room for.
    runs: Vec<RangeInclusive<usize>>,
    count: usize,
}

impl TrustedCases {
    const MOST_RUNS: usize = 1024;
    /// Room for the last run that is listed, and for the count of those that are not.
    const ENDING_BYTES: usize = 64;

    pub(super) fn push(&mut self, case: usize) {
        self.count += 1;
        let has_room = self.runs.len() < Self::MOST_RUNS;
        match self.runs.last_mut() {
            Some(run) if run.end() + 1 == case => *run = *run.start()..=case,
            _ if has_room => self.runs.push(case..=case),
            _ => {}
        }
    }

    /// The end of the jury's message, or nothing if there are no such cases.
    pub(super) fn list(&self, most_bytes: usize) -> String {
        let mut list = String::from(if self.count > 0 { INTRODUCTION } else { "" });
        let mut unlisted = self.count;
        let mut separator = if unlisted == 1 { "case " } else { "cases " };
        for run in &self.runs {
            let (first, last) = (run.start(), run.end());
            let _ = write!(list, "{separator}{first}");
            if last > first {
                let _ = write!(list, "-{last}");
            }
            separator = ", ";
            unlisted -= last - first + 1;
            if unlisted > 0 && list.len() + Self::ENDING_BYTES > most_bytes {
                let _ = write!(list, " and {unlisted} more");
                break;
            }
        }
        list
    }
}
