//! The maze with each corridor contracted into one weighted edge between two junctions.
//!
//! A walk that enters a corridor can only go on to its far end, so nothing is lost.

use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph, NONE, Path, Side, count_sides, each_side};

pub(in crate::solver) struct Corridor {
    /// Two different junctions.
    pub(in crate::solver) ends: [u32; 2],
    pub(in crate::solver) steps: u32,
    /// The side on which it leaves each end.
    pub(in crate::solver) sides: [Side; 2],
}

impl Corridor {
    /// The side on which it leaves one of its ends.
    pub(in crate::solver) fn side_at(&self, end: u32) -> Side {
        self.sides[usize::from(end == self.ends[1])]
    }

    /// The end that is not `junction`.
    #[inline]
    pub(in crate::solver) fn beyond(&self, junction: u32) -> u32 {
        self.ends[0] ^ self.ends[1] ^ junction
    }
}

pub(in crate::solver) struct Junction {
    pub(in crate::solver) cell: Cell,
    corridors: [u32; 4],
    degree: u8,
}

impl Junction {
    pub(super) fn at(cell: Cell) -> Self {
        Self { cell, corridors: [0; 4], degree: 0 }
    }

    pub(in crate::solver) fn corridors(&self) -> &[u32] {
        &self.corridors[..usize::from(self.degree)]
    }

    /// The sum over its corridors of a table with an entry for each corridor.
    pub(in crate::solver) fn sum_of(&self, table: &[f32]) -> f32 {
        self.corridors().iter().map(|&corridor| table[corridor as usize]).sum()
    }
}

pub(in crate::solver) struct Skeleton {
    /// The start, the door, and the cells with three or four links.
    pub(in crate::solver) junctions: Vec<Junction>,
    pub(in crate::solver) corridors: Vec<Corridor>,
    /// The start's junction and the door's.
    pub(in crate::solver) terminals: [u32; 2],
}

impl Skeleton {
    /// `graph` must be cut down to its chain of blocks, so that no corridor is a dead end or a loop.
    pub(in crate::solver) fn of(graph: &Graph, budget: &mut Budget) -> Run<Self> {
        let is_junction = |&cell: &Cell| count_sides(graph.links(cell)) > 2 || graph.is_end(cell);
        budget.spend(graph.size() / 8)?;
        let count = graph.cells().filter(is_junction).count();
        let (junctions, corridors) = (budget.list(count)?, budget.list(2 * count)?);
        let mut skeleton = Self { junctions, corridors, terminals: [NONE; 2] };
        budget.scope(|budget| {
            let mut junction_at = budget.table(graph.size(), NONE)?;
            for cell in graph.cells().filter(is_junction) {
                budget.spend(2)?;
                let here = skeleton.junctions.len() as u32;
                junction_at[cell as usize] = here;
                skeleton.junctions.push(Junction::at(cell));
                for side in each_side(graph.links(cell)) {
                    let (mut steps, mut far, mut sides) = (0, cell, [side; 2]);
                    for (from, side) in graph.along_corridor(cell, side) {
                        steps += 1;
                        budget.spend_on_scan(steps as usize)?;
                        (far, sides[1]) = (graph.beside(from, side), side ^ 1);
                    }
                    // Each corridor is taken once, from its later end.
                    let there = junction_at[far as usize];
                    if there != NONE {
                        skeleton.add(Corridor { ends: [here, there], steps, sides });
                    }
                }
            }
            skeleton.terminals = [graph.start, graph.door].map(|cell| junction_at[cell as usize]);
            Ok(skeleton)
        })
    }

    /// Adds a corridor between two of the junctions, and gives its number.
    pub(super) fn add(&mut self, corridor: Corridor) -> u32 {
        let index = self.corridors.len() as u32;
        for end in corridor.ends {
            let junction = &mut self.junctions[end as usize];
            junction.corridors[usize::from(junction.degree)] = index;
            junction.degree += 1;
        }
        self.corridors.push(corridor);
        index
    }

    /// The steps of these corridors together.
    pub(in crate::solver) fn steps(&self, corridors: &[u32]) -> usize {
        corridors.iter().map(|&index| self.corridors[index as usize].steps as usize).sum()
    }

    /// The corridors that a walk takes.
    pub(in crate::solver) fn corridors_of(
        &self,
        graph: &Graph,
        mut path: &[Cell],
        budget: &mut Budget,
    ) -> Run<Vec<u32>> {
        let (mut corridors, mut junction) = (budget.list(self.junctions.len())?, self.terminals[0]);
        while let &[cell, next, ..] = path {
            budget.spend(corridors.len() % 2)?;
            let side = graph.side_towards(cell, next);
            let leaves_so =
                |&&index: &&u32| self.corridors[index as usize].side_at(junction) == side;
            let index = self.junctions[junction as usize].corridors().iter().find(leaves_so);
            let index = *index.expect("a corridor leaves on each side");
            corridors.push(index);
            let corridor = &self.corridors[index as usize];
            (junction, path) = (corridor.beyond(junction), &path[corridor.steps as usize..]);
        }
        Ok(corridors)
    }

    /// The walk that these corridors make up.
    pub(in crate::solver) fn path(
        &self,
        graph: &Graph,
        corridors: &[u32],
        budget: &mut Budget,
    ) -> Run<Path> {
        budget.scope(|budget| {
            let mut cover = Cover::of(graph, &[], budget)?;
            for corridor in corridors.iter().map(|&index| &self.corridors[index as usize]) {
                budget.spend(1 + corridor.steps as usize / 4)?;
                let first = self.junctions[corridor.ends[0] as usize].cell;
                graph
                    .along_corridor(first, corridor.sides[0])
                    .for_each(|(cell, side)| cover.toggle(cell, side));
            }
            let mut path = Path::new();
            cover.trace(&mut path, budget)?;
            Ok(path)
        })
    }
}
