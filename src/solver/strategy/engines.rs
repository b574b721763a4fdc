//! The dear techniques as engines, and their shares of the budget.

use super::Problem;
use super::builder::Builder;
use super::planner::Planner;
use super::turns::{Engine, Runner, Step};
use crate::solver::bounds::flow::flow_refutes;
use crate::solver::branch_and_cut::{BranchAndCut, Finding};
use crate::solver::budget::{Budget, Run};
use crate::solver::dfs::search;
use crate::solver::{Reason, Techniques};

/// Past this many corridors, tables and linear programs take minutes, and hold so much memory that
/// freeing it would keep a case past its limit.
const MOST_CORRIDORS: usize = 1 << 18;

/// The engines among `techniques` that suit the problem, with their shares of the budget.
pub(super) fn chosen(problem: &Problem, mut techniques: Techniques) -> Vec<Runner> {
    if problem.skeleton.corridors.len() > MOST_CORRIDORS {
        techniques = techniques.without(Techniques::TABLES | Techniques::BRANCH_AND_CUT);
    }
    let building = Techniques::EARS | Techniques::AUGMENTING | Techniques::WORM;
    let all = [
        (building, Runner::new(Builder::new(techniques), 16)),
        (Techniques::FLOW, Runner::new(Flow { tries: 0 }, 8)),
        (Techniques::TABLES, Runner::new(Planner::default(), 16)),
        (Techniques::BRANCH_AND_CUT, Runner::new(Linear(None), 12)),
        (Techniques::SEARCH, Runner::new(Search { tries: 0 }, 1)),
    ];
    all.into_iter().filter(|(needs, _)| techniques.has(*needs)).map(|(_, runner)| runner).collect()
}

fn no(reason: Reason) -> Run<Step> {
    Ok(Step::Decided(Err(reason)))
}

/// The flow bound. It mostly ends far within its turn; if not, it begins afresh with a longer one.
struct Flow {
    tries: u32,
}

impl Engine for Flow {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(8 << (2 * self.tries))
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let nodes = 8 * self.next_cost(problem);
        self.tries += 1;
        let Problem { graph, path, target, .. } = problem;
        match budget.turn(nodes, |budget| flow_refutes(graph, path, target.least(), budget))? {
            Some(true) => no(Reason::DegreeBound),
            Some(false) => Ok(Step::Retires),
            None => Ok(Step::Continues),
        }
    }
}

/// Branch and cut, a round at a step.
struct Linear(Option<BranchAndCut>);

impl Engine for Linear {
    fn next_cost(&self, problem: &Problem) -> u64 {
        // Three rounds, since fewer seldom decide.
        64 * problem.skeleton.corridors.len() as u64
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let search = match &mut self.0 {
            Some(search) => search,
            None => {
                self.0.insert(BranchAndCut::new(&problem.skeleton, problem.target.least(), budget)?)
            }
        };
        match search.advance(&problem.skeleton, &mut problem.rng, budget)? {
            None => Ok(Step::Continues),
            Some(Finding::AllShorter) => no(Reason::DegreeBound),
            Some(Finding::LongEnough(corridors)) => {
                Ok(problem.fit(&corridors, budget)?.unwrap_or(Step::Retires))
            }
        }
    }
}

/// The pruned DFS, begun afresh with twice the work until it is done.
struct Search {
    tries: u32,
}

impl Engine for Search {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(16 << self.tries)
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        let nodes = self.next_cost(problem);
        self.tries += 1;
        match budget.turn(nodes, |budget| search(&problem.graph, problem.target, budget))? {
            Some(Some(path)) => Ok(problem.yes(&path)),
            Some(None) => no(Reason::SearchExhausted),
            None => Ok(Step::Continues),
        }
    }
}
