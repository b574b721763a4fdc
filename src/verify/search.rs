//! Tries every walk, but for those that distance or the chain of blocks shows to lead nowhere.

use super::blocks::ChainFinder;
use super::cells::Cells;
use super::error::{Checked, require};
use super::marks::Marks;
use super::meter::Meter;

/// Succeeds, leaving `cells` as they were, if no walk has one of `lengths`, which are in order.
pub(super) fn search(cells: &mut Cells, lengths: &[u32], meter: &mut Meter) -> Checked<()> {
    let mut finder = ChainFinder::new(cells, meter)?;
    let mut distances = Marks::new(cells.usable.len(), meter)?;
    // Each cell of the walk, with the neighbours that are still to be tried from it.
    let mut walk: Vec<(u32, [Option<u32>; 4])> = meter.list(cells.usable.len())?;
    let mut next = Some(cells.start);
    loop {
        meter.spend(1)?;
        let steps = walk.len() as u32;
        if next == Some(cells.door) {
            require(lengths.binary_search(&steps).is_err(), "the search finds a walk")?;
        } else if let Some(cell) = next {
            cells.usable[cell as usize] = false;
            let mut exits = cells.around(cell).map(|to| cells.usable[to as usize].then_some(to));
            if exits.iter().flatten().count() > 1 {
                let most = steps + finder.find(cells, cell, meter)?;
                let mut fitting = &lengths[..lengths.partition_point(|&length| length <= most)];
                if !fitting.is_empty() {
                    cells.measure(cell, &mut distances, meter)?;
                    let least = steps + distances.get(cells.door).unwrap_or(0);
                    fitting = &fitting[fitting.partition_point(|&length| length < least)..];
                }
                let leads_on = |&to: &u32| !fitting.is_empty() && finder.chain.get(to).is_some();
                exits = exits.map(|exit| exit.filter(leads_on));
            }
            walk.push((cell, exits));
        }
        let Some((cell, exits)) = walk.last_mut() else { return Ok(()) };
        next = exits.iter_mut().find_map(Option::take);
        if next.is_none() {
            cells.usable[*cell as usize] = true;
            walk.pop();
        }
    }
}
