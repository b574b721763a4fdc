//! The engine that constructs walks. It works on up to three in rotation: the *champion*, which is
//! the longest so far; a *challenger*, begun afresh once the champion stalls; and a *filler*, which
//! is cut down to each open length below the champion's.

use super::Problem;
use super::attempt::{Attempt, ROUND_PASSES};
use super::findings::Goal;
use super::turns::{Engine, Step};
use crate::solver::budget::{Budget, Run};
use crate::solver::{Techniques, construct};

/// The work of a fresh start, in passes.
const START_PASSES: u64 = 8;
/// The first outline is drawn only if the best walk lacks more than one part in this many.
const NEAR_GOAL: usize = 24;
/// An outline's nodes for each junction.
const OUTLINE_EFFORT: u64 = 400;

#[derive(Clone, Copy, Default, PartialEq)]
enum Task {
    /// The first three find the champion, and settle most cases.
    #[default]
    ExtendBest,
    StartFromShortest,
    StartFromOutline,
    Champion,
    Challenger,
    Filler,
}

#[derive(Default)]
pub(super) struct Builder {
    task: Task,
    champion: Attempt,
    challenger: Attempt,
    /// The length that the challenger aims at, while it is under way.
    challenge: Option<usize>,
    challengers: usize,
    filler: Attempt,
    /// The filler has tried the open lengths from here up.
    filled_down_to: usize,
    /// How often the filler has begun at the top.
    descents: u64,
}

impl Builder {
    /// The length past the best walk's to aim at, if one is open.
    fn summit(problem: &Problem) -> Option<usize> {
        let is_higher = |&length: &usize| length >= problem.best().len();
        match problem.findings.goal {
            Goal::OneOf(_) => problem.open().iter().find(is_higher),
            Goal::Lengths(_) => problem.open().most().filter(is_higher),
        }
    }

    /// Does the task, and says whether there was any call for it.
    fn perform(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<bool> {
        let best = problem.best().len() - 1;
        let outline = problem.techniques.has(Techniques::OUTLINE).then_some(OUTLINE_EFFORT);
        match (self.task, Self::summit(problem)) {
            (Task::ExtendBest, Some(goal)) => {
                self.champion.adopt(problem.best(), problem, budget)?;
                self.champion.extend(goal, problem, budget)?;
            }
            (Task::StartFromShortest, Some(goal)) => self.start(None, goal, problem, budget)?,
            (Task::StartFromOutline, Some(goal)) if goal - best > goal / NEAR_GOAL => {
                self.start(outline, goal, problem, budget)?;
            }
            (Task::Champion, Some(goal)) => {
                if self.champion.path.len() <= best {
                    self.champion.adopt(problem.best(), problem, budget)?;
                }
                self.champion.improve(goal, problem, budget)?;
            }
            (Task::Challenger, Some(_)) if self.champion.has_stalled() => {
                self.challenge(outline, problem, budget)?;
            }
            (Task::Challenger, None) if self.descents > 1 => {
                self.challenge(outline, problem, budget)?
            }
            (Task::Filler, _) if problem.open().below(best).is_some() => {
                self.fill(problem, budget)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn start(
        &mut self,
        outline: Option<u64>,
        goal: usize,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        self.challenger.restart(outline, goal, problem, budget)?;
        self.challenger.extend(goal, problem, budget)
    }

    fn challenge(
        &mut self,
        outline: Option<u64>,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        if let Some(goal) = self.challenge.filter(|_| !self.challenger.has_stalled()) {
            return self.challenger.improve(goal, problem, budget);
        }
        self.challengers += 1;
        let goal = match (problem.findings.goal, Self::summit(problem)) {
            (Goal::Lengths(_), Some(summit)) => summit,
            // Any one open length may lie in a gap, so they take turns.
            _ => {
                let choices = problem.open().count().min(self.challengers);
                let choice = problem.rng.usize(..choices);
                problem.open().iter().nth(choice).expect("that many lengths are open")
            }
        };
        self.challenge = Some(goal);
        self.start(outline.filter(|_| self.challengers % 3 != 0), goal, problem, budget)
    }

    /// Goes on down the open lengths, each from the walk for the last, and longer at each descent.
    fn fill(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<()> {
        let deadline = budget.spent() + problem.passes(ROUND_PASSES);
        if problem.open().below(self.filled_down_to).is_none() {
            self.filler.adopt(problem.best(), problem, budget)?;
            self.filled_down_to = problem.best().len() - 1;
            self.descents += 1;
        }
        while let Some(goal) = problem.open().below(self.filled_down_to)
            && budget.spent() < deadline
            && !problem.is_settled()
        {
            self.filled_down_to = goal;
            construct::shorten(&problem.graph, &mut self.filler.path, goal, budget)?;
            self.filler.search_locally(goal, problem.passes(4 * self.descents), problem, budget)?;
            problem.keep(&self.filler.path, budget)?;
        }
        Ok(())
    }
}

impl Engine for Builder {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(match self.task {
            Task::ExtendBest | Task::StartFromShortest => START_PASSES,
            _ => ROUND_PASSES,
        })
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        // An open length lies above the best walk's or below it, so some task is called for.
        loop {
            budget.spend(1)?;
            let has_worked = self.perform(problem, budget)?;
            self.task = match self.task {
                Task::ExtendBest => Task::StartFromShortest,
                Task::StartFromShortest => Task::StartFromOutline,
                Task::StartFromOutline | Task::Challenger => Task::Champion,
                Task::Champion => Task::Filler,
                Task::Filler => Task::Challenger,
            };
            if has_worked {
                return Ok(Step::Continues);
            }
        }
    }

    fn can_refute(&self) -> bool {
        false
    }
}
