//! The junctions where a part of the maze meets the rest, and what they make its table cost.

use smallvec::SmallVec;

/// About how many times a port multiplies a table. With a single edge on either side it is only
/// crossed or not; otherwise it may also be used up. Pairing the crossings adds the rest.
const STATES_PER_THIN_PORT: f32 = 2.3;
const STATES_PER_PORT: f32 = 3.4;
/// The share of two tables' pairs of states that agree at a port that both have.
const AGREEING_SHARE: f32 = 0.55;
/// The nodes that a join takes, however small its tables.
const NODES_PER_JOIN: f32 = 20.0;

/// A junction on a boundary, with how many of its edges lie inside the part and in all.
/// The start and the door each count one edge more: the tie to the end of the walk.
#[derive(Clone, Copy)]
pub(super) struct Port(u32);

impl Port {
    pub(super) fn new(junction: u32, degree: usize) -> Self {
        Self(junction << 6 | (degree as u32) << 3 | 1)
    }

    pub(super) fn junction(self) -> u32 {
        self.0 >> 6
    }

    fn inside(self) -> u32 {
        self.0 & 7
    }

    pub(super) fn outside(self) -> u32 {
        (self.0 >> 3 & 7) - self.inside()
    }

    fn states(self) -> f32 {
        if self.inside() == 1 || self.outside() == 1 {
            STATES_PER_THIN_PORT
        } else {
            STATES_PER_PORT
        }
    }
}

/// Ports in order of junction.
#[derive(Clone, Default)]
pub(super) struct Boundary {
    pub(super) ports: SmallVec<[Port; 8]>,
    /// An estimate of the states in the part's table.
    pub(super) states: f32,
}

impl Boundary {
    pub(super) fn of(ports: impl IntoIterator<Item = Port>) -> Self {
        Self { ports: ports.into_iter().collect(), states: 2.0 }
    }

    /// The boundary of two parts together, and an estimate of the nodes that joining them takes.
    pub(super) fn join(&self, other: &Self) -> (Self, f32) {
        let mut joint = Self { ports: SmallVec::new(), states: 0.5 };
        let mut pairs = self.states * other.states;
        side_by_side(self, other, |port, is_in| {
            if is_in == [true; 2] {
                pairs *= AGREEING_SHARE;
            }
            if port.outside() > 0 {
                joint.states *= port.states();
                joint.ports.push(port);
            }
        });
        let cost = NODES_PER_JOIN + pairs + self.states + other.states + joint.states;
        (joint, cost)
    }
}

/// Visits each junction of either boundary in order: its port in the joint part, and which of the
/// two boundaries have it.
#[inline]
pub(super) fn side_by_side(
    first: &Boundary,
    second: &Boundary,
    mut visit: impl FnMut(Port, [bool; 2]),
) {
    let (mut first, mut second) = (first.ports.as_slice(), second.ports.as_slice());
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (first, second) {
        let is_in = [a.junction() <= b.junction(), b.junction() <= a.junction()];
        visit(
            match is_in {
                [true, true] => Port(a.0 + b.inside()),
                [true, false] => *a,
                _ => *b,
            },
            is_in,
        );
        first = if is_in[0] { after_a } else { first };
        second = if is_in[1] { after_b } else { second };
    }
    first.iter().for_each(|&port| visit(port, [true, false]));
    second.iter().for_each(|&port| visit(port, [false, true]));
}
