//! Translates the subsets of a matrix back into the terms of the problem that it encodes.

use crate::search::Assignment;

pub trait CoverDecoder: Send + Sync + 'static {
    type Solution;

    /// Emits the assignment that choosing `subset` represents.
    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>));

    fn solution(&self, chosen: &[u32]) -> Self::Solution;

    /// The solution as lines of text. Empty if the problem has no board.
    fn picture(&self, _chosen: &[u32]) -> Vec<String> {
        Vec::new()
    }
}

/// The decoder for an exact cover that encodes no other problem: it reports subsets by index.
pub struct SubsetIndexes;

/// A solution: the indexes of the chosen subsets, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenSubsets(pub Vec<u32>);

impl CoverDecoder for SubsetIndexes {
    type Solution = ChosenSubsets;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>)) {
        emit(Assignment { cell: None, value: &subset.to_string() });
    }

    fn solution(&self, chosen: &[u32]) -> ChosenSubsets {
        let mut subsets = chosen.to_vec();
        subsets.sort_unstable();
        ChosenSubsets(subsets)
    }
}
