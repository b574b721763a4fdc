//! Flags that several commands share.

use std::time::Duration;

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;

use crate::maze::{DoorRule, Maze};
use crate::{config, defaults};

/// How cases are read and solved.
#[derive(clap::Args)]
pub(super) struct Rules {
    #[command(flatten)]
    door: DoorFlag,
    /// CPU time for each case, such as 500ms [default: 1s; on a daemon, its own]
    #[arg(long, value_name = "TIME", value_parser = config::duration)]
    pub(super) time_limit: Option<Duration>,
    /// Memory for each case [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = config::memory_limit)]
    #[arg(default_value_t = defaults::MEMORY_LIMIT, hide_default_value = true)]
    pub(super) memory_limit: usize,
    /// The largest maze, as rows times columns
    #[arg(long, value_name = "N", default_value_t = defaults::MAX_CELLS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(2..=Maze::MOST_CELLS as u64))]
    pub(super) max_cells: usize,
}

#[derive(clap::Args)]
pub(super) struct DoorFlag {
    /// When the door stands open
    #[arg(long, value_name = "RULE", default_value = "exact", ignore_case = true)]
    door: Door,
}

#[derive(Clone, Copy, ValueEnum)]
enum Door {
    /// After exactly T steps
    Exact,
    /// After T, 2T, 3T, ... steps
    Periodic,
}

impl DoorFlag {
    pub(super) fn rule(&self) -> DoorRule {
        match self.door {
            Door::Exact => DoorRule::Exact,
            Door::Periodic => DoorRule::Periodic,
        }
    }
}

impl Rules {
    pub(super) fn door_rule(&self) -> DoorRule {
        self.door.rule()
    }

    /// The time limit where no daemon has a say.
    pub(super) fn local_time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(defaults::TIME_LIMIT)
    }
}

/// What Polygon and other users of testlib tell a checker or a validator.
#[derive(clap::Args)]
pub(super) struct TestlibLabels {
    /// Accepted for testlib's sake, and ignored
    #[arg(long, value_name = "NAME")]
    testset: Option<String>,
    /// Accepted for testlib's sake, and ignored
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}
