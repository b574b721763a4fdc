//! True distances, by breadth-first search.

use std::collections::VecDeque;

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path, each_side};

/// Writes a shortest walk into `path`, or leaves it empty if there is none.
pub(in crate::solver) fn shortest_path(
    graph: &Graph,
    path: &mut Path,
    budget: &mut Budget,
) -> Run<()> {
    const UNSEEN: u8 = 4;
    budget.scope(|budget| {
        let mut towards_door = budget.table(graph.size(), UNSEEN)?;
        budget.hold(graph.size() * size_of::<Cell>())?;
        let mut queue = VecDeque::from([graph.door]);
        towards_door[graph.door as usize] = 0;
        path.clear();
        while let Some(mut cell) = queue.pop_front() {
            budget.spend(1)?;
            if cell == graph.start {
                path.push(cell);
                while cell != graph.door {
                    budget.spend_on_scan(path.len())?;
                    cell = graph.beside(cell, towards_door[cell as usize]);
                    path.push(cell);
                }
                break;
            }
            for side in each_side(graph.links(cell)) {
                let next = graph.beside(cell, side);
                if towards_door[next as usize] == UNSEEN {
                    towards_door[next as usize] = side ^ 1;
                    queue.push_back(next);
                }
            }
        }
        Ok(())
    })
}

/// Each cell's distance from `source`, or [`NONE`] if that is more than `most`.
pub(in crate::solver) fn distances(
    graph: &Graph,
    source: Cell,
    most: usize,
    budget: &mut Budget,
) -> Run<Vec<u32>> {
    let mut distance = budget.table(graph.size(), NONE)?;
    budget.scope(|budget| {
        budget.hold(graph.size() * size_of::<Cell>())?;
        let mut queue = VecDeque::from([source]);
        distance[source as usize] = 0;
        while let Some(cell) = queue.pop_front() {
            budget.spend(1)?;
            let further = distance[cell as usize] + 1;
            if further as usize > most {
                break;
            }
            for next in graph.neighbours(cell) {
                if distance[next as usize] == NONE {
                    distance[next as usize] = further;
                    queue.push_back(next);
                }
            }
        }
        Ok(())
    })?;
    Ok(distance)
}
