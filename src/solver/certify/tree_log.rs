//! The refuted branches of a depth-first search, in the preorder that a certificate lists them in.

use rustc_hash::FxHashMap;

use super::size::{LeftOut, SizeAccount, numbers_in_cut, numbers_in_node};
use crate::solver::budget::Budget;
use crate::verify::certificate::{Argument, Cut, TreeNode};

/// A log that grows too large forgets all, and says so only if its argument is needed after all.
pub(in crate::solver) struct TreeLog {
    /// `None` if no certificate is wanted.
    kept: Option<Result<Tree, LeftOut>>,
    size: SizeAccount,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<TreeNode>,
    /// Each cut that a leaf has used, and its index.
    cuts: FxHashMap<Cut, u32>,
}

impl TreeLog {
    pub(in crate::solver) fn new(is_wanted: bool) -> Self {
        Self { kept: is_wanted.then(|| Ok(Tree::default())), size: SizeAccount::default() }
    }

    /// Where the next node will stand.
    pub(in crate::solver) fn end(&self) -> usize {
        if let Some(Ok(tree)) = &self.kept { tree.nodes.len() } else { 0 }
    }

    /// Forgets the nodes from `place` on.
    pub(in crate::solver) fn truncate(&mut self, place: usize, budget: &mut Budget) {
        if let Some(Ok(tree)) = &mut self.kept {
            let numbers = tree.nodes.drain(place..).map(|node| numbers_in_node(&node)).sum();
            self.size.give_back(numbers, budget);
        }
    }

    /// Makes the nodes from `place` on the first subtree of a branch.
    pub(in crate::solver) fn branch(
        &mut self,
        place: usize,
        corridor: u32,
        used: bool,
        budget: &mut Budget,
    ) {
        self.write(budget, |tree| {
            tree.nodes.insert(place, TreeNode::Branch { corridor, used });
            numbers_in_node(&tree.nodes[place])
        });
    }

    /// Adds a leaf, with a multiplier for each junction and for each of `cuts`.
    pub(in crate::solver) fn leaf(
        &mut self,
        degrees: impl Iterator<Item = u64>,
        cuts: impl Iterator<Item = (Cut, u64)>,
        budget: &mut Budget,
    ) {
        self.write(budget, |tree| {
            let mut numbers = 0;
            let indexed = cuts.map(|(cut, multiplier)| {
                let (next, size) = (tree.cuts.len() as u32, numbers_in_cut(&cut));
                let index = *tree.cuts.entry(cut).or_insert(next);
                numbers += if index == next { size } else { 0 };
                (index, multiplier)
            });
            let leaf = TreeNode::Leaf { degrees: degrees.collect(), cuts: indexed.collect() };
            numbers += numbers_in_node(&leaf);
            tree.nodes.push(leaf);
            numbers
        });
    }

    /// The tree as it stands, with only the cuts that it still uses.
    pub(in crate::solver) fn argument(&self, scale: u32) -> Result<Argument, LeftOut> {
        let kept = self.kept.as_ref().expect("the log is kept whenever the transcript is");
        let Tree { nodes, cuts } = kept.as_ref().map_err(|&cause| cause)?;
        let mut known = vec![(None, None); cuts.len()];
        cuts.iter().for_each(|(cut, &index)| known[index as usize].0 = Some(cut));
        let (mut tree, mut used) = (nodes.clone(), Vec::new());
        for node in &mut tree {
            let TreeNode::Leaf { cuts, .. } = node else { continue };
            for (index, _) in cuts {
                let (cut, new_index) = &mut known[*index as usize];
                *index = *new_index.get_or_insert(used.len() as u32);
                used.extend(cut.take().cloned());
            }
        }
        Ok(Argument::Weights { scale, cuts: used, tree })
    }

    /// Frees all that the log holds.
    pub(in crate::solver) fn discard(&mut self, budget: &mut Budget) {
        self.kept = None;
        self.size.give_back_all(budget);
    }

    /// Runs `change`, which says how many numbers it added.
    fn write(&mut self, budget: &mut Budget, change: impl FnOnce(&mut Tree) -> usize) {
        if let Some(Ok(tree)) = &mut self.kept
            && let Err(cause) = self.size.take(change(tree), budget)
        {
            self.discard(budget);
            self.kept = Some(Err(cause));
        }
    }
}
