//! How the fragments of a walk inside one part meet its boundary, and how two such states combine.

use super::boundary::{Boundary, side_by_side};

/// Four bits for each port, lowest first: [`FREE`], [`FULL`], [`TIED`], or a label that the two
/// ends of one fragment share. Labels are given in order, so equal states have equal keys.
pub(super) type Key = u64;

pub(super) const MOST_PORTS: usize = 16;
/// No chosen edge. Also a full port with one edge outside, which cannot be used in either case.
const FREE: Key = 0;
/// Two chosen edges.
const FULL: Key = 1;
/// One chosen edge, of a fragment that leads to the start or the door.
const TIED: Key = 2;
const FIRST_LABEL: Key = 3;

/// The states of a corridor, and the one state of a tie.
pub(super) const UNUSED_CORRIDOR: Key = FREE;
pub(super) const USED_CORRIDOR: Key = FIRST_LABEL << 4 | FIRST_LABEL;
pub(super) const TIE: Key = TIED;

/// The mate of a tied port: no slot, and in no set of slots.
const TERMINAL: u8 = 2 * MOST_PORTS as u8;

/// A state spread over the slots of a [`Seam`]. Sets have a bit for each slot.
#[derive(Clone, Copy, Default)]
pub(super) struct SeamState {
    loose: u32,
    full: u32,
    /// The [`FULL`] codes that this state puts in the joint key.
    full_codes: Key,
    /// For a loose slot, the other end of its fragment.
    mates: [u8; 2 * MOST_PORTS],
}

impl SeamState {
    /// Whether no junction would get more than two edges.
    #[inline]
    pub(super) fn leaves_room_for(&self, other: &Self) -> bool {
        self.full & (other.full | other.loose) | other.full & self.loose == 0
    }
}

/// Where two parts meet. Each junction on either boundary has a slot.
#[derive(Default)]
pub(super) struct Seam {
    /// For each half, the slot of each port.
    slots: [[u8; MOST_PORTS]; 2],
    widths: [usize; 2],
    shared: u32,
    /// The slots that are on no boundary once the parts are joined.
    closing: u32,
    /// The slots where [`FULL`] and [`FREE`] still differ.
    roomy: u32,
    /// Where each slot's code goes in the joint key.
    shifts: [u8; 2 * MOST_PORTS],
}

impl Seam {
    pub(super) fn between(first: &Boundary, second: &Boundary) -> Self {
        let mut seam = Self::default();
        let (mut slot, mut shift) = (0, 0);
        side_by_side(first, second, |port, is_in| {
            for half in (0..2).filter(|&half| is_in[half]) {
                seam.slots[half][seam.widths[half]] = slot;
                seam.widths[half] += 1;
            }
            seam.shared |= u32::from(is_in == [true; 2]) << slot;
            seam.closing |= u32::from(port.outside() == 0) << slot;
            seam.roomy |= u32::from(port.outside() > 1) << slot;
            seam.shifts[usize::from(slot)] = shift % 64;
            shift += 4 * u8::from(port.outside() > 0);
            slot += 1;
        });
        seam
    }

    #[inline]
    pub(super) fn spread(&self, half: usize, mut key: Key) -> SeamState {
        let mut state = SeamState::default();
        let mut first_ends = [TERMINAL; 16];
        while key != 0 {
            let port = key.trailing_zeros() as usize / 4;
            let (slot, code) = (self.slots[half][port], key >> (4 * port) & 15);
            key ^= code << (4 * port);
            if code == FULL {
                state.full |= 1 << slot;
                continue;
            }
            state.loose |= 1 << slot;
            let mate = first_ends[code as usize];
            state.mates[usize::from(slot)] = mate;
            if mate != TERMINAL {
                state.mates[usize::from(mate)] = slot;
            } else if code != TIED {
                first_ends[code as usize] = slot;
            }
        }
        state.full_codes = self.full_codes(state.full);
        state
    }

    /// The loose ends that the other half must take up, since no later part can.
    #[inline]
    pub(super) fn demands(&self, state: &SeamState) -> u32 {
        state.loose & self.closing
    }

    /// A quick test that a state fails only if it is no half of `joint`.
    pub(super) fn could_give(&self, state: &SeamState, half: usize, joint: Key) -> bool {
        let slots = self.slots[half][..self.widths[half]].iter();
        slots.filter(|&slot| self.shared >> slot & 1 == 0).all(|&slot| {
            let code = |key: Key| key >> self.shifts[usize::from(slot)] & 15;
            if state.loose >> slot & 1 == 1 {
                code(joint) >= TIED
            } else {
                code(joint) == code(state.full_codes)
            }
        })
    }

    /// The joint state of two that have the same demands and leave room for each other.
    /// `None` if they close a loop, or finish the walk while fragments are left over.
    #[inline]
    pub(super) fn combine(&self, halves: [&SeamState; 2]) -> Option<Key> {
        let joined = halves[0].loose & halves[1].loose;
        let loose = halves[0].loose ^ halves[1].loose;
        let mut unvisited = u64::from(joined);
        let follow = |mut half: usize, mut slot: u8, unvisited: &mut u64| loop {
            slot = halves[half].mates[usize::from(slot) % (2 * MOST_PORTS)];
            if *unvisited >> slot & 1 == 0 {
                return slot;
            }
            *unvisited ^= 1 << slot;
            half ^= 1;
        };
        let mut key = halves[0].full_codes | halves[1].full_codes | self.full_codes(joined);
        let (mut unlabelled, mut label) = (loose, FIRST_LABEL);
        while unlabelled != 0 {
            let slot = unlabelled.trailing_zeros() as u8;
            unlabelled &= unlabelled - 1;
            let shift = self.shifts[usize::from(slot)];
            match follow((halves[1].loose >> slot & 1) as usize, slot, &mut unvisited) {
                TERMINAL => key |= TIED << shift,
                mate => {
                    key |= label << shift | label << self.shifts[usize::from(mate)];
                    unlabelled ^= 1 << mate;
                    label += 1;
                }
            }
        }
        if unvisited != 0 && loose == 0 {
            // What is left may be the whole walk, with a terminal each way from any slot on it.
            let slot = unvisited.trailing_zeros() as u8;
            unvisited &= unvisited - 1;
            if (0..2).any(|half| follow(half, slot, &mut unvisited) != TERMINAL) {
                return None;
            }
        }
        (unvisited == 0).then_some(key)
    }

    #[inline]
    fn full_codes(&self, slots: u32) -> Key {
        let (mut slots, mut codes) = (slots & self.roomy, FREE);
        while slots != 0 {
            codes |= FULL << self.shifts[slots.trailing_zeros() as usize];
            slots &= slots - 1;
        }
        codes
    }
}
