//! The faces of the corridor graph as it lies in the plane: the vertices of its planar dual.
//!
//! A cycle of faces crosses the corridors on the border of a region, so short borders can be found
//! by shortest paths.

use super::skeleton::Skeleton;
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::NONE;

/// Each side's place in clockwise order.
const CLOCKWISE: [u8; 4] = [0, 2, 3, 1];

/// A step from one face to the next, over a corridor.
#[derive(Clone, Copy)]
pub(in crate::solver) struct DualEdge {
    pub(in crate::solver) corridor: u32,
    pub(in crate::solver) face: u32,
}

pub(in crate::solver) struct Faces {
    crossings: Vec<DualEdge>,
    /// Where each face's crossings begin, and the last one's end.
    starts: Vec<u32>,
}

impl Faces {
    pub(in crate::solver) fn of(skeleton: &Skeleton, budget: &mut Budget) -> Run<Self> {
        // A dart is a corridor with a direction: twice its number, plus the end that it leaves.
        let darts = 2 * skeleton.corridors.len();
        let mut faces =
            Self { crossings: budget.list(darts)?, starts: budget.list(darts / 2 + 2)? };
        budget.scope(|budget| {
            let mut face_of = budget.table(darts, NONE)?;
            let mut order = budget.list(darts)?;
            for first in 0..darts {
                if face_of[first] == NONE {
                    let (face, mut dart) = (faces.starts.len() as u32, first);
                    faces.starts.push(order.len() as u32);
                    while face_of[dart] == NONE {
                        budget.spend(1)?;
                        face_of[dart] = face;
                        order.push(dart as u32);
                        dart = next_dart(skeleton, dart);
                    }
                }
            }
            faces.starts.push(darts as u32);
            let crossing =
                |dart: u32| DualEdge { corridor: dart / 2, face: face_of[dart as usize ^ 1] };
            faces.crossings.extend(order.into_iter().map(crossing));
            Ok(faces)
        })
    }

    pub(in crate::solver) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(in crate::solver) fn around(&self, face: u32) -> &[DualEdge] {
        &self.crossings
            [self.starts[face as usize] as usize..self.starts[face as usize + 1] as usize]
    }
}

/// The dart that follows along the same face: the next one clockwise at the far end.
fn next_dart(skeleton: &Skeleton, dart: usize) -> usize {
    let place = |dart: usize| CLOCKWISE[usize::from(skeleton.corridors[dart / 2].sides[dart % 2])];
    let junction = skeleton.corridors[dart / 2].ends[1 - dart % 2];
    let leaving = skeleton.junctions[junction as usize].corridors().iter().map(|&corridor| {
        2 * corridor as usize
            + usize::from(skeleton.corridors[corridor as usize].ends[1] == junction)
    });
    leaving.min_by_key(|&next| (place(next) + 3 - place(dart ^ 1)) % 4).unwrap_or(dart ^ 1)
}
