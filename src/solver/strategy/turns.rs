//! Shares one budget among engines that each work in steps.

use super::Problem;
use crate::solver::Proof;
use crate::solver::budget::{Budget, Halt, Run};

/// What came of a step.
pub(super) enum Step {
    Decided(Proof),
    /// The engine has more to try.
    Continues,
    /// The engine can do no more for this case.
    Retires,
}

pub(super) trait Engine {
    /// About how many nodes the next step takes.
    fn next_cost(&self, problem: &Problem) -> u64;

    /// Memory that the step leaves held stays so until the engine retires.
    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step>;

    /// Whether the engine could ever say NO.
    fn can_refute(&self) -> bool {
        true
    }
}

/// An engine and its account.
pub(super) struct Runner {
    engine: Box<dyn Engine>,
    share: u64,
    spent: u64,
    held: usize,
}

impl Runner {
    pub(super) fn new(engine: impl Engine + 'static, share: u64) -> Self {
        Self { engine: Box::new(engine), share, spent: 0, held: 0 }
    }
}

/// Always steps the engine that will have had least for its share once the step is done, so a dear
/// step waits until the others have had as much.
pub(super) fn take_turns(
    problem: &mut Problem,
    mut runners: Vec<Runner>,
    budget: &mut Budget,
) -> Run<Proof> {
    let mut lacked_memory = false;
    loop {
        // Local search alone would never end on a case whose answer is NO.
        if lacked_memory && !runners.iter().any(|runner| runner.engine.can_refute()) {
            return Err(Halt::OutOfMemory);
        }
        let due = |runner: &Runner| {
            runner.spent.saturating_add(runner.engine.next_cost(problem)) / runner.share
        };
        let next =
            (0..runners.len()).min_by_key(|&index| due(&runners[index])).ok_or(Halt::Stopped)?;
        let runner = &mut runners[next];
        let (spent, spare) = (budget.spent(), budget.spare_memory());
        let step = runner.engine.step(problem, budget);
        runner.spent += budget.spent() - spent;
        runner.held = runner.held + spare - budget.spare_memory();
        match step {
            Ok(Step::Decided(proof)) => return Ok(proof),
            Ok(Step::Continues) => {}
            Ok(Step::Retires) => budget.release(runners.remove(next).held),
            Err(Halt::OutOfMemory) => {
                lacked_memory = true;
                // An engine that holds nothing may fit once the one that holds most has gone.
                let greediest = (0..runners.len()).max_by_key(|&index| runners[index].held);
                let other =
                    greediest.filter(|&index| runners[next].held == 0 && runners[index].held > 0);
                budget.release(runners.remove(other.unwrap_or(next)).held);
            }
            Err(halt) => return Err(halt),
        }
    }
}
