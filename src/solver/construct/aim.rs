//! What local search aims at: a length and, in a lattice, first of all its remainder.

/// Where a walk through a lattice can change its length's remainder. A detour elsewhere keeps it.
#[derive(Clone)]
pub(in crate::solver) struct Switches {
    pub(in crate::solver) modulus: usize,
    pub(in crate::solver) junctions: Vec<u32>,
}

impl Switches {
    /// Every length has the same remainder.
    pub(in crate::solver) const NONE: &Self = &Self { modulus: 1, junctions: Vec::new() };

    pub(super) fn are_alike(&self, steps: usize, other: usize) -> bool {
        steps.abs_diff(other).is_multiple_of(self.modulus)
    }
}

#[derive(Clone, Copy)]
pub(in crate::solver) struct Aim<'a> {
    pub(in crate::solver) steps: usize,
    pub(in crate::solver) switches: &'a Switches,
}

impl Aim<'_> {
    pub(super) fn needs_switch(self, steps: usize) -> bool {
        !self.switches.are_alike(steps, self.steps)
    }

    /// Orders the walks made from one of `from` steps, the best first. The right remainder may take
    /// several switches, so a new wrong one is better than the old.
    pub(super) fn rank(self, steps: usize, from: usize) -> impl Ord {
        (self.needs_switch(steps), self.switches.are_alike(steps, from), steps.abs_diff(self.steps))
    }
}
