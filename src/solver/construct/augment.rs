//! Takes in two unused cells of opposite colour, however far apart, by two alternating paths
//! between them. The loops that this splits off the walk are spliced back in.

use fastrand::Rng;

use super::splice::splice;
use crate::solver::alternating::Alternating;
use crate::solver::budget::{Budget, Run};
use crate::solver::cover::Cover;
use crate::solver::graph::{Cell, Graph, NONE, Path, Side};

/// How often the pairs that left a loop behind are dropped, and the rest tried again.
const RETRIES: usize = 4;
/// A search for a partner meets this many times the cells that there are for each unused one.
const REACH: usize = 16;
const LEAST_REACH: usize = 64;

/// An edge of an alternating path.
#[derive(Clone, Copy)]
struct Toggle {
    cell: Cell,
    side: Side,
    was_chosen: bool,
    /// Whether it is the first of its pair of cells.
    begins_pair: bool,
}

/// Lengthens `path` towards `steps` steps, searching for about `nodes` of work.
pub(in crate::solver) fn augment(
    graph: &Graph,
    path: &mut Path,
    steps: usize,
    nodes: u64,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    budget.scope(|budget| {
        let mut toggles = budget.list(graph.size())?;
        let pairs = (steps + 1).saturating_sub(path.len()) / 2;
        budget.scope(|budget| {
            let cover = Cover::of(graph, path, budget)?;
            find_pairs(cover, &mut toggles, pairs, nodes, rng, budget)
        })?;
        budget.hold(graph.size() * size_of::<Cell>())?;
        let mut best = Path::new();
        for _ in 0..=RETRIES {
            if toggles.is_empty() {
                break;
            }
            let tried = budget.scope(|budget| try_pairs(graph, path, &mut toggles, budget))?;
            if tried.len() > best.len() {
                best = tried;
            }
        }
        if best.len() >= path.len() {
            *path = best;
        }
        Ok(())
    })
}

/// Lists the paths of up to `pairs` pairs, each as the cover stands after those before it.
fn find_pairs(
    mut cover: Cover,
    toggles: &mut Vec<Toggle>,
    mut pairs: usize,
    nodes: u64,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Run<()> {
    let graph = cover.graph;
    let mut search = Alternating::new(graph, budget)?;
    let mut sources = cover.scarcer_lacking_cells(budget)?;
    let mut was_tried = budget.table(graph.size(), false)?;
    let deadline = budget.spent() + nodes;
    // With many unused cells, most have a partner near by, and the rest can wait.
    let reach = REACH * graph.size() / (1 + sources.len()) + LEAST_REACH;
    while pairs > 0 && !sources.is_empty() && budget.spent() < deadline {
        let (source, before) = (sources.swap_remove(rng.usize(..sources.len())), budget.spent());
        let mut choosy = rng.fork();
        let is_partner =
            |cell| cover.lack(cell) == 2 && !was_tried[cell as usize] && choosy.u8(..4) > 0;
        let found = search.find(&cover, source, reach, || rng.u8(..4), is_partner, budget)?;
        let Some(partner) = found else { continue };
        was_tried[partner as usize] = true;
        let first = toggles.len();
        let mut is_whole = take_path(&search, partner, &mut cover, toggles);
        // The second path, if there is one, runs beside the first, and is found about as soon.
        let reach = 4 * (budget.spent() - before) as usize + LEAST_REACH;
        let is_partner = |cell| cell == partner;
        is_whole &=
            search.find(&cover, source, reach, || rng.u8(..4), is_partner, budget)?.is_some()
                && take_path(&search, partner, &mut cover, toggles);
        if is_whole {
            toggles[first].begins_pair = true;
            pairs -= 1;
        } else {
            toggles.drain(first..).for_each(|Toggle { cell, side, .. }| cover.toggle(cell, side));
        }
    }
    Ok(())
}

/// Toggles and lists the path that was found to `end`, if the list has room for it.
fn take_path(
    search: &Alternating,
    end: Cell,
    cover: &mut Cover,
    toggles: &mut Vec<Toggle>,
) -> bool {
    search.edges_to(cover.graph, end).all(|(cell, side)| {
        let has_room = toggles.len() < toggles.capacity();
        if has_room {
            toggles.push(Toggle {
                cell,
                side,
                was_chosen: cover.has(cell, side),
                begins_pair: false,
            });
            cover.toggle(cell, side);
        }
        has_room
    })
}

/// The walk that taking in the pairs makes. Leaves the pairs that are worth another try: those that
/// touch no loop that could not be spliced, or none if there is no such loop.
fn try_pairs(
    graph: &Graph,
    path: &[Cell],
    toggles: &mut Vec<Toggle>,
    budget: &mut Budget,
) -> Run<Path> {
    let mut cover = Cover::of(graph, path, budget)?;
    let mut cells = path.len();
    for pair in toggles.chunk_by(|_, next| !next.begins_pair) {
        budget.spend(1 + pair.len() / 4)?;
        // A pair may have relied on one that has since been dropped.
        let applies = |toggle: &&Toggle| {
            let is_as_found = cover.has(toggle.cell, toggle.side) == toggle.was_chosen;
            is_as_found.then(|| cover.toggle(toggle.cell, toggle.side)).is_some()
        };
        match pair.iter().take_while(applies).count() {
            all if all == pair.len() => cells += 2,
            some => pair[..some].iter().for_each(|toggle| cover.toggle(toggle.cell, toggle.side)),
        }
    }
    splice(&mut cover, budget)?;
    let mut tried = Path::new();
    cover.trace(&mut tried, budget)?;
    let mut innocent = budget.list(toggles.len())?;
    if tried.len() < cells {
        let place = super::places(graph, &tried, budget)?;
        let is_on_loop = |toggle: &Toggle| place[toggle.cell as usize] == NONE;
        let pairs = toggles.chunk_by(|_, next| !next.begins_pair);
        innocent.extend(pairs.filter(|pair| !pair.iter().any(is_on_loop)).flatten());
    }
    toggles.clone_from(&innocent);
    Ok(tried)
}
