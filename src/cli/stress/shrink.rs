//! Makes a failing test smaller for as long as the program still fails it in the same way: first
//! by leaving out cases (delta debugging), and then by changing those that are left.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::trial::{Decided, Failing, Referee};
use crate::cli::batch::Progress;
use crate::cli::exit::Stop;
use crate::contest::smaller_cases;

/// No run starts later than this, or than two time-outs if they take longer.
const PATIENCE: Duration = Duration::from_secs(4);

/// Also says whether it came to an end, rather than running out of time.
pub(super) fn shrink(
    failing: Failing,
    referee: &mut Referee,
    progress: &mut Progress,
) -> Result<(Failing, bool), Stop> {
    let (started, patience) = (Instant::now(), PATIENCE.max(2 * referee.program.timeout));
    let mut shrinker = Shrinker { failing, referee, progress, deadline: started + patience };
    shrinker.try_each_case_alone(started + patience / 2)?;
    while shrinker.drop_cases()? || shrinker.change_a_case()? {}
    let has_ended = shrinker.has_time();
    Ok((shrinker.failing, has_ended))
}

struct Shrinker<'a> {
    failing: Failing,
    referee: &'a mut Referee,
    progress: &'a mut Progress,
    deadline: Instant,
}

impl Shrinker<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Keeps `test` if the program fails it as before.
    fn adopt(&mut self, test: &[Decided]) -> Result<bool, Stop> {
        let cells: usize = self.failing.test.iter().map(|(case, _)| case.maze().cells()).sum();
        self.progress.say(|| format!("shrinking a failing test, now of {cells} cells"));
        if test.is_empty() || !self.has_time() {
            return Ok(false);
        }
        let kind = discriminant(&self.failing.defect);
        let failing = self.referee.try_test(test)?.filter(|it| discriminant(&it.defect) == kind);
        Ok(failing.map(|failing| self.failing = failing).is_some())
    }

    /// For a program that hangs this costs one time-out, where halving would cost several.
    fn try_each_case_alone(&mut self, until: Instant) -> Result<(), Stop> {
        let test = self.failing.test.clone();
        let suspects = self.failing.suspect().map_or(0..test.len(), |number| number - 1..number);
        for suspect in suspects.filter(|_| test.len() > 1) {
            if Instant::now() > until || self.adopt(&test[suspect..=suspect])? {
                break;
            }
        }
        Ok(())
    }

    /// True if some could be left out.
    fn drop_cases(&mut self) -> Result<bool, Stop> {
        let test = self.failing.test.clone();
        let mut width = test.len() / 2;
        while width > 0 {
            for first in (0..test.len()).step_by(width).rev() {
                let rest = &test[test.len().min(first + width)..];
                if self.adopt(&[&test[..first], rest].concat())? {
                    return Ok(true);
                }
            }
            width /= 2;
        }
        Ok(false)
    }

    /// True if one could be made smaller.
    fn change_a_case(&mut self) -> Result<bool, Stop> {
        let test = self.failing.test.clone();
        for (index, (case, _)) in test.iter().enumerate().rev() {
            for smaller in smaller_cases(case) {
                if !self.has_time() {
                    return Ok(false);
                }
                let smaller = self.referee.solve([smaller]);
                if self.adopt(&[&test[..index], &smaller, &test[index + 1..]].concat())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
