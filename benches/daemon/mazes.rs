//! Large cases.

use crate::common::proto::SolveRequest;

/// A square with so many walls in a hundred cells, from corner to corner. `share` of its cells
/// make T.
pub(crate) fn rubble(side: usize, walls: u32, share: f64, seed: u64) -> SolveRequest {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cell = |row: usize, column: usize| match row + column {
        0 => 'S',
        distance if distance == 2 * side - 2 => 'D',
        // The border is open, so that there is a walk.
        _ if row.min(column) > 0 && row.max(column) < side - 1 && random.u32(..100) < walls => 'X',
        _ => '.',
    };
    let rows = (0..side).map(|row| (0..side).map(|column| cell(row, column)).collect()).collect();
    let steps = ((side * side) as f64 * share) as u32 / 2 * 2;
    SolveRequest { rows, steps, ..Default::default() }
}
