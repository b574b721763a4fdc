//! The engines that take turns, their names, and their shares of the work.

use super::Problem;
use super::branch_and_cut::BranchAndCutEngine;
use super::builder::Builder;
use super::dfs::DfsEngine;
use super::flow::FlowEngine;
use super::residues::ResiduesEngine;
use super::tables::TablesEngine;
use super::turns::Contender;
use crate::solver::Techniques;
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, LEFT, UP};

/// Past this many corridors, tables and linear programs take minutes, and hold so much memory that
/// freeing it would keep a case past its limit.
const MOST_CORRIDORS: usize = 1 << 18;
/// Every plan of tables has a boundary about as long as an open square's side, so with a square
/// like this the planning would be wasted.
const WIDE_SQUARE: u8 = 18;

const BUILDER_SHARE: u64 = 16;
const RESIDUES_SHARE: u64 = 16;
/// It takes one short turn, which is best had before any local search.
const FLOW_SHARE: u64 = 64;
const TABLES_SHARE: u64 = 16;
const BRANCH_AND_CUT_SHARE: u64 = 24;
const DFS_SHARE: u64 = 1;

/// The engines that suit the problem.
pub(super) fn chosen(problem: &Problem, budget: &mut Budget) -> Run<Vec<Contender>> {
    use Techniques as T;
    let mut techniques = problem.techniques;
    if problem.skeleton.corridors.len() > MOST_CORRIDORS {
        techniques = techniques.without(T::TABLES | T::BRANCH_AND_CUT);
    }
    if has_wide_square(&problem.graph, budget)? {
        techniques = techniques.without(T::TABLES);
    }
    let building = T::EARS | T::AUGMENTING | T::WORM;
    let all = [
        (building, Contender::new("builder", Builder::default(), BUILDER_SHARE)),
        (T::RESIDUES, Contender::new("residues", ResiduesEngine::default(), RESIDUES_SHARE)),
        (T::FLOW, Contender::new("flow", FlowEngine::default(), FLOW_SHARE)),
        (T::TABLES, Contender::new("tables", TablesEngine::default(), TABLES_SHARE)),
        (
            T::BRANCH_AND_CUT,
            Contender::new("branch_and_cut", BranchAndCutEngine::default(), BRANCH_AND_CUT_SHARE),
        ),
        (T::SEARCH, Contender::new("dfs", DfsEngine::default(), DFS_SHARE)),
    ];
    Ok(all.into_iter().filter(|(needs, _)| techniques.has(*needs)).map(|(_, it)| it).collect())
}

fn has_wide_square(graph: &Graph, budget: &mut Budget) -> Run<bool> {
    budget.scope(|budget| {
        // The side of the largest open square that has each cell at its bottom right.
        let mut sides = budget.table(graph.size(), 1_u8)?;
        for cell in 0..graph.size() as Cell {
            budget.spend_on_scan(cell as usize)?;
            if graph.has_link(cell, UP) && graph.has_link(cell, LEFT) {
                let (above, left) = (graph.beside(cell, UP), graph.beside(cell, LEFT));
                if graph.has_link(above, LEFT) {
                    let [a, b, c] =
                        [above, left, graph.beside(above, LEFT)].map(|at| sides[at as usize]);
                    sides[cell as usize] = 1 + a.min(b).min(c);
                }
                if sides[cell as usize] == WIDE_SQUARE {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    })
}
