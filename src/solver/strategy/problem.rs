//! The state that all engines share: the reduced maze, the best walk, and the findings.

use fastrand::Rng;

use super::findings::{Findings, Goal};
use crate::maze::Move;
use crate::solver::budget::{Budget, Run};
use crate::solver::construct::Switches;
use crate::solver::graph::{Cell, Graph, Path};
use crate::solver::lengths::{LengthSet, Witness};
use crate::solver::reduce::skeleton::Skeleton;
use crate::solver::target::Target;
use crate::solver::{Reason, Techniques, Wanted, construct};

/// If no short cuts add up to a walk's excess, it is cut by so much more, and grown again.
const UNDERSHOOTS: [usize; 3] = [0, 8, 64];

/// A maze with the cells that no wanted walk uses cut away, and what is known of it so far.
pub(super) struct Problem<'a, 'b> {
    pub(super) graph: Graph,
    pub(super) skeleton: Skeleton,
    pub(super) rng: Rng,
    /// The shortest walk's steps.
    pub(super) shortest: usize,
    pub(super) findings: &'a mut Findings<'b>,
    /// The longest walk so far.
    best: Path,
    /// The last walk that [`Problem::fit`] could not bring to its length, for the builder to go on with.
    pub(super) misfit: Path,
    pub(super) misfit_goal: Option<usize>,
    /// Those of the lattice with the longest period, once the residues have found it.
    pub(super) switches: Switches,
    pub(super) techniques: Techniques,
}

impl<'a, 'b> Problem<'a, 'b> {
    /// `graph` must be cut down to its chain of blocks, and `best` must have room for any walk.
    pub(super) fn new(
        graph: Graph,
        shortest: usize,
        best: Path,
        techniques: Techniques,
        findings: &'a mut Findings<'b>,
        budget: &mut Budget,
    ) -> Run<Self> {
        let skeleton = Skeleton::of(&graph, budget)?;
        let misfit = budget.list(graph.size())?;
        Ok(Self {
            graph,
            skeleton,
            rng: Rng::with_seed(0),
            shortest,
            findings,
            best,
            misfit,
            misfit_goal: None,
            switches: Switches::NONE.clone(),
            techniques,
        })
    }

    pub(super) fn open(&self) -> &LengthSet {
        &self.findings.open
    }

    /// The least and the greatest open length.
    pub(super) fn open_span(&self) -> [usize; 2] {
        [self.open().least(), self.open().most()]
            .map(|end| end.expect("engines work while a length is open"))
    }

    pub(super) fn is_settled(&self) -> bool {
        self.findings.is_settled()
    }

    pub(super) fn best(&self) -> &[Cell] {
        &self.best
    }

    /// Open lengths for an engine that takes them in strides: all, unless every length is wanted.
    pub(super) fn target(&self) -> Target {
        let least = self.open().least().expect("engines work while a length is open");
        match self.findings.goal {
            Goal::OneOf(target) => target.no_shorter_than(least).expect("it accepts that length"),
            Goal::Lengths(Wanted::Longest) => Target::from_length_on(least),
            Goal::Lengths(Wanted::Every) => Target::exactly(least),
        }
    }

    /// The nodes of a few passes over what is left of the maze.
    pub(super) fn passes(&self, count: u64) -> u64 {
        count * (self.findings.bound().unwrap_or(0) + self.graph.size() / 8) as u64
    }

    /// Closes the open lengths that `is_impossible`, and says whether there were any.
    pub(super) fn rule_out(
        &mut self,
        is_impossible: impl FnMut(usize) -> bool,
        reason: Reason,
    ) -> bool {
        self.findings.rule_out(is_impossible, reason)
    }

    /// As [`Problem::rule_out`], for the lengths past `bound`.
    pub(super) fn rule_out_above(&mut self, bound: usize, reason: Reason) -> bool {
        self.findings.rule_out_above(bound, reason)
    }

    /// As [`Problem::offer`], for the walk that these corridors make up.
    pub(super) fn offer_corridors(&mut self, corridors: &[u32], budget: &mut Budget) -> Run<()> {
        budget.scope(|budget| {
            budget.hold(self.graph.size() * size_of::<Cell>())?;
            let path = self.skeleton.path(&self.graph, corridors, budget)?;
            self.offer(&path, budget)
        })
    }

    /// Takes a walk of any length, and makes the most of it.
    pub(super) fn offer(&mut self, path: &[Cell], budget: &mut Budget) -> Run<()> {
        self.keep(path, budget)?;
        match self.open().below(path.len() - 1) {
            Some(steps) if !self.is_settled() => self.fit(path, steps, budget),
            _ => Ok(()),
        }
    }

    /// Keeps a walk if it is the longest, and closes the lengths that it shows to be possible.
    pub(super) fn keep(&mut self, path: &[Cell], budget: &mut Budget) -> Run<()> {
        budget.spend(path.len() / 128)?;
        keep(self.findings, &self.graph, path, budget)?;
        if path.len() > self.best.len() {
            self.best.clear();
            self.best.extend_from_slice(path);
        }
        Ok(())
    }

    /// Tries to make a walk of `steps` steps out of another.
    pub(super) fn fit(&mut self, other: &[Cell], steps: usize, budget: &mut Budget) -> Run<()> {
        budget.scope(|budget| {
            let mut path = budget.list(self.graph.size())?;
            path.extend_from_slice(other);
            for undershoot in UNDERSHOOTS {
                let (graph, path) = (&self.graph, &mut path);
                construct::shorten(graph, path, steps.saturating_sub(undershoot), budget)?;
                construct::add_ears(graph, path, steps, &mut self.rng, budget)?;
                construct::grow(graph, path, steps, budget)?;
                self.keep(path, budget)?;
                if self.is_settled() || !self.open().contains(steps) {
                    return Ok(());
                }
            }
            self.misfit.clone_from(&path);
            self.misfit_goal = Some(steps);
            Ok(())
        })
    }
}

/// Records a walk if its length is open. If every length is wanted, its local changes count too.
pub(super) fn keep(
    findings: &mut Findings,
    graph: &Graph,
    path: &[Cell],
    budget: &mut Budget,
) -> Run<()> {
    let steps = path.len() - 1;
    let wants_every = matches!(findings.goal, Goal::Lengths(Wanted::Every));
    if findings.open.contains(steps) {
        budget.spend(steps / 8)?;
        findings.record(graph.walk(path), budget)?;
    }
    if !wants_every || findings.open.below(steps).is_none() {
        return Ok(());
    }
    budget.scope(|budget| {
        budget.spend(steps / 8)?;
        let mut witness = Witness::of(findings.maze, &graph.walk(path), budget)?;
        construct::separate_short_cuts(graph, path, budget, |cut| {
            let along = graph.along_corridor(path[cut.from], cut.side);
            let moves = along.map(|(_, side)| Move::ALL[usize::from(side)]);
            witness.add_short_cut(cut.from, moves).expect("the checker rejected a short cut");
        })?;
        let cut = witness.with_short_cuts(budget)?;
        let straightened = (witness.straightened(budget)?..steps).step_by(2);
        for (index, length) in cut.chain(straightened).enumerate() {
            budget.spend_on_scan(index)?;
            findings.add_possible(length);
        }
        findings.report();
        Ok(())
    })
}
