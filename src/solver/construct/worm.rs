//! The worm algorithm: cuts a walk, and lets the two loose ends wander until they meet again.
//!
//! An end grows, shrinks, or makes a Pósa rotation: it joins a junction of the walk, and the walk
//! is cut beside that one so that it stays in one piece. A run of rotations is a Lin–Kernighan
//! exchange. An end pays a toll to return to a junction, which drives it out of dead ends.

use std::hint::select_unpredictable;

use fastrand::Rng;

use super::route::Slots;
use super::window::{Crossroads, Passage, UNUSED};
use crate::solver::graph::each_side;

/// The most moves of one worm. Places drift by one a move, and must stay far from [`UNUSED`].
const MOST_MOVES: usize = 500;
/// Out of 256, how often the other end takes over.
const SWAP_CHANCE: u8 = 100;

/// How freely a worm wanders. [`Worm::wander`] takes it in steps.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// The size of the noise on each move's gain.
    pub(super) noise: f32,
    /// What each visit of an end adds to a junction's toll.
    pub(super) toll: f32,
    /// What a cell of straight distance between the ends costs.
    pub(super) pull: f32,
    /// How much further from the goal the cut walk may get than a walk that would be accepted.
    pub(super) slack: f32,
    /// The most that the ends try to gain. With no limit, one fills a room and shuts the other out.
    pub(super) greed: f32,
}

impl Temper {
    /// From a temper in mean corridors, for corridors of these mean steps and straight span.
    pub(super) fn scaled(self, steps: f32, span: f32) -> Self {
        let Self { noise, toll, pull, slack, greed } = self;
        Self {
            noise: noise * steps,
            toll: toll * steps,
            pull: pull * steps / span,
            slack: slack * steps,
            greed: greed * steps,
        }
    }
}

#[derive(Clone, Copy)]
struct EndMove {
    score: f32,
    /// The corridor that the end takes or gives up.
    slot: u8,
    /// For a rotation, the corridor that is cut at the junction that the end joins.
    cut: u8,
    gain: i32,
}

/// The cut walk is `passage`, whose places run from the tail's to the head's.
#[derive(Default)]
pub(super) struct Worm {
    pub(super) passage: Passage,
    tolls: Vec<f32>,
    /// The end that moves, and the other.
    head: usize,
    tail: usize,
    /// How places change towards the head: 1 or -1.
    onward: i16,
    /// The slot that would undo the head's last move.
    undoing: Slots,
}

impl Worm {
    /// Takes a copy of `walk`, cut at a used corridor of `spot`.
    pub(super) fn cut(&mut self, spots: &[Crossroads], walk: &Passage, spot: usize, slot: u8) {
        self.passage.copy_from(walk);
        self.tolls.clear();
        self.tolls.resize(spots.len(), 0.0);
        let exit = spots[spot].exits[usize::from(slot)];
        (self.head, self.tail, self.undoing) = (spot, usize::from(exit.to), 1 << slot);
        self.toggle(spots, spot, slot);
        let Passage { place, count, steps, .. } = &mut self.passage;
        *steps -= exit.steps;
        let (head, tail, count) = (place[self.head], place[self.tail], *count);
        self.onward = if (head + 1) % count == tail { 1 } else { -1 };
        let first = if self.onward == 1 { tail } else { head };
        for place in place {
            let turned =
                place.wrapping_sub(first).wrapping_add(if *place < first { count } else { 0 });
            *place = if *place == UNUSED { UNUSED } else { turned };
        }
    }

    /// Moves the ends until they meet in a walk that misses `goal` by at most `miss` steps, and whose
    /// length `is_welcome`. Returns whether they did, and how many moves that took.
    pub(super) fn wander(
        &mut self,
        spots: &[Crossroads],
        goal: i32,
        miss: i32,
        is_welcome: impl Fn(usize) -> bool,
        temper: Temper,
        rng: &mut Rng,
    ) -> (bool, usize) {
        // The corridor that closes the walk will be about as long as the one that was cut.
        let aim = goal - spots[self.head].exits[self.undoing.ilog2() as usize].steps;
        let most_off = miss.saturating_add(temper.slack as i32);
        let near_enough = ((self.passage.steps - aim).abs() - (temper.greed as i32)).max(0);
        for moves in 1..=MOST_MOVES {
            let [swap, luck @ ..] = rng.u64(..).to_le_bytes();
            let swaps = swap < SWAP_CHANCE;
            (self.head, self.tail, self.onward, self.undoing) = select_unpredictable(
                swaps,
                (self.tail, self.head, -self.onward, 0),
                (self.head, self.tail, self.onward, self.undoing),
            );
            self.tolls[self.head] += temper.toll;
            let (here, tail) = (&spots[self.head], spots[self.tail].position);
            let Passage { place, used, count, steps } = &self.passage;
            let mut best = EndMove { score: f32::MIN, slot: NO_SLOT, cut: NO_SLOT, gain: 0 };
            let off_now = (steps - aim).abs().max(near_enough);
            let mut weigh = |slot: u8, cut: u8, gain: i32, next: usize, is_allowed: bool| {
                let [row, column] = spots[next].position;
                let apart = (row - tail[0]).abs() + (column - tail[1]).abs();
                let off = (steps + gain - aim).abs();
                let score = (off_now - off.max(near_enough)) as f32
                    - self.tolls[next]
                    - temper.pull * apart as f32
                    + temper.noise * NOISE[usize::from(luck[usize::from(slot & 3)] >> 4)];
                let wins = is_allowed & (off <= most_off) & (score > best.score);
                best = select_unpredictable(wins, EndMove { score, slot, cut, gain }, best);
            };
            for slot in each_side(here.inside & !used[self.head] & !self.undoing) {
                let exit = here.exits[usize::from(slot & 3)];
                let joined = usize::from(exit.to);
                let closed = steps + exit.steps;
                if joined == self.tail
                    && *count >= 3
                    && (closed - goal).abs() <= miss
                    && is_welcome(closed as usize)
                {
                    self.close(spots, slot);
                    return (true, moves);
                }
                // Of the joined spot's corridors, the one that leads towards the head is cut.
                let (exits, after) =
                    (&spots[joined].exits, place[joined].wrapping_add(self.onward));
                let leads_on =
                    |slot: u8| place[usize::from(exits[usize::from(slot & 3)].to)] == after;
                let low = used[joined].trailing_zeros() as u8;
                let high = (used[joined] | 1).ilog2() as u8;
                let cut = select_unpredictable(leads_on(low), low, high) & 3;
                let freed = exits[usize::from(cut)];
                let (cut, gain, next, is_allowed) = select_unpredictable(
                    place[joined] == UNUSED,
                    (NO_SLOT, exit.steps, exit.to, true),
                    (cut, exit.steps - freed.steps, freed.to, (used[joined] != 0) & leads_on(cut)),
                );
                weigh(slot, cut, gain, usize::from(next), is_allowed);
            }
            let behind = used[self.head] & !self.undoing;
            let slot = behind.trailing_zeros() as u8 & 3;
            let exit = here.exits[usize::from(slot)];
            let next = usize::from(exit.to);
            weigh(slot, NO_SLOT, -exit.steps, next, (behind != 0) & (next != self.tail));
            self.make(spots, best);
        }
        (false, MOST_MOVES)
    }

    #[inline]
    fn make(&mut self, spots: &[Crossroads], EndMove { slot, cut, gain, .. }: EndMove) {
        let Some(exit) = spots[self.head].exits.get(usize::from(slot)) else {
            self.undoing = 0;
            return;
        };
        let (tip, joined) = (self.head, usize::from(exit.to));
        self.toggle(spots, tip, slot);
        self.passage.steps += gain;
        (self.head, self.undoing) = (joined, 1 << exit.back);
        if let Some(freed) = spots[joined].exits.get(usize::from(cut)) {
            self.toggle(spots, joined, cut);
            (self.head, self.undoing) = (usize::from(freed.to), 1 << freed.back);
            self.passage.reverse_between(self.head, tip);
        } else {
            let Passage { place, count, .. } = &mut self.passage;
            if gain > 0 {
                place[joined] = place[tip] + self.onward;
            } else {
                place[tip] = UNUSED;
            }
            *count += gain.signum() as i16;
        }
    }

    /// Joins the ends, and numbers the places from zero again.
    fn close(&mut self, spots: &[Crossroads], slot: u8) {
        self.toggle(spots, self.head, slot);
        let Passage { place, steps, .. } = &mut self.passage;
        *steps += spots[self.head].exits[usize::from(slot)].steps;
        let first = place[self.head].min(place[self.tail]);
        for place in place {
            *place = if *place == UNUSED { UNUSED } else { place.wrapping_sub(first) };
        }
    }

    #[inline]
    fn toggle(&mut self, spots: &[Crossroads], spot: usize, slot: u8) {
        let exit = spots[spot].exits[usize::from(slot & 3)];
        self.passage.used[spot] ^= 1 << slot;
        self.passage.used[usize::from(exit.to)] ^= 1 << exit.back;
    }
}

const NO_SLOT: u8 = 4;

/// Quantiles of the Gumbel distribution. The best of scores with this noise is a heat-bath choice.
const NOISE: [f32; 16] = [
    -1.24, -0.86, -0.62, -0.42, -0.24, -0.07, 0.1, 0.28, 0.46, 0.65, 0.86, 1.11, 1.4, 1.77, 2.32,
    3.8,
];
