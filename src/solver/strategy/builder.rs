//! The engine that constructs walks. It works on up to three in rotation: the *champion*, which is
//! the longest so far; a *challenger*, begun afresh once the champion stalls; and a *filler*, which
//! is cut down to each open length below the champion's.

use super::Problem;
use super::findings::Goal;
use super::turns::{Engine, Step};
use super::working_walk::{ROUND_PASSES, WorkingWalk};
use crate::solver::budget::{Budget, Run};
use crate::solver::reduce::skeleton::Skeleton;
use crate::solver::{Techniques, construct};

/// The first outline becomes the champion unless it is shorter by one part in this many. It walls
/// off less, which only shows once the small gaps of both are filled.
const OUTLINE_CREDIT: usize = 100;
/// The first outline gets up to this many passes, times the share of its goal that the best walk lacks.
const FIRST_OUTLINE_PASSES: usize = 400;
/// Each later outline gets up to this many passes more than the last.
const OUTLINE_PASSES: u64 = 24;
/// One challenger in this many begins with the shortest walk, where an outline might mislead.
const PLAIN_START_EVERY: usize = 3;
/// The filler's local search for one length gets this many passes more at each descent.
const FILL_PASSES: u64 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
enum BuilderTask {
    /// The first two find the champion, and settle most cases.
    #[default]
    ExtendBest,
    Restart,
    Champion,
    Challenger,
    Filler,
}

#[derive(Default)]
pub(super) struct Builder {
    task: BuilderTask,
    champion: WorkingWalk,
    /// The cells of the best walk when the champion last took note of it.
    best_seen: usize,
    challenger: WorkingWalk,
    /// The length that the challenger aims at, while it is under way.
    challenge: Option<usize>,
    challengers: usize,
    filler: WorkingWalk,
    /// The filler has tried the open lengths from here up.
    filled_down_to: usize,
    /// The most steps that it passes over after a failure.
    skip: usize,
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
        let outline_nodes = problem.passes(OUTLINE_PASSES * (1 + self.challengers as u64));
        let outline = problem.techniques.has(Techniques::OUTLINE).then_some(outline_nodes);
        match (self.task, Self::summit(problem)) {
            (BuilderTask::ExtendBest, Some(goal)) => {
                self.champion.adopt(problem.best(), problem, budget)?;
                self.champion.extend(goal, problem, budget)?;
                problem.keep(&self.champion.path, budget)?;
            }
            (BuilderTask::Restart, Some(goal)) => {
                let nodes =
                    problem.passes(1 + (FIRST_OUTLINE_PASSES * (goal - best) / goal) as u64);
                let outline = outline.map(|_| nodes).filter(|_| is_far(goal, problem));
                self.challenger.restart(outline, goal, problem, budget)?;
                let credit = if outline.is_some() { best / OUTLINE_CREDIT } else { 0 };
                if self.challenger.path.len() > best - credit {
                    std::mem::swap(&mut self.champion, &mut self.challenger);
                    self.best_seen = problem.best().len();
                }
            }
            (BuilderTask::Champion, Some(goal)) => {
                if self.best_seen < problem.best().len() {
                    self.champion.adopt(problem.best(), problem, budget)?;
                }
                self.champion.improve(goal, problem, budget)?;
                self.best_seen = problem.best().len();
            }
            (BuilderTask::Challenger, _) if problem.misfit_goal.is_some() => {
                self.challenger.begin_with(&problem.misfit, problem, budget)?;
                self.challenge = problem.misfit_goal.take();
                self.challenge(outline, problem, budget)?;
            }
            (BuilderTask::Challenger, _) if self.challenge.is_some() => {
                self.challenge(outline, problem, budget)?
            }
            (BuilderTask::Challenger, Some(_)) if self.champion.has_stalled() => {
                self.challenge(outline, problem, budget)?;
            }
            (BuilderTask::Challenger, None) if self.descents > 1 => {
                self.challenge(outline, problem, budget)?
            }
            (BuilderTask::Filler, _) if problem.open().below(best).is_some() => {
                self.fill(problem, budget)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn challenge(
        &mut self,
        outline: Option<u64>,
        problem: &mut Problem,
        budget: &mut Budget,
    ) -> Run<()> {
        if let Some(goal) = self.challenge {
            // A falling bound may have closed the length that it set out for.
            let goal = problem.open().below(goal + 1).unwrap_or(goal);
            self.challenger.improve(goal, problem, budget)?;
            self.challenge = (!self.challenger.has_stalled()).then_some(goal);
            return Ok(());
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
        let outline = outline.filter(|_| !self.challengers.is_multiple_of(PLAIN_START_EVERY));
        self.challenger.restart(outline, goal, problem, budget)?;
        self.challenge = Some(goal);
        Ok(())
    }

    /// Goes on down the open lengths, each from the walk for the last, and longer at each descent.
    fn fill(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<()> {
        let deadline = budget.spent() + problem.passes(ROUND_PASSES);
        if problem.open().below(self.filled_down_to).is_none() {
            self.filler.adopt(problem.best(), problem, budget)?;
            self.filled_down_to = problem.best().len() - 1;
            (self.descents, self.skip) = (self.descents + 1, 0);
        }
        while let Some(goal) = problem.open().below(self.filled_down_to)
            && budget.spent() < deadline
            && !problem.is_settled()
        {
            construct::shorten(&problem.graph, &mut self.filler.path, goal, budget)?;
            let nodes = problem.passes(FILL_PASSES * self.descents);
            self.filler.search_locally(goal, nodes, problem, budget)?;
            problem.keep(&self.filler.path, budget)?;
            // Lengths that it cannot reach come in runs, so it skips ever more of them.
            self.skip = if problem.open().contains(goal) { 2 * self.skip + 1 } else { 0 };
            self.filled_down_to = goal.saturating_sub(problem.rng.usize(..=self.skip));
        }
        Ok(())
    }
}

/// Whether `goal` needs more than a third of the cells that the best walk leaves unused.
fn is_far(goal: usize, problem: &Problem) -> bool {
    let Skeleton { junctions, corridors, .. } = &problem.skeleton;
    let inner = corridors.iter().map(|corridor| corridor.steps as usize - 1);
    let (cells, best) = (junctions.len() + inner.sum::<usize>(), problem.best().len());
    3 * (goal + 1 - best) > cells - best
}

impl Engine for Builder {
    fn next_cost(&self, problem: &Problem) -> u64 {
        problem.passes(ROUND_PASSES)
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        // An open length lies above the best walk's or below it, so some task is called for.
        loop {
            budget.spend(1)?;
            let has_worked = self.perform(problem, budget)?;
            self.task = match self.task {
                BuilderTask::ExtendBest => BuilderTask::Restart,
                BuilderTask::Restart | BuilderTask::Challenger => BuilderTask::Champion,
                BuilderTask::Champion => BuilderTask::Filler,
                BuilderTask::Filler => BuilderTask::Challenger,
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
