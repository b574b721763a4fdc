//! Cases of the full size, however large, whose answers follow from how they are built. They take
//! time in proportion to their cells, and no solver.

use super::dice::Dice;
use super::draft::Draft;
use super::size::Size;
use crate::maze::{Case, Move};

/// Few enough that every way through the corridors can be listed.
const LOOPS: usize = 8;

/// A kind of large case.
#[derive(Clone, Copy)]
pub(super) enum Large {
    /// YES: a winding walk through light rubble.
    Winding,
    /// NO: an open maze with too few cells of one checkerboard colour.
    ShortOfAColour,
    /// YES: the shortest way through corridors.
    Corridors,
    /// NO: two steps more than that.
    GapInCorridors,
}

impl Large {
    pub(super) const DECK: [Self; 4] =
        [Self::Winding, Self::ShortOfAColour, Self::Corridors, Self::GapInCorridors];

    pub(super) fn make(self, size: Size, dice: &mut Dice) -> Case {
        match self {
            Self::Winding => winding(size, dice),
            Self::ShortOfAColour => short_of_a_colour(size, dice),
            Self::Corridors => corridors(size, 0, dice),
            Self::GapInCorridors => corridors(size, 2, dice),
        }
    }
}

/// Lays a shortest walk, bends it by detours of two cells, then drops walls where it does not go.
fn winding(size: Size, dice: &mut Dice) -> Case {
    let mut draft = Draft::rubble(size, 0, dice);
    // Each cell of the walk has the one after it, and the door has itself.
    let mut next = vec![None; size.cells()];
    let mut bendable = Vec::new();
    let mut at = draft.start;
    while at != draft.door {
        let is_nearer = |&to: &_| draft.manhattan(to, draft.door) < draft.manhattan(at, draft.door);
        let to = dice.pick(draft.open_neighbours(at).filter(is_nearer)).expect("nothing is walled");
        next[at] = Some(to);
        bendable.push(at);
        at = to;
    }
    next[draft.door] = Some(draft.door);
    let mut steps = bendable.len();
    let wanted = size.cells() * dice.within(30..=60) / 100;
    while steps < wanted && !bendable.is_empty() {
        let from = bendable.swap_remove(dice.below(bendable.len()));
        let to = next[from].expect("it is on the walk");
        let beside = |cell, side| draft.step(cell, side).filter(|&cell| next[cell].is_none());
        let detours = Move::ALL.map(|side| beside(from, side).zip(beside(to, side)));
        if let Some((out, back)) = dice.pick(detours.into_iter().flatten()) {
            (next[from], next[out], next[back]) = (Some(out), Some(back), Some(to));
            bendable.extend([from, out, back]);
            steps += 2;
        }
    }
    draft.open = next.iter().map(|next| next.is_some() || !dice.percent(15)).collect();
    draft.case(steps)
}

/// A walk's two colours differ by at most one cell, and the largest plausible T leaves out at most
/// one open cell. So it is NO once the colours differ by three.
fn short_of_a_colour(size: Size, dice: &mut Dice) -> Case {
    let mut draft = Draft::rubble(size, 0, dice);
    let is_odd = |cell| draft.manhattan(0, cell) % 2 == 1;
    let mut odd: Vec<_> =
        (0..size.cells()).filter(|&cell| is_odd(cell) && !draft.is_end(cell)).collect();
    dice.shuffle(&mut odd);
    odd.truncate(3 + dice.below(size.cells() / 50 + 1));
    odd.into_iter().for_each(|cell| draft.wall_up(cell));
    let steps = draft.plausible_steps().next_back().expect("few cells are walls");
    draft.case(steps)
}

/// Corridors that meet only where the row and the column are even. A walk goes from one such
/// crossing to the next in two steps, and the crossings form a checkerboard of their own, so any
/// two walks differ by a multiple of four steps.
fn corridors(size: Size, extra_steps: usize, dice: &mut Dice) -> Case {
    let mut draft = Draft { size, open: vec![false; size.cells()], start: 0, door: 0 };
    let mut crossings: Vec<_> = (0..size.cells())
        .filter(|&cell| matches!(draft.position(cell), (row, column) if (row | column) % 2 == 0))
        .collect();
    dice.shuffle(&mut crossings);
    (draft.start, draft.door) = (crossings[0], crossings[1]);
    let ways_from = |draft: &Draft, cell| {
        let way = |side| draft.step(cell, side).and_then(|gap| Some((gap, draft.step(gap, side)?)));
        Move::ALL.map(way).into_iter().flatten()
    };
    let mut trail = vec![crossings[2]];
    while let Some(&at) = trail.last() {
        draft.open[at] = true;
        match dice.pick(ways_from(&draft, at).filter(|&(_, beyond)| !draft.open[beyond])) {
            Some((gap, beyond)) => {
                draft.open[gap] = true;
                trail.push(beyond);
            }
            None => _ = trail.pop(),
        }
    }
    for &at in crossings.iter().take(LOOPS) {
        if let Some((gap, _)) = dice.pick(ways_from(&draft, at).filter(|way| !draft.open[way.0])) {
            draft.open[gap] = true;
        }
    }
    draft.case(draft.distance().expect("the corridors join every crossing") + extra_steps)
}
