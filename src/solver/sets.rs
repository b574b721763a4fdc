//! Disjoint sets of small numbers, whose memory and work the budget counts.

use super::budget::{Budget, Run};

pub(super) struct Sets {
    /// A member's parent, or minus the size of the set that it leads.
    above: Vec<i32>,
}

impl Sets {
    pub(super) fn new(count: usize, budget: &mut Budget) -> Run<Self> {
        Ok(Self { above: budget.table(count, -1)? })
    }

    pub(super) fn leader(&self, mut member: u32) -> u32 {
        while let Ok(parent) = self.above[member as usize].try_into() {
            member = parent;
        }
        member
    }

    /// The leaders of the larger set, which stays, and of the smaller. `None` if they were one set.
    pub(super) fn unite(&mut self, first: u32, second: u32) -> Option<[u32; 2]> {
        let mut leaders = [self.leader(first), self.leader(second)];
        leaders.sort_by_key(|&leader| self.above[leader as usize]);
        let [larger, smaller] = leaders.map(|leader| leader as usize);
        (larger != smaller).then(|| {
            self.above[larger] += std::mem::replace(&mut self.above[smaller], larger as i32);
            leaders
        })
    }
}
