//! The usable cells as junctions, and the corridors between them.

use smallvec::SmallVec;

use super::cells::Cells;
use super::error::{Checked, require};
use super::marks::Marks;
use super::meter::Meter;

pub(super) struct Network {
    /// Each junction's corridors.
    pub(super) junctions: Vec<SmallVec<[u32; 4]>>,
    /// Each corridor's two junctions, the earlier first, and its steps.
    pub(super) corridors: Vec<([u32; 2], u32)>,
    /// The junctions of `S` and `D`.
    pub(super) ends: [u32; 2],
}

impl Network {
    pub(super) fn of(cells: &Cells, meter: &mut Meter) -> Checked<Self> {
        let mut numbers = Marks::new(cells.usable.len(), meter)?;
        for (cell, &usable) in (0..).zip(&cells.usable) {
            meter.spend(1)?;
            let is_end = cell == cells.start || cell == cells.door;
            if is_end || usable && cells.neighbours(cell).count() != 2 {
                numbers.add(cell, numbers.marked().len() as u32);
            }
        }
        let count = numbers.marked().len();
        let mut network = Self {
            junctions: meter.filled(count, SmallVec::new())?,
            corridors: meter.list(2 * count)?,
            ends: [cells.start, cells.door].map(|end| numbers.get(end).expect("it is a junction")),
        };
        for (here, &cell) in (0..).zip(numbers.marked()) {
            for first in cells.neighbours(cell) {
                let (mut behind, mut at, mut steps) = (cell, first, 1);
                let there = loop {
                    meter.spend(1)?;
                    if let Some(junction) = numbers.get(at) {
                        break junction;
                    }
                    let ahead = cells.neighbours(at).find(|&next| next != behind);
                    (behind, at, steps) = (at, ahead.expect("it has two neighbours"), steps + 1);
                };
                if there < here {
                    let corridor = network.corridors.len() as u32;
                    network.junctions[here as usize].push(corridor);
                    network.junctions[there as usize].push(corridor);
                    network.corridors.push(([there, here], steps));
                }
            }
        }
        Ok(network)
    }

    /// Each corridor at a junction, with the junction that it leads to.
    pub(super) fn exits(&self, junction: u32) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.junctions[junction as usize].iter().map(move |&corridor| {
            let [first, second] = self.corridors[corridor as usize].0;
            (corridor, if first == junction { second } else { first })
        })
    }

    /// The index of a corridor that a certificate names.
    pub(super) fn corridor(&self, number: u32) -> Checked<usize> {
        require((number as usize) < self.corridors.len(), "there is no such corridor")?;
        Ok(number as usize)
    }
}
