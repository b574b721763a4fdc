//! A maze's lengths for people.

use crate::solver::{Completion, LengthRange, Lengths};

/// Fewer single lengths than this, evenly spaced, are listed one by one.
const SHORTEST_SERIES: usize = 5;

/// The shortest and the longest walk, and which limit was met.
pub(super) fn summary(lengths: &Lengths) -> String {
    let found = match (lengths.shortest().zip(lengths.longest()), lengths.bound()) {
        (_, None) => "no walk reaches the door".into(),
        (None, Some(_)) => "no walk found yet".into(),
        (Some((shortest, longest)), Some(bound)) if longest == bound => {
            format!("shortest walk {shortest}, longest {longest}")
        }
        (Some((shortest, longest)), Some(bound)) => {
            format!("shortest walk {shortest}, longest found {longest}, none longer than {bound}")
        }
    };
    match lengths.completion() {
        Completion::Complete => found,
        Completion::Stopped => found + " (met the time limit)",
        Completion::OutOfMemory => found + " (met the memory limit)",
    }
}

/// A line each for the possible lengths, the gaps between them and the unknown, if there are any.
pub(super) fn lists(lengths: &Lengths) -> impl Iterator<Item = String> {
    let [possible, unknown] =
        [lengths.possible(), lengths.unknown()].map(Option::unwrap_or_default);
    let mut both = [possible, unknown].concat();
    both.sort_unstable_by_key(|range| range.from);
    let gaps = both.windows(2).filter(|pair| pair[0].to + 2 < pair[1].from);
    let gaps = gaps.map(|pair| LengthRange { from: pair[0].to + 2, to: pair[1].from - 2 });
    let parity = if lengths.bound().is_some_and(|bound| bound % 2 == 1) { "odd" } else { "even" };
    [
        ("possible", list(possible)),
        ("gaps", list(&Vec::from_iter(gaps))),
        ("unknown", list(unknown)),
    ]
    .into_iter()
    .filter(|(_, list)| !list.is_empty())
    .map(move |(name, list)| format!("{name} ({parity}): {list}"))
}

fn list(mut ranges: &[LengthRange]) -> String {
    let mut items = Vec::new();
    while let [LengthRange { from, to }, rest @ ..] = ranges {
        let stride = rest.first().map_or(0, |next| next.from - from);
        let is_in_series = |&(index, range): &(usize, &LengthRange)| {
            [range.from, range.to] == [from + index * stride; 2]
        };
        let series = ranges.iter().enumerate().take_while(is_in_series).count();
        if series >= SHORTEST_SERIES {
            items.push(format!("{from}-{} every {stride}", ranges[series - 1].to));
            ranges = &ranges[series..];
        } else {
            items.push(if from == to { from.to_string() } else { format!("{from}-{to}") });
            ranges = rest;
        }
    }
    items.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evenly_spaced_lengths_are_written_as_one_series() {
        let singles = [12, 18, 22, 26, 30, 34, 40, 44].map(|at| (at, at));
        let ranges = [(2, 8)].iter().chain(&singles).chain(&[(48, 50)]);
        let ranges: Vec<_> = ranges.map(|&(from, to)| LengthRange { from, to }).collect();
        assert_eq!(list(&ranges), "2-8, 12, 18-34 every 4, 40, 44, 48-50");
    }
}
