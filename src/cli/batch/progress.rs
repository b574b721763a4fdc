//! A line on a terminal's standard error that shows long work going on.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// How often the line is drawn.
pub(in crate::cli) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Work that is over sooner shows nothing.
const LONG: Duration = Duration::from_millis(500);

pub(in crate::cli) struct Progress {
    is_wanted: bool,
    /// Whether answers go to a terminal too, where they would run into the line.
    shares_terminal: bool,
    /// Since when some case has been waiting, with no answer shown on the terminal.
    busy_since: Option<Instant>,
    line: Option<ProgressBar>,
}

impl Progress {
    pub(in crate::cli) fn new() -> Self {
        let is_wanted = io::stderr().is_terminal();
        let shares_terminal = is_wanted && io::stdout().is_terminal();
        Self { is_wanted, shares_terminal, busy_since: None, line: None }
    }

    pub(super) fn show(&mut self, answered: u64, read: u64, detail: impl Fn() -> Option<String>) {
        // With no case waiting it is the input that is slow, and somebody may be typing it.
        if answered == read {
            return self.hide();
        }
        let count = || format!("answered {answered} of the {read} cases read");
        self.say(|| detail().map_or_else(count, |detail| format!("{}; {detail}", count())));
    }

    /// Shows how far the work has come, once it has gone on for a while.
    pub(in crate::cli) fn say(&mut self, message: impl FnOnce() -> String) {
        if !self.is_wanted {
            return;
        }
        let busy_for = self.busy_since.get_or_insert_with(Instant::now).elapsed();
        if busy_for >= LONG {
            let line = self.line.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{spinner} {wide_msg}");
                ProgressBar::new_spinner().with_style(style.expect("the template is valid"))
            });
            let seconds = busy_for.as_secs();
            line.set_message(format!("{} ({seconds}s)", message()));
            line.tick();
        }
    }

    /// Call before printing answers.
    pub(in crate::cli) fn make_way(&mut self) {
        if self.shares_terminal {
            self.hide();
        }
    }

    /// Call before writing to standard error.
    pub(in crate::cli) fn hide(&mut self) {
        self.busy_since = None;
        if let Some(line) = self.line.take() {
            line.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}
