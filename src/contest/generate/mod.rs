//! Makes tests that catch wrong and slow solutions.
//!
//! A seed gives the same cases on any machine. So [`Generator`] does not depend on a clock, on
//! floating point, or on more of the solver than its YES and NO, which it asks for without a limit
//! and only of small mazes. That keeps its cases the same in every release, too.

mod cost;
mod dice;
mod draft;
mod hard;
mod large;
mod shrink;
mod small;
mod trials;

use std::collections::HashSet;
use std::str::FromStr;

use dice::Dice;
pub(crate) use hard::HardGenerator;
use large::Large;
pub(crate) use shrink::smaller_cases;
use small::{Small, Workshop};
pub(crate) use trials::trials;

use crate::maze::Case;

/// The most rows and columns that a generated maze has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    rows: usize,
    columns: usize,
}

impl Size {
    /// What `solve`, `check` and the daemon take by default.
    const MOST_CELLS: usize = 1 << 20;
    /// Up to this many rows and columns, the solver decides any case at once.
    const SMALL_SIDE: usize = 7;

    fn cells(self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn fits_in(self, other: Self) -> bool {
        self.rows <= other.rows && self.columns <= other.columns
    }

    fn at_most(self, side: usize) -> Self {
        Self { rows: self.rows.min(side), columns: self.columns.min(side) }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (rows, columns): (usize, usize) = text
            .split_once(['x', 'X', '×'])
            .and_then(|(rows, columns)| rows.trim().parse().ok().zip(columns.trim().parse().ok()))
            .ok_or("a size is ROWSxCOLUMNS, such as 6x6")?;
        if rows.min(columns) < 2 {
            return Err("each side must be at least 2".into());
        }
        if rows.saturating_mul(columns) > Self::MOST_CELLS {
            return Err(format!("a maze may have at most {} cells", Self::MOST_CELLS));
        }
        Ok(Self { rows, columns })
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Small(Small),
    Large(Large),
}

/// Yields cases without end. It deals their kinds from a shuffled deck that is half YES, so every
/// kind comes early and the answers follow no pattern.
pub(crate) struct Generator {
    size: Size,
    dice: Dice,
    deck: Vec<Kind>,
    workshop: Workshop,
    recent: HashSet<Case>,
}

impl Generator {
    /// The smallest sizes have too few cases to go without repeats.
    const TRIES_FOR_A_NEW_CASE: usize = 4;
    const MOST_RECENT: usize = 4096;

    pub(crate) fn new(seed: u64, size: Size) -> Self {
        let workshop = Workshop::new(size.at_most(Size::SMALL_SIDE));
        Self { size, dice: Dice::new(seed), deck: Vec::new(), workshop, recent: HashSet::new() }
    }

    fn shuffle(&mut self) {
        self.deck.extend(Small::DECK.map(Kind::Small));
        if self.size != self.size.at_most(Size::SMALL_SIDE) {
            self.deck
                .extend(Large::DECK.repeat(Small::DECK.len() / 4).into_iter().map(Kind::Large));
        }
        self.dice.shuffle(&mut self.deck);
    }

    fn new_small_case(&mut self, kind: Small) -> Case {
        if self.recent.len() >= Self::MOST_RECENT {
            self.recent.clear();
        }
        for _ in 1..Self::TRIES_FOR_A_NEW_CASE {
            let case = self.workshop.make(kind, &mut self.dice);
            if self.recent.insert(case.clone()) {
                return case;
            }
        }
        self.workshop.make(kind, &mut self.dice)
    }
}

impl Iterator for Generator {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        if self.deck.is_empty() {
            self.shuffle();
        }
        Some(match self.deck.pop()? {
            Kind::Small(kind) => self.new_small_case(kind),
            Kind::Large(kind) => kind.make(self.size, &mut self.dice),
        })
    }
}
