//! Which engine did how much of the work.

use smallvec::SmallVec;

/// Nodes by engine, in the order that they first worked. One engine needs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EngineNodes(SmallVec<[(&'static str, u64); 1]>);

impl EngineNodes {
    #[inline]
    pub(super) fn add(&mut self, engine: &'static str, nodes: u64) {
        match self.0.iter_mut().find(|(name, _)| *name == engine) {
            Some((_, sum)) => *sum += nodes,
            None if nodes > 0 => self.0.push((engine, nodes)),
            None => {}
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + '_ {
        self.0.iter().copied()
    }
}
