//! How the fragments of a walk meet a list of junctions, and how two sets of fragments combine.

/// The most junctions on a part's boundary.
pub(super) const MOST_PORTS: usize = 16;
/// The mate of a junction whose fragment leads to one end of the walk.
pub(super) const END: u8 = 2 * MOST_PORTS as u8;
/// The mate of a junction that has both its edges.
pub(super) const FULL: u8 = END + 1;

/// For each junction, by its place in a list, the other end of its fragment: itself if it has no
/// edge, another junction, [`END`] or [`FULL`]. Also a map from places in one list to another.
pub(super) type Mates = [u8; FULL as usize + 1];

pub(super) const UNTOUCHED: Mates = {
    let (mut mates, mut place) = ([0; FULL as usize + 1], 0);
    while place <= FULL {
        mates[place as usize] = place;
        place += 1;
    }
    mates
};

#[derive(Clone, Copy)]
pub(super) struct Fragments {
    pub(super) mates: Mates,
    /// A bit for each place with one edge.
    pub(super) loose: u32,
    /// A bit for each place with two.
    full: u32,
}

impl Fragments {
    /// A part's state, with each of its ports moved to the place that `places` gives.
    pub(super) fn spread(state: &[u8], places: &Mates) -> Self {
        let mut fragments = Self { mates: UNTOUCHED, loose: 0, full: 0 };
        for (&place, &mate) in places.iter().zip(state) {
            let mate = places[usize::from(mate)];
            fragments.mates[usize::from(place)] = mate;
            fragments.loose |= u32::from(mate != place && mate != FULL) << place;
            fragments.full |= u32::from(mate == FULL) << place;
        }
        fragments
    }

    /// The mates of both together. `None` if a junction gets three edges, or a loop closes.
    #[inline]
    pub(super) fn with(&self, other: &Self) -> Option<Mates> {
        if self.full & (other.loose | other.full) != 0 || self.loose & other.full != 0 {
            return None;
        }
        let (mut mates, mut left) = (self.mates, other.loose | other.full);
        while left != 0 {
            let from = left.trailing_zeros() as usize;
            let to = usize::from(other.mates[from]);
            left &= left - 1;
            if to == usize::from(FULL) {
                mates[from] = FULL;
            } else if from < to {
                let far = [mates[from], mates[to]];
                if usize::from(far[0]) == to && to != usize::from(END) {
                    return None;
                }
                // An end that had no edge is its own far end, and so is loose again below.
                (mates[from], mates[to]) = (FULL, FULL);
                (mates[usize::from(far[0])], mates[usize::from(far[1])]) = (far[1], far[0]);
                mates[usize::from(END)] = END;
            }
        }
        Some(mates)
    }
}
