//! Local search: cuts the walk, lets the two loose ends roam, and keeps the walk that they make
//! when they meet again, if it is no worse.
//!
//! An end takes an unused neighbour, gives up its own cell, or joins a used neighbour and frees
//! the cell before it (a Pósa rotation). The chances below were tuned on rubble, rooms and aisles.

use fastrand::Rng;

use super::rope::{End, Rope};
use super::window::Window;
use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path, count_sides};

/// The rope may be this much longer than the walk that is wanted.
const SPARE_CELLS: usize = 12;
/// Moves before a walk that is no longer is kept, and before the ends are given up as lost.
const FEWEST_MOVES: usize = 30;
const MOST_MOVES: usize = 10_000;

/// From this many cells on, a corridor may be given up whole. A shorter one is mostly a corner.
const LONG_CORRIDOR: usize = 3;

/// Lengthens `path` towards `steps` steps, for about `nodes` of work.
pub(in crate::solver) fn worm(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    nodes: u64,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let deadline = budget.spent() + nodes;
        let mut window = Window::new(graph, budget)?;
        let mut rope = Rope::new(graph, steps + 1 + SPARE_CELLS, budget)?;
        let (mut abridged, mut whole) = (budget.list(graph.size())?, budget.list(graph.size())?);
        while path.len() <= steps && budget.spent() < deadline {
            window.abridge(graph, path, &mut abridged, rng, budget)?;
            let wanted = abridged.len() + steps + 1 - path.len();
            let until =
                deadline.min(budget.spent() + (20 * window.cells.len() + path.len() / 4) as u64);
            let mut worm = Worm::new(graph, &window, &mut rope, wanted, rng);
            while abridged.len() < wanted && budget.spent() <= until {
                worm.roam(&mut abridged, budget)?;
            }
            budget.spend(path.len() / 32)?;
            window.restore(path, &abridged, &mut whole);
            std::mem::swap(path, &mut whole);
        }
        Ok(())
    })
}

/// No edge to a cell outside the window is ever made or cut.
struct Worm<'a> {
    graph: &'a Graph,
    window: &'a Window,
    rope: &'a mut Rope,
    /// The cells that the abridged walk should have.
    wanted: usize,
    scarce_colour: usize,
    /// The end that moves.
    end: End,
    /// The straight distance between the two ends.
    apart: u32,
    /// The moving end's cell before its last rotation.
    came_from: Cell,
    rng: &'a mut Rng,
    /// The chance that a rotation which parts the ends further is refused.
    pull: f32,
}

impl<'a> Worm<'a> {
    fn new(
        graph: &'a Graph,
        window: &'a Window,
        rope: &'a mut Rope,
        wanted: usize,
        rng: &'a mut Rng,
    ) -> Self {
        let white: usize = window.cells.iter().map(|&cell| graph.colour(cell)).sum();
        let scarce_colour = usize::from(2 * white < window.cells.len());
        let pull = 0.2 + 0.3 * rng.f32();
        Self {
            graph,
            window,
            rope,
            wanted,
            scarce_colour,
            end: 0,
            apart: 1,
            came_from: NONE,
            rng,
            pull,
        }
    }

    /// Cuts `path` once, and replaces it if the ends meet again in a walk that is fair.
    fn roam(&mut self, path: &mut Path, budget: &mut Budget) -> Run<()> {
        budget.spend(1 + path.len() / 10)?;
        if !self.cut(path) {
            return Ok(());
        }
        for moves in 0..MOST_MOVES {
            budget.spend(1 + self.wriggle() / 24)?;
            let cells = self.rope.len();
            if self.apart > 1 || cells > self.wanted {
                continue;
            }
            // Now and then a slightly shorter walk, to get out of a local optimum.
            let is_fair = cells == path.len() || cells + 2 == path.len() && self.chance(0.01);
            if cells > path.len() || moves >= FEWEST_MOVES && is_fair {
                self.rope.read(self.graph, path);
                return budget.spend(cells / 24);
            }
        }
        Ok(())
    }

    /// Cuts `path`, if it can beside an unused cell: mostly one of the colour that limits the walk.
    fn cut(&mut self, path: &[Cell]) -> bool {
        let colour = self.scarce_colour ^ usize::from(self.chance(0.2));
        // The rope still lies as the last roaming left it, which is near enough.
        let is_used = |cell: &Cell| self.rope.depth(0, *cell).is_some();
        let (before, after) = self.window.cells.split_at(self.rng.usize(..self.window.cells.len()));
        let unused = after.iter().chain(before).copied().filter(|cell| !is_used(cell));
        let mut wanted = unused.filter(|&cell| self.graph.colour(cell) == colour);
        let beside = wanted.find_map(|cell| self.graph.neighbours(cell).find(is_used));
        let place = beside.and_then(|beside| path.iter().position(|&cell| cell == beside));
        let place = place.unwrap_or_else(|| self.rng.usize(..path.len())).max(1);
        self.rope.lay(path, place);
        (self.end, self.apart, self.came_from) = (0, 1, NONE);
        self.window.contains(path[place - 1]) && self.window.contains(path[place])
    }

    /// Tries one move, and says how many cells it shifted on the rope.
    #[inline]
    fn wriggle(&mut self) -> usize {
        if self.chance(0.125) {
            (self.end, self.came_from) = (1 - self.end, NONE);
        }
        let tip = self.rope.cell(self.end, 0);
        let next = self.choose_neighbour(tip);
        if !self.window.contains(next) {
            return 0;
        }
        let shifted = match self.rope.depth(self.end, next) {
            None => self.advance(next),
            Some(1) => self.retreat(),
            Some(depth) => return self.rotate(tip, next, depth),
        };
        self.apart = self.graph.straight_distance(self.rope.cell(0, 0), self.rope.cell(1, 0));
        shifted
    }

    /// Takes `next`, and the rest of its corridor.
    #[inline]
    fn advance(&mut self, next: Cell) -> usize {
        let (before, mut next) = (self.rope.len(), Some(next));
        while let Some(cell) = next.filter(|_| self.rope.len() < self.wanted + SPARE_CELLS) {
            self.rope.push(self.end, cell);
            let onward = || self.graph.neighbours(cell).find(|&onward| self.is_free(onward));
            next = self.is_corridor(cell).then(onward).flatten();
        }
        4 * (self.rope.len() - before)
    }

    /// By chance gives up the tip, or with it the long corridor behind it, which would never go
    /// cell by cell.
    #[inline]
    fn retreat(&mut self) -> usize {
        if !self.chance(0.2) {
            return 0;
        }
        let cell = |depth| self.rope.cell(self.end, depth);
        let can_go = |&depth: &usize| {
            (depth == 0 || self.is_corridor(cell(depth)))
                && !self.graph.is_end(cell(depth))
                && self.window.contains(cell(depth + 1))
        };
        let cells = (0..).take_while(can_go).count();
        let is_long = cells >= LONG_CORRIDOR && self.rng.usize(..cells) < LONG_CORRIDOR;
        (0..if is_long { cells } else { cells.min(1) }).for_each(|_| self.rope.pop(self.end));
        4 * cells
    }

    /// Joins `tip` to `next`, which lies at `depth` on the rope.
    #[inline]
    fn rotate(&mut self, tip: Cell, next: Cell, depth: usize) -> usize {
        let freed = self.rope.cell(self.end, depth - 1);
        let apart = self.graph.straight_distance(freed, self.rope.cell(1 - self.end, 0));
        // The tie is never cut. The ends seldom turn back, and are drawn to each other.
        if self.graph.is_end(next) && self.graph.is_end(freed)
            || !self.window.contains(freed)
            || freed == self.came_from && self.chance(0.8)
            || apart > self.apart && self.chance(self.pull)
        {
            return 0;
        }
        let shifted;
        (self.end, shifted) = self.rope.rotate(self.end, depth);
        (self.apart, self.came_from) = (apart, tip);
        shifted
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
        if self.chance(0.7) && !self.is_free(next) {
            return self.graph.neighbours(tip).find(|&cell| self.is_free(cell)).unwrap_or(next);
        }
        next
    }

    #[inline]
    fn is_free(&self, cell: Cell) -> bool {
        self.rope.depth(0, cell).is_none() && self.window.contains(cell)
    }

    #[inline]
    fn is_corridor(&self, cell: Cell) -> bool {
        count_sides(self.graph.links(cell)) == 2
    }

    #[inline]
    fn chance(&mut self, probability: f32) -> bool {
        self.rng.u16(..) < (probability * 65536.0) as u16
    }
}
