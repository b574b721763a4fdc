//! Prints figures beside their goals.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static MISSED: AtomicBool = AtomicBool::new(false);

pub(crate) fn any_missed() -> bool {
    MISSED.load(Relaxed)
}

/// Measurements of one thing. `Display` gives the median, and the least and the most.
pub(crate) struct Sample(Vec<f64>);

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

impl Sample {
    pub(crate) fn quantile(&self, fraction: f64) -> f64 {
        self.0[((self.0.len() - 1) as f64 * fraction).round() as usize]
    }

    pub(crate) fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    pub(crate) fn most(&self) -> f64 {
        self.quantile(1.0)
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, least, most] = [0.5, 0.0, 1.0].map(|fraction| self.quantile(fraction));
        let digits = out.precision().unwrap_or(2);
        write!(out, "{median:.digits$} ({least:.digits$} to {most:.digits$}, n = {})", self.0.len())
    }
}

pub(crate) fn figure(what: &str, value: impl fmt::Display) {
    println!("  {what:<52} {value:.2}");
}

pub(crate) fn goal(what: &str, value: impl fmt::Display, goal: &str, is_met: bool) {
    MISSED.fetch_or(!is_met, Relaxed);
    println!("  {what:<52} {value:.2}; goal {goal}: {}", if is_met { "met" } else { "MISSED" });
}
