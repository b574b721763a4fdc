//! Puts results back in the order of their numbers.

use std::collections::VecDeque;

/// What an empty one keeps room for, so that an idle stream holds little after a burst.
const KEPT: usize = 16;

/// Takes items numbered from 0 in any order, and gives each once all before it have gone.
pub(crate) struct InOrder<T> {
    /// From number `given` on.
    early: VecDeque<Option<T>>,
    given: u64,
}

impl<T> InOrder<T> {
    pub(crate) fn new() -> Self {
        Self { early: VecDeque::new(), given: 0 }
    }

    pub(crate) fn insert(&mut self, number: u64, item: T) {
        let ahead = (number - self.given) as usize;
        if ahead >= self.early.len() {
            self.early.resize_with(ahead + 1, || None);
        }
        self.early[ahead] = Some(item);
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        let item = self.early.pop_front_if(|next| next.is_some())?;
        self.given += 1;
        if self.early.is_empty() {
            self.early.shrink_to(KEPT);
        }
        item
    }

    /// How many have been given.
    pub(crate) fn given(&self) -> u64 {
        self.given
    }
}
