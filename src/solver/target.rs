//! The walk lengths that a case accepts, so that every engine serves both door rules alike.

use super::Reason;
use crate::maze::{Case, DoorRule};

/// Longer than any walk in any maze: the stride of a door that opens once.
const NEVER: usize = u32::MAX as usize / 4;

/// The lengths `least`, `least + stride`, … All have the parity that a walk in this maze must have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    least: usize,
    stride: usize,
}

impl Target {
    /// Refutes the case where arithmetic alone can.
    #[inline]
    pub(super) fn of(case: &Case) -> Result<Self, Reason> {
        let (start, door) = (case.maze().start(), case.maze().door());
        let apart = start.0.abs_diff(door.0) + start.1.abs_diff(door.1);
        let steps = case.steps() as usize;
        // Each step changes colour, so every walk has the parity of the straight distance.
        let fits = steps % 2 == apart % 2;
        let steps = steps.min(NEVER + 1 - (NEVER + 1 + steps) % 2);
        let target = match case.door_rule() {
            DoorRule::Exact if fits => Self { least: steps, stride: NEVER + 1 },
            DoorRule::Periodic if steps % 2 == 1 => {
                Self { least: if fits { steps } else { 2 * steps }, stride: 2 * steps }
            }
            DoorRule::Periodic if fits => Self { least: steps, stride: steps },
            _ => return Err(Reason::Parity),
        };
        target.no_shorter_than(apart)
    }

    pub(super) fn exactly(length: usize) -> Self {
        Self { least: length, stride: NEVER + 1 }
    }

    /// `least` and every longer length that has its parity.
    pub(super) fn from_length_on(least: usize) -> Self {
        Self { least, stride: 2 }
    }

    /// Drops the lengths below that of the shortest walk.
    pub(super) fn no_shorter_than(self, shortest: usize) -> Result<Self, Reason> {
        match self.at_least(shortest) {
            least if least > NEVER && self.least < shortest => Err(Reason::TooFar),
            least => Ok(Self { least, ..self }),
        }
    }

    pub(super) fn least(self) -> usize {
        self.least
    }

    /// The first accepted length from `length` on; past any walk's if there is none.
    pub(super) fn at_least(self, length: usize) -> usize {
        if length <= self.least {
            return self.least;
        }
        self.least + (length - self.least).next_multiple_of(self.stride)
    }

    /// The accepted lengths up to `most`, shortest first.
    pub(super) fn up_to(self, most: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.least), move |length| Some(length + self.stride))
            .take_while(move |&length| length <= most)
    }
}
