//! Shares one budget among engines that each work in steps.

use super::Problem;
use crate::solver::budget::{Budget, Halt, Run};

/// A step that brings the best walk nearer to the greatest open length, by one part in `HEADWAY`,
/// is charged one node in `HEADWAY_DISCOUNT`: a few more may settle everything.
const HEADWAY: usize = 24;
const HEADWAY_DISCOUNT: u64 = 4;

/// What came of a step.
pub(super) enum Step {
    /// The engine has more to try.
    Continues,
    /// The engine can do no more for this case.
    Retires,
}

pub(super) trait Engine {
    /// About how many nodes the next step takes.
    fn next_cost(&self, problem: &Problem) -> u64;

    /// The next step is charged one node in this many, if the engine expects to be the quickest.
    fn discount(&self, _: &Problem) -> u64 {
        1
    }

    /// Memory that the step leaves held stays so until the engine retires.
    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step>;

    /// Whether the engine could ever say NO.
    fn can_refute(&self) -> bool {
        true
    }
}

/// An engine and its account.
pub(super) struct Contender {
    name: &'static str,
    engine: Box<dyn Engine>,
    share: u64,
    spent: u64,
    held: usize,
}

impl Contender {
    pub(super) fn new(name: &'static str, engine: impl Engine + 'static, share: u64) -> Self {
        Self { name, engine: Box::new(engine), share, spent: 0, held: 0 }
    }
}

/// Always steps the engine that will have had least for its share once the step is done, so an
/// expensive step waits until the others have had as much. Ends when the problem is settled.
pub(super) fn take_turns(
    problem: &mut Problem,
    mut contenders: Vec<Contender>,
    budget: &mut Budget,
) -> Run<()> {
    let mut lacked_memory = false;
    while !problem.is_settled() {
        // Local search alone would never end on a case whose answer is NO.
        if lacked_memory && !contenders.iter().any(|contender| contender.engine.can_refute()) {
            return Err(Halt::OutOfMemory);
        }
        let due = |Contender { engine, spent, share, .. }: &Contender| {
            spent.saturating_add(engine.next_cost(problem) / engine.discount(problem)) / share
        };
        let next = (0..contenders.len())
            .min_by_key(|&index| due(&contenders[index]))
            .ok_or(Halt::Stopped)?;
        let contender = &mut contenders[next];
        let (spent, spare) = (budget.spent(), budget.spare_memory());
        let (best, most) = (problem.best().len(), problem.open().most().unwrap_or(0));
        let discount = contender.engine.discount(problem);
        let step = contender.engine.step(problem, budget);
        let is_closing_in = HEADWAY * (problem.best().len() - best) > most.saturating_sub(best);
        let discount = discount * if is_closing_in { HEADWAY_DISCOUNT } else { 1 };
        contender.spent += (budget.spent() - spent) / discount;
        budget.credit(contender.name, spent);
        contender.held = contender.held + spare - budget.spare_memory();
        match step {
            _ if problem.is_settled() => {}
            Ok(Step::Continues) => {}
            Ok(Step::Retires) => budget.release(contenders.remove(next).held),
            Err(Halt::OutOfMemory) => {
                lacked_memory = true;
                // An engine that holds nothing may fit once the one that holds most has gone.
                let greediest = (0..contenders.len()).max_by_key(|&index| contenders[index].held);
                let other = greediest
                    .filter(|&index| contenders[next].held == 0 && contenders[index].held > 0);
                budget.release(contenders.remove(other.unwrap_or(next)).held);
            }
            Err(halt) => return Err(halt),
        }
    }
    Ok(())
}
