//! Local search: cuts the walk, lets the two loose ends roam, and keeps the walk that they make
//! when they meet again, if it is no worse.
//!
//! An end takes an unused neighbour, gives up its own cell, or joins a used neighbour and frees
//! the cell before it (a Pósa rotation). The chances below were tuned on random rubble.

use fastrand::Rng;

use super::rope::{End, Rope};
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path};

/// The rope may be this much longer than the walk that is wanted.
const SPARE_CELLS: usize = 6;
/// Moves before a walk that is no longer is kept, and before the ends are given up as lost.
const FEWEST_MOVES: usize = 30;
const MOST_MOVES: usize = 10_000;

/// Lengthens `path` until it has `steps` steps or the budget halts it.
pub(in crate::solver) fn worm(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        budget.spend(graph.size() / 8)?;
        let (cells, white) = graph
            .cells()
            .fold((0, 0), |(cells, white), cell| (cells + 1, white + graph.colour(cell)));
        let most = steps + 1 + SPARE_CELLS;
        let rope = Rope::new(graph, most, budget)?;
        let scarce_colour = usize::from(2 * white < cells);
        let mut worm =
            Worm { graph, rope, most, scarce_colour, end: 0, apart: 1, came_from: NONE, rng };
        while path.len() <= steps {
            budget.spend(1 + path.len() / 12 + graph.size() / 128)?;
            worm.cut(path);
            for moves in 0..MOST_MOVES {
                budget.spend(1 + worm.wriggle() / 24)?;
                let cells = worm.rope.len();
                if worm.apart > 1 || cells > steps + 1 {
                    continue;
                }
                // Now and then a slightly shorter walk, to get out of a local optimum.
                let is_fair = cells == path.len() || cells + 2 == path.len() && worm.chance(0.01);
                if cells > path.len() || moves >= FEWEST_MOVES && is_fair {
                    budget.spend(cells / 24)?;
                    worm.rope.read(graph, path);
                    break;
                }
            }
        }
        Ok(())
    })
}

struct Worm<'a> {
    graph: &'a Graph,
    rope: Rope,
    most: usize,
    scarce_colour: usize,
    /// The end that moves.
    end: End,
    /// The straight distance between the two ends.
    apart: u32,
    /// The moving end's cell before its last rotation.
    came_from: Cell,
    rng: &'a mut Rng,
}

impl Worm<'_> {
    /// Cuts `path`, if it can beside an unused cell: mostly one of the colour that limits the walk.
    fn cut(&mut self, path: &[Cell]) {
        let colour = self.scarce_colour ^ usize::from(self.chance(0.2));
        // The rope still lies as the last roaming left it, which is near enough.
        let is_wanted = |cell| self.graph.colour(cell) == colour;
        let (size, first) = (self.graph.size() as Cell, self.rng.u32(..self.graph.size() as Cell));
        let is_used = |cell: &Cell| self.rope.depth(0, *cell).is_some();
        let beside_wanted =
            |cell| self.graph.neighbours(cell).find(is_used).filter(|_| is_wanted(cell));
        let mut unused = (first..size).chain(0..first).filter(|cell| !is_used(cell));
        let place = unused
            .find_map(beside_wanted)
            .and_then(|beside| path.iter().position(|&cell| cell == beside));
        self.rope.lay(path, place.unwrap_or_else(|| self.rng.usize(..path.len())).max(1));
        (self.end, self.apart, self.came_from) = (0, 1, NONE);
    }

    /// Tries one move, and says how many cells it shifted on the rope.
    #[inline]
    fn wriggle(&mut self) -> usize {
        if self.chance(0.125) {
            (self.end, self.came_from) = (1 - self.end, NONE);
        }
        let (graph, end) = (self.graph, self.end);
        let (tip, other_tip) = (self.rope.cell(end, 0), self.rope.cell(1 - end, 0));
        let next = self.choose_neighbour(tip);
        match self.rope.depth(end, next) {
            None if self.rope.len() < self.most => self.rope.push(end, next),
            Some(1) if !graph.is_end(tip) && self.chance(0.2) => self.rope.pop(end),
            None | Some(1) => return 0,
            Some(depth) => {
                let freed = self.rope.cell(end, depth - 1);
                let apart = graph.straight_distance(freed, other_tip);
                // The tie is never cut. The ends seldom turn back, and are drawn to each other.
                if graph.is_end(next) && graph.is_end(freed)
                    || freed == self.came_from && self.chance(0.8)
                    || apart > self.apart && self.chance(0.5)
                {
                    return 0;
                }
                let shifted;
                (self.end, shifted) = self.rope.rotate(end, depth);
                (self.apart, self.came_from) = (apart, tip);
                return shifted;
            }
        }
        self.apart = graph.straight_distance(next, other_tip);
        0
    }

    /// A random neighbour, most often an unused one.
    #[inline]
    fn choose_neighbour(&mut self, tip: Cell) -> Cell {
        let side = loop {
            let side = self.rng.u8(..) & 3;
            if self.graph.has_link(tip, side) {
                break side;
            }
        };
        let next = self.graph.beside(tip, side);
        let is_eager = self.chance(0.7);
        let is_unused = |&cell: &Cell| self.rope.depth(0, cell).is_none();
        match is_eager && !is_unused(&next) {
            true => self.graph.neighbours(tip).find(is_unused).unwrap_or(next),
            false => next,
        }
    }

    #[inline]
    fn chance(&mut self, probability: f32) -> bool {
        self.rng.u16(..) < (probability * 65536.0) as u16
    }
}
