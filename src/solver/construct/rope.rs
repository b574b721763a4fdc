//! A walk cut in two, laid out as one rope: from one loose end to the door, over a tie to the
//! start, and on to the other loose end.

use crate::solver::budget::{Budget, Run};
use crate::solver::graph::{Cell, Graph, NONE, Path};

/// Which loose end: 0 or 1.
pub(super) type End = usize;

/// How a slot's number changes from each end outwards.
const OUTWARDS: [u32; 2] = [u32::MAX, 1];

pub(super) struct Rope {
    ring: Vec<Cell>,
    mask: u32,
    /// For each cell, its slot in the ring, or [`NONE`].
    slot_of: Vec<u32>,
    /// The slots of the two loose ends.
    tips: [u32; 2],
}

impl Rope {
    /// An empty rope that can hold `most` cells.
    pub(super) fn new(graph: &Graph, most: usize, budget: &mut Budget) -> Run<Self> {
        // Half the rope may be copied past its tip.
        let ring = budget.table((most + most / 2 + 2).next_power_of_two(), 0)?;
        let mask = ring.len() as u32 - 1;
        Ok(Self { ring, mask, slot_of: budget.table(graph.size(), NONE)?, tips: [1, 0] })
    }

    /// Lays `path` out, cut before its cell number `cut`.
    pub(super) fn lay(&mut self, path: &[Cell], cut: usize) {
        for depth in 0..self.len() {
            let cell = self.cell(0, depth);
            self.slot_of[cell as usize] = NONE;
        }
        for (slot, &cell) in (0..).zip(path[cut..].iter().chain(&path[..cut])) {
            self.put(slot, cell);
        }
        self.tips = [0, path.len() as u32 - 1];
    }

    /// The walk that joining the two loose ends makes.
    pub(super) fn read(&self, graph: &Graph, path: &mut Path) {
        let depth =
            |end, cell| self.depth(end, cell).expect("the start and the door stay on the rope");
        let end = usize::from(depth(0, graph.start) < depth(0, graph.door));
        let start = depth(end, graph.start);
        path.clear();
        path.extend((start..self.len()).chain(0..start).map(|depth| self.cell(end, depth)));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        (self.tips[1].wrapping_sub(self.tips[0]).wrapping_add(1) & self.mask) as usize
    }

    /// The cell `depth` cells in from an end.
    #[inline]
    pub(super) fn cell(&self, end: End, depth: usize) -> Cell {
        self.ring[self.slot(end, depth) as usize]
    }

    /// How far in from an end `cell` lies, if it is on the rope.
    #[inline]
    pub(super) fn depth(&self, end: End, cell: Cell) -> Option<usize> {
        let slot = self.slot_of[cell as usize];
        let depth = self.tips[end].wrapping_sub(slot).wrapping_mul(OUTWARDS[end]) & self.mask;
        (slot != NONE).then_some(depth as usize)
    }

    #[inline]
    pub(super) fn push(&mut self, end: End, cell: Cell) {
        self.tips[end] = self.tips[end].wrapping_add(OUTWARDS[end]) & self.mask;
        self.put(self.tips[end], cell);
    }

    #[inline]
    pub(super) fn pop(&mut self, end: End) {
        let cell = self.cell(end, 0);
        self.slot_of[cell as usize] = NONE;
        self.tips[end] = self.slot(end, 1);
    }

    /// Joins the tip to the cell at `depth` and cuts the rope just short of that cell. Returns the
    /// end at which the new tip lies, and how many cells were moved: the fewer of the two parts.
    #[inline]
    pub(super) fn rotate(&mut self, end: End, depth: usize) -> (End, usize) {
        let beyond = self.len() - depth;
        if depth <= beyond {
            for near in 0..depth / 2 {
                let slots = [self.slot(end, near), self.slot(end, depth - 1 - near)];
                let cells = slots.map(|slot| self.ring[slot as usize]);
                self.put(slots[0], cells[1]);
                self.put(slots[1], cells[0]);
            }
            return (end, depth);
        }
        for far in (0..beyond).rev() {
            self.push(end, self.cell(1 - end, far));
        }
        self.tips[1 - end] = self.slot(1 - end, beyond);
        (1 - end, beyond)
    }

    #[inline]
    fn slot(&self, end: End, depth: usize) -> u32 {
        self.tips[end].wrapping_sub((depth as u32).wrapping_mul(OUTWARDS[end])) & self.mask
    }

    #[inline]
    fn put(&mut self, slot: u32, cell: Cell) {
        self.ring[slot as usize] = cell;
        self.slot_of[cell as usize] = slot;
    }
}
