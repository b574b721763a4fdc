//! Words for the lengths that a walk can have near one that it cannot.

use std::collections::BTreeMap;

use super::words::{count, list};

/// The nearest lengths on either side of some that no walk has.
#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    below: Option<u32>,
    above: Option<u32>,
    /// Whether no walk is as long as the first of them.
    is_past_longest: bool,
}

impl Neighbours {
    /// `has` tells whether a walk has a length, where that is known. None has `cells` steps.
    pub(super) fn of(steps: u32, cells: u32, has: impl Fn(u32) -> Option<bool>) -> Self {
        let is_not_ruled_out = |&length: &u32| has(length) != Some(false);
        let is_had = |&length: &u32| has(length) == Some(true);
        let below = (1..steps.min(cells)).rev().find(is_not_ruled_out);
        let above = (steps..cells).find(is_not_ruled_out);
        Self {
            below: below.filter(is_had),
            above: above.filter(is_had),
            is_past_longest: above.is_none(),
        }
    }

    pub(super) fn longest(self) -> Option<u32> {
        self.below.filter(|_| self.is_past_longest)
    }

    /// Why none of `struck` will do, given the neighbours of the first.
    pub(super) fn clause(self, struck: &[u32]) -> Option<String> {
        let missing = format!("no walk has {} steps", some_of(struck));
        Some(match (self.below, self.above) {
            (Some(longest), _) if self.is_past_longest => {
                format!("the longest walk has {}", count(longest, "step"))
            }
            (Some(below), Some(above)) => {
                format!("{missing}, though walks of {below} and of {above} steps exist")
            }
            (Some(near), None) | (None, Some(near)) => {
                format!("{missing}, though one of {} exists", count(near, "step"))
            }
            (None, None) => return None,
        })
    }
}

/// "4", "4, 8 or 12", "4, 8, … or 40".
pub(super) fn some_of(lengths: &[u32]) -> String {
    match lengths {
        [first, second, _, _, .., last] => format!("{first}, {second}, … or {last}"),
        _ => list(&lengths.iter().map(u32::to_string).collect::<Vec<_>>(), "or"),
    }
}

/// Why the corridors cannot add up to `struck`. `walk` names the walks that `shortest` is true of.
pub(super) fn residues(
    struck: &[u32],
    modulus: u32,
    shortest: &BTreeMap<u32, u64>,
    walk: &str,
) -> String {
    let (steps, residue) = (struck[0], struck[0] % modulus);
    let opening = format!(
        "the corridors cannot add up to {} steps: {steps} leaves {residue} when divided by {modulus}",
        some_of(struck)
    );
    match shortest.get(&residue) {
        Some(least) => format!("{opening}, and a {walk} whose length does so has at least {least}"),
        None if (1..=4).contains(&shortest.len()) => {
            let possible: Vec<_> = shortest.keys().map(u32::to_string).collect();
            format!("{opening}, and the length of a {walk} leaves {}", list(&possible, "or"))
        }
        None => format!("{opening}, and the length of no {walk} does"),
    }
}
