//! Bounds a walk's length by multiples of rows that every walk obeys, under a tree of branches.
//!
//! No sum overflows: each has fewer than 2³² terms, of a 64-bit multiplier times less than 2²⁸.

use super::certificate::{Cut, TreeNode};
use super::corridors::Network;
use super::error::{Checked, require};
use super::marks::Marks;
use super::meter::Meter;

/// The coefficients of the corridors that a walk uses sum to at most `limit`.
pub(super) struct Inequality {
    pub(super) terms: Vec<(u32, i8)>,
    pub(super) limit: i128,
}

/// A length that no walk passes. It is negative only if there is no walk.
pub(super) fn bound(
    network: &Network,
    scale: u32,
    cuts: &[Cut],
    tree: &[TreeNode],
    meter: &mut Meter,
) -> Checked<i128> {
    require(scale > 0, "the scale is 0")?;
    let count = network.corridors.len();
    let mut weighing = Weighing {
        network,
        scale: scale.into(),
        rows: inequalities(network, cuts, meter)?,
        profits: meter.filled(count, 0)?,
        choices: meter.filled(count, None)?,
        trail: meter.list(count)?,
    };
    let (mut greatest, mut nodes) = (i128::MIN, tree.iter());
    loop {
        meter.spend(1)?;
        match nodes.next() {
            None => require(false, "the tree leaves a branch open")?,
            Some(&TreeNode::Branch { corridor, used }) => {
                weighing.choose(network.corridor(corridor)?, used)?;
            }
            Some(TreeNode::Leaf { degrees, cuts }) => {
                greatest = greatest.max(weighing.total(degrees, cuts, meter)?);
                if !weighing.turn_to_next_branch() {
                    require(nodes.next().is_none(), "the tree goes on after its last leaf")?;
                    return Ok(greatest.div_euclid(scale.into()));
                }
            }
        }
    }
}

struct Weighing<'a> {
    network: &'a Network,
    scale: i128,
    rows: Vec<Inequality>,
    /// What using each corridor adds to the last total.
    profits: Vec<i128>,
    /// Whether each corridor is used, if the nodes above say.
    choices: Vec<Option<bool>>,
    /// The chosen corridors in order, and whether the opposite choice has a subtree to come.
    trail: Vec<(usize, bool)>,
}

impl Weighing<'_> {
    fn choose(&mut self, corridor: usize, used: bool) -> Checked<()> {
        require(self.choices[corridor].is_none(), "a corridor is chosen twice")?;
        self.choices[corridor] = Some(used);
        self.trail.push((corridor, true));
        Ok(())
    }

    fn turn_to_next_branch(&mut self) -> bool {
        while let Some((corridor, has_other_side)) = self.trail.pop() {
            let used = self.choices[corridor].take();
            if has_other_side {
                self.choices[corridor] = used.map(|used| !used);
                self.trail.push((corridor, false));
                return true;
            }
        }
        false
    }

    /// The most that a walk's scaled length, plus each row's slack times its multiplier, can be.
    fn total(&mut self, degrees: &[u64], cuts: &[(u32, u64)], meter: &mut Meter) -> Checked<i128> {
        let Network { junctions, corridors, ends } = self.network;
        require(degrees.len() == junctions.len(), "there is not one multiplier for each junction")?;
        let degree = |junction: u32| i128::from(degrees[junction as usize]);
        let mut total = 2 * degrees.iter().map(|&each| i128::from(each)).sum::<i128>();
        total -= degree(ends[0]) + degree(ends[1]);
        for (profit, &([first, second], steps)) in self.profits.iter_mut().zip(corridors) {
            meter.spend(1)?;
            *profit = self.scale * i128::from(steps) - degree(first) - degree(second);
        }
        for &(cut, multiplier) in cuts {
            require((cut as usize) < self.rows.len(), "there is no such cut")?;
            let (row, multiplier) = (&self.rows[cut as usize], i128::from(multiplier));
            meter.spend(1 + row.terms.len())?;
            total += multiplier * row.limit;
            for &(corridor, coefficient) in &row.terms {
                self.profits[corridor as usize] -= multiplier * i128::from(coefficient);
            }
        }
        let is_taken = |(profit, choice): &(&i128, &Option<bool>)| choice.unwrap_or(**profit > 0);
        let taken = self.profits.iter().zip(&self.choices).filter(is_taken);
        Ok(total + taken.map(|(profit, _)| profit).sum::<i128>())
    }
}

/// Each cut's row. It is built on the region's real border, whatever the cut lists.
pub(super) fn inequalities(
    network: &Network,
    cuts: &[Cut],
    meter: &mut Meter,
) -> Checked<Vec<Inequality>> {
    const USED: u32 = 1;
    const UNUSED: u32 = 0;
    let mut rows = meter.list(cuts.len())?;
    let mut fence = Marks::new(network.corridors.len(), meter)?;
    let mut region = Marks::new(network.junctions.len(), meter)?;
    for cut in cuts {
        let (junction, used, unused) = match cut {
            Cut::Subtour { junction, border } => (*junction, &[][..], border),
            Cut::Odd { junction, used, unused } => (*junction, &used[..], unused),
        };
        require((junction as usize) < network.junctions.len(), "there is no such junction")?;
        fence.clear();
        for (corridors, mark) in [(used, USED), (unused, UNUSED)] {
            for &corridor in corridors {
                meter.spend(1)?;
                fence.add(network.corridor(corridor)? as u32, mark);
            }
        }
        region.clear();
        region.add(junction, 0);
        let mut done = 0;
        while let Some(&member) = region.marked().get(done) {
            meter.spend(2)?;
            let open = network.exits(member).filter(|exit| fence.get(exit.0).is_none());
            open.for_each(|(_, next)| region.add(next, 0));
            done += 1;
        }
        let inside =
            |junctions: [u32; 2]| junctions.iter().filter_map(|&at| region.get(at)).count();
        let crosses = |corridor: &&u32| inside(network.corridors[**corridor as usize].0) == 1;
        let sign = |corridor| if fence.get(corridor) == Some(USED) { 1 } else { -1 };
        let mut terms = meter.list(fence.marked().len() + 4)?;
        terms.extend(fence.marked().iter().filter(crosses).map(|&each| (each, sign(each))));
        let limit = if let Cut::Subtour { .. } = cut {
            require(inside(network.ends) == 0, "a subtour cut's region holds S or D")?;
            terms.extend(network.exits(junction).map(|(corridor, _)| (corridor, 1)));
            0
        } else {
            let crossings = terms.iter().filter(|term| term.1 == 1).count();
            let is_odd = (crossings + inside(network.ends)) % 2 == 1;
            require(is_odd, "an odd cut forbids a number of crossings that a walk can have")?;
            crossings as i128 - 1
        };
        rows.push(Inequality { terms, limit });
    }
    Ok(rows)
}
