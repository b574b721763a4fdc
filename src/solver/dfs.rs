//! The pruned DFS for mazes of any size. It always applies, in memory linear in the maze.

use super::budget::{Budget, Run};
use super::graph::{Cell, Graph, Path, Sides, each_side};
use super::reduce::blocks::Blocks;
use super::reduce::distance::distances;
use super::target::Target;

/// Tries every walk that its cuts leave. `None` proves that there is none.
pub(super) fn search(graph: &Graph, target: Target, budget: &mut Budget) -> Run<Option<Path>> {
    budget.scope(|budget| {
        let to_door = distances(graph, graph.door, graph.size(), budget)?;
        let mut blocks = Blocks::new(graph, budget)?;
        let mut entered = budget.table(graph.size(), false)?;
        let mut path: Path = budget.list(graph.size())?;
        let mut untried: Vec<Sides> = budget.list(graph.size())?;
        let mut next = Some(graph.start);
        loop {
            budget.spend(1)?;
            if let Some(cell) = next {
                let steps = path.len();
                path.push(cell);
                entered[cell as usize] = true;
                // The first accepted length that the door is still near enough for.
                let wanted = target.at_least(steps + to_door[cell as usize] as usize);
                if cell == graph.door && wanted == steps {
                    return Ok(Some(path));
                }
                untried.push(if cell != graph.door && wanted < graph.size() {
                    exits(graph, &mut blocks, &entered, cell, wanted - steps, budget)?
                } else {
                    0
                });
            }
            let (Some(&cell), Some(sides)) = (path.last(), untried.last_mut()) else {
                return Ok(None);
            };
            // The most hemmed-in cell first: it is the likeliest to be lost for good.
            let ways_on = |side| {
                let onward = graph.neighbours(graph.beside(cell, side));
                onward.filter(|&onward| !entered[onward as usize]).count()
            };
            next = each_side(*sides).min_by_key(|&side| ways_on(side)).map(|side| {
                *sides ^= 1 << side;
                graph.beside(cell, side)
            });
            if next.is_none() {
                entered[cell as usize] = false;
                path.pop();
                untried.pop();
            }
        }
    })
}

/// The sides of `cell` on which a walk of `steps` more steps, or longer, could go on.
fn exits(
    graph: &Graph,
    blocks: &mut Blocks,
    entered: &[bool],
    cell: Cell,
    steps: usize,
    budget: &mut Budget,
) -> Run<Sides> {
    let sides_where = |leads_on: &dyn Fn(Cell) -> bool| {
        let sides = each_side(graph.links(cell)).filter(|&side| leads_on(graph.beside(cell, side)));
        sides.fold(0, |sides: Sides, side| sides | 1 << side)
    };
    let is_free = |cell: Cell| !entered[cell as usize];
    let free = sides_where(&is_free);
    // In a corridor there is nothing to choose, and the next fork will tell as much.
    if free.count_ones() < 2 {
        return Ok(free);
    }
    Ok(match blocks.find(graph, cell, is_free, budget)? {
        Some(bound) if bound.by_colours >= steps => sides_where(&|next| blocks.in_chain(next)),
        _ => 0,
    })
}
