//! The residue argument as an engine: a step for each period that the corridors keep to.

use super::Problem;
use super::turns::{Engine, Step};
use crate::solver::Reason;
use crate::solver::bounds::residues::{Lattice, ResidueRoute};
use crate::solver::budget::{Budget, Run};
use crate::solver::construct::Switches;
use crate::solver::graph::Cell;

/// The lattices that are still to be tried, the cheapest last. `None` before they are looked for.
#[derive(Default)]
pub(super) struct ResiduesEngine(Option<Vec<Lattice>>);

impl Engine for ResiduesEngine {
    fn next_cost(&self, problem: &Problem) -> u64 {
        let next = self.0.as_ref().and_then(|lattices| lattices.last());
        next.map_or(0, |lattice| lattice.states(&problem.skeleton) as u64)
    }

    fn step(&mut self, problem: &mut Problem, budget: &mut Budget) -> Run<Step> {
        match self.0.as_mut().and_then(Vec::pop) {
            Some(lattice) => budget.scope(|budget| apply(&lattice, problem, budget))?,
            None => self.0 = Some(Lattice::all_in(&problem.graph, &problem.skeleton, budget)?),
        }
        Ok(if self.0.as_ref().is_some_and(Vec::is_empty) { Step::Retires } else { Step::Continues })
    }
}

fn apply(lattice: &Lattice, problem: &mut Problem, budget: &mut Budget) -> Run<()> {
    let (modulus, routes) =
        (lattice.modulus(), lattice.shortest_routes(&problem.skeleton, budget)?);
    let is_impossible =
        |length: usize| routes[length % modulus].as_ref().is_none_or(|route| length < route.steps);
    if problem.rule_out(is_impossible, Reason::Residue) {
        problem.findings.transcript.record(budget, || Ok(lattice.argument()));
    }
    if modulus > problem.switches.modulus {
        problem.switches = Switches { modulus, junctions: lattice.switches(&problem.skeleton) };
    }
    // Detours in a lattice keep a walk's remainder, so a length is best grown from a walk that has it.
    for ResidueRoute { steps, walk } in routes.iter().flatten() {
        let wanted = problem.open().iter().find(|length| length % modulus == steps % modulus);
        if let (Some(corridors), Some(wanted), false) = (walk, wanted, problem.is_settled()) {
            budget.scope(|budget| {
                budget.hold(problem.graph.size() * size_of::<Cell>())?;
                let path = problem.skeleton.path(&problem.graph, corridors, budget)?;
                problem.fit(&path, wanted, budget)
            })?;
        }
    }
    Ok(())
}
