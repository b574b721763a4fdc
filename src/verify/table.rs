//! Dynamic programming along an order of joins: for each part of the maze, a table of the ways in
//! which a walk's fragments can meet its boundary, with the lengths that they can have.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::corridors::Network;
use super::error::{CertificateError, Checked, require};
use super::fragments::{END, FULL, Fragments, MOST_PORTS, UNTOUCHED};
use super::meter::Meter;
use super::scores::Scores;

/// Each port's mate, as in [`Fragments`]; zeros past the last port.
type PortMates = [u8; MOST_PORTS];

#[derive(Default)]
struct PartTable {
    /// The junctions on the boundary in order, each with the number of its edges outside the part.
    ports: Vec<(u32, usize)>,
    /// The steps of all its corridors.
    steps: usize,
    states: Vec<(PortMates, Scores)>,
    bytes: usize,
}

/// The scores of whole walks, where a step scores `sign`. `None` if there is no walk.
pub(super) fn fill(
    network: &Network,
    sign: i64,
    slack: usize,
    joins: &[[u32; 2]],
    meter: &mut Meter,
) -> Checked<Option<Scores>> {
    let leaves = network.corridors.len() + 2;
    require(joins.len() == leaves - 1, "the joins do not make one part of all the corridors")?;
    let mut is_taken = meter.filled(leaves + joins.len(), false)?;
    let mut joined: Vec<PartTable> = meter.list(joins.len())?;
    for halves in joins {
        let mut take = |part: usize| {
            require(part < leaves + joined.len(), "a join names a part that is not yet made")?;
            require(!std::mem::replace(&mut is_taken[part], true), "a part is joined twice")?;
            Ok::<_, CertificateError>(match part.checked_sub(leaves) {
                Some(index) => std::mem::take(&mut joined[index]),
                None => leaf(network, part, sign),
            })
        };
        let mut halves = [take(halves[0] as usize)?, take(halves[1] as usize)?];
        halves.sort_by_key(|half| half.states.len());
        joined.push(join(network, &halves, slack, meter)?);
        meter.spare_bytes += halves[0].bytes + halves[1].bytes;
    }
    // The whole has no boundary, and so at most one state.
    Ok(joined.pop().and_then(|mut whole| whole.states.pop()).map(|(_, scores)| scores))
}

/// The edges at a junction: its corridors, and at `S` or `D` the end of the walk.
fn edges(network: &Network, junction: u32) -> usize {
    network.junctions[junction as usize].len() + usize::from(network.ends.contains(&junction))
}

/// A corridor, which is used or not; or one end of the walk, which is.
fn leaf(network: &Network, part: usize, sign: i64) -> PartTable {
    let port = |junction| (junction, edges(network, junction) - 1);
    let state = |mates: [u8; 2], steps: u32| {
        let mates = std::array::from_fn(|port| mates.get(port).copied().unwrap_or(0));
        (mates, Scores::just(sign * i64::from(steps), 1))
    };
    let (ports, steps, states) = match network.corridors.get(part) {
        Some(&(ends, steps)) => {
            (ends.map(port).into(), steps, vec![state([0, 1], 0), state([1, 0], steps)])
        }
        None => {
            (vec![port(network.ends[part - network.corridors.len()])], 0, vec![state([END, 0], 0)])
        }
    };
    PartTable { ports, steps: steps as usize, states, bytes: 0 }
}

fn join(
    network: &Network,
    halves: &[PartTable; 2],
    slack: usize,
    meter: &mut Meter,
) -> Checked<PartTable> {
    meter.spend(32)?;
    // The seam lists the ports of both halves. Those with no edge left outside are closed.
    let mut seam = [&halves[0].ports[..], &halves[1].ports[..]].concat();
    seam.sort_unstable();
    seam.dedup_by(|second, first| {
        let is_shared = first.0 == second.0;
        if is_shared {
            first.1 = first.1 + second.1 - edges(network, first.0);
        }
        is_shared
    });
    let open: Vec<_> = (0..seam.len()).filter(|&place| seam[place].1 > 0).collect();
    require(open.len() <= MOST_PORTS, "a part has more than 16 junctions on its boundary")?;
    let (mut port_at, mut closed) = (UNTOUCHED, u32::MAX);
    for (port, &place) in (0..).zip(&open) {
        (port_at[place], closed) = (port, closed ^ 1 << place);
    }
    let places = halves.each_ref().map(|half| {
        let mut places = UNTOUCHED;
        for (place, port) in places.iter_mut().zip(&half.ports) {
            *place = seam.partition_point(|other| other.0 < port.0) as u8;
        }
        places
    });
    let spread = |half: usize, state: &PortMates| {
        Fragments::spread(&state[..halves[half].ports.len()], &places[half])
    };

    let steps = halves[0].steps + halves[1].steps;
    let words = slack.min(steps) / 64 + 1;
    let state_bytes = size_of::<(PortMates, Scores)>() + if words > 1 { 8 * words + 16 } else { 0 };
    let spare_bytes = meter.spare_bytes;
    // A closed junction has no edge or two, so it is loose in both halves or in neither.
    let mut by_closed = FxHashMap::<u32, Vec<_>>::default();
    for (state, scores) in &halves[0].states {
        meter.spend(4)?;
        meter.hold(6 * size_of::<(Fragments, &Scores)>())?;
        let first = spread(0, state);
        by_closed.entry(first.loose & closed).or_default().push((first, scores));
    }
    let mut states = FxHashMap::<u128, Scores>::default();
    for (state, second_scores) in &halves[1].states {
        let second = spread(1, state);
        let partners = by_closed.get(&(second.loose & closed)).map_or(&[][..], Vec::as_slice);
        meter.spend(2 + partners.len() / 4)?;
        for (first, first_scores) in partners {
            let Some(mates) = second.with(first) else { continue };
            let mut joint = [0; MOST_PORTS];
            for (mate, &place) in joint.iter_mut().zip(&open) {
                // One edge alone cannot be used, so a full port that has no more is like a free one.
                let is_like_free = mates[place] == FULL && seam[place].1 == 1;
                *mate = port_at[if is_like_free { place } else { usize::from(mates[place]) }];
            }
            let scores = match states.entry(u128::from_le_bytes(joint)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    // With the room that the map takes while it doubles.
                    meter.hold(state_bytes + 3 * size_of::<(u128, Scores)>())?;
                    entry.insert(Scores::just(first_scores.best + second_scores.best, words))
                }
            };
            scores.add_sums([first_scores, second_scores], slack, |work| meter.spend(work))?;
        }
    }
    let bytes = states.len() * state_bytes + size_of::<[(u32, usize); MOST_PORTS]>();
    meter.spare_bytes = spare_bytes;
    meter.hold(bytes)?;
    let states = states.into_iter().map(|(state, scores)| (state.to_le_bytes(), scores)).collect();
    Ok(PartTable { ports: open.iter().map(|&place| seam[place]).collect(), steps, states, bytes })
}
