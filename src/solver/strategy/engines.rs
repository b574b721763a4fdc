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

/// Past this many corridors, tables and linear programs take minutes, and hold so much memory that
/// freeing it would keep a case past its limit.
const MOST_CORRIDORS: usize = 1 << 18;

const BUILDER_SHARE: u64 = 16;
const RESIDUES_SHARE: u64 = 16;
const FLOW_SHARE: u64 = 8;
const TABLES_SHARE: u64 = 16;
const BRANCH_AND_CUT_SHARE: u64 = 24;
const DFS_SHARE: u64 = 1;

/// The engines that suit the problem.
pub(super) fn chosen(problem: &Problem) -> Vec<Contender> {
    use Techniques as T;
    let mut techniques = problem.techniques;
    if problem.skeleton.corridors.len() > MOST_CORRIDORS {
        techniques = techniques.without(T::TABLES | T::BRANCH_AND_CUT);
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
    all.into_iter().filter(|(needs, _)| techniques.has(*needs)).map(|(_, engine)| engine).collect()
}
