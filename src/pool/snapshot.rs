//! What a pool is doing at one moment.

use std::time::Duration;

use super::job::Summary;
use super::scheduler::Scheduler;
use super::share::Flow;
use super::started::{Stage, Started};

pub(crate) struct Snapshot {
    /// The oldest first.
    pub(crate) started: Vec<JobStatus>,
    /// Each flow that has work, and how many of its jobs have not started.
    pub(crate) queued: Vec<(Flow, usize)>,
}

pub(crate) struct JobStatus {
    pub(crate) flow: Flow,
    pub(crate) state: JobState,
    pub(crate) summary: Summary,
    /// Since it was admitted.
    pub(crate) age: Duration,
    pub(crate) cpu_time: Duration,
    pub(crate) memory: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobState {
    Running,
    Paused,
    WaitingForMemory,
}

impl Snapshot {
    pub(super) fn of(scheduler: &Scheduler) -> Self {
        let status = |job: &Started| JobStatus {
            flow: job.outbox.flow.clone(),
            state: match job.stage {
                Stage::Running | Stage::Interrupted => JobState::Running,
                Stage::Paused { .. } => JobState::Paused,
                Stage::ShortOfMemory => JobState::WaitingForMemory,
            },
            summary: job.report.summary,
            age: job.report.admitted.elapsed(),
            cpu_time: job.report.cpu_time,
            memory: job.granted,
        };
        let mut started: Vec<_> = scheduler.started.iter().map(status).collect();
        started.sort_by_key(|job| std::cmp::Reverse(job.age));
        let queued =
            scheduler.backlogs.iter().map(|backlog| (backlog.flow.clone(), backlog.jobs()));
        Self { started, queued: queued.collect() }
    }

    pub(crate) fn running(&self) -> usize {
        self.started.iter().filter(|job| job.state == JobState::Running).count()
    }

    /// For a worker or for memory.
    pub(crate) fn paused(&self) -> usize {
        self.started.len() - self.running()
    }

    pub(crate) fn unstarted(&self) -> usize {
        self.queued.iter().map(|(_, jobs)| jobs).sum()
    }
}
