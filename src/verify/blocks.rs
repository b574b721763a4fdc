//! The chain of biconnected blocks from a cell to the door, and the steps that its colours allow.

use super::cells::Cells;
use super::error::Checked;
use super::marks::Marks;
use super::meter::Meter;

/// A block of the chain, which a walk crosses once, from `entry` to `exit`.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) entry: u32,
    pub(crate) exit: u32,
    /// Its cells other than the entry: those of the entry's colour, and the others.
    pub(crate) colours: [u32; 2],
}

impl Block {
    /// Steps go to the other colour and to the entry's in turn, and the last is to the exit.
    pub(crate) fn most_steps(self) -> u32 {
        let ([like, unlike], odd) = (self.colours, (self.entry ^ self.exit) % 2);
        (2 * like + odd).min(2 * unlike - odd)
    }
}

/// Hopcroft and Tarjan's search, with its tables kept from one call to the next.
pub(super) struct ChainFinder {
    /// The last chain found, from the door back.
    pub(super) blocks: Vec<Block>,
    /// Its cells, but for the root.
    pub(super) chain: Marks,
    /// Each cell's rank in the order of the search.
    ranks: Marks,
    path: Vec<Descent>,
    /// Cells that the search has met and not yet put in a block.
    pending: Vec<u32>,
}

struct Descent {
    cell: u32,
    rank: u32,
    /// The least rank that any cell from this one down has as a neighbour.
    low: u32,
    sides_tried: u8,
}

impl ChainFinder {
    pub(super) fn new(cells: &Cells, meter: &mut Meter) -> Checked<Self> {
        let (all, usable) = (cells.usable.len(), cells.usable.iter().filter(|&&is| is).count());
        let (chain, ranks) = (Marks::new(all, meter)?, Marks::new(all, meter)?);
        let (blocks, path, pending) =
            (meter.list(usable)?, meter.list(usable)?, meter.list(usable)?);
        Ok(Self { blocks, chain, ranks, path, pending })
    }

    /// The most steps of a walk from `root` to the door; 0 if there is none.
    pub(super) fn find(&mut self, cells: &Cells, root: u32, meter: &mut Meter) -> Checked<u32> {
        self.blocks.clear();
        self.chain.clear();
        self.ranks.clear();
        self.pending.clear();
        self.enter(root);
        loop {
            meter.spend(1)?;
            let here = self.path.last_mut().expect("the search ends when the path is empty");
            if let Some(&next) = cells.around(here.cell).get(usize::from(here.sides_tried)) {
                here.sides_tried += 1;
                match self.ranks.get(next) {
                    Some(rank) => here.low = here.low.min(rank),
                    None if cells.usable[next as usize] => self.enter(next),
                    None => {}
                }
                continue;
            }
            let child = self.path.pop().expect("it was just looked at");
            let Some(parent) = self.path.last_mut() else {
                return Ok(self.blocks.iter().map(|block| block.most_steps()).sum());
            };
            parent.low = parent.low.min(child.low);
            if child.low < parent.rank {
                continue;
            }
            // The parent cuts off the child and all below it. That block is on the chain if the
            // door is down there, and such blocks come up from the door to the root.
            let (entry, mut colours) = (parent.cell, [0, 0]);
            let leads_to_door = self.ranks.get(cells.door) >= Some(child.rank);
            while let Some(cell) =
                self.pending.pop_if(|cell| self.ranks.get(*cell) >= Some(child.rank))
            {
                meter.spend(1)?;
                if leads_to_door {
                    self.chain.add(cell, 0);
                    colours[(cell ^ entry) as usize % 2] += 1;
                }
            }
            if leads_to_door {
                let exit = self.blocks.last().map_or(cells.door, |later| later.entry);
                self.blocks.push(Block { entry, exit, colours });
            }
        }
    }

    fn enter(&mut self, cell: u32) {
        let rank = self.ranks.marked().len() as u32;
        self.ranks.add(cell, rank);
        self.pending.push(cell);
        self.path.push(Descent { cell, rank, low: rank, sides_tried: 0 });
    }
}
