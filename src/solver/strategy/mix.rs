//! Shares the work on one walk among the ways to lengthen a walk, by what each has gained of late.

use crate::solver::Techniques;

/// Each method, and its share while it gains nothing. The one that gains fastest gets one more.
const METHODS: [(Techniques, f32); 3] =
    [(Techniques::AUGMENTING, 0.1), (Techniques::WORM, 0.4), (Techniques::EARS, 0.02)];

#[derive(Default)]
pub(super) struct Mix {
    /// Steps gained for each node, with older rounds counting ever less.
    rates: [f32; METHODS.len()],
    /// Nodes spent, each divided by the share that the method then had.
    clocks: [f32; METHODS.len()],
}

impl Mix {
    /// The method among `allowed` whose turn it is.
    pub(super) fn next(&self, allowed: Techniques) -> Option<Techniques> {
        let methods =
            METHODS.iter().zip(self.clocks).filter(|((method, _), _)| allowed.has(*method));
        methods.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(&(method, _), _)| method)
    }

    pub(super) fn charge(&mut self, method: Techniques, gain: usize, nodes: u64) {
        let index =
            METHODS.iter().position(|&(each, _)| each == method).expect("it came from `next`");
        let nodes = nodes.max(1) as f32;
        self.rates[index] = self.rates[index] / 8.0 + gain as f32 / nodes;
        // A gain of less than a step a round is as good as none.
        let fastest = self.rates.into_iter().fold(1.0 / nodes, f32::max);
        self.clocks[index] += nodes / (METHODS[index].1 + self.rates[index] / fastest);
    }
}
