//! Ways to construct a walk of a given length. They can say YES, and never NO.
//!
//! Each takes a walk and leaves a walk, also when the budget halts it.

mod augment;
mod ears;
mod grow;
mod rope;
mod shorten;
mod splice;
mod window;
mod worm;

pub(super) use augment::augment;
pub(super) use ears::add_ears;
pub(super) use grow::grow;
pub(super) use shorten::{each_short_cut, shorten};
pub(super) use worm::worm;

use super::budget::{Budget, Run};
use super::graph::{Cell, Graph, NONE};

/// Each cell's place on `path`, or [`NONE`].
fn places(graph: &Graph, path: &[Cell], budget: &mut Budget) -> Run<Vec<u32>> {
    let mut place = budget.table(graph.size(), NONE)?;
    for (index, &cell) in path.iter().enumerate() {
        budget.spend_on_scan(index)?;
        place[cell as usize] = index as u32;
    }
    Ok(place)
}
