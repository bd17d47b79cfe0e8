//! Translates the subsets of a matrix back into the terms of the problem that it encodes.

use crate::search::Assignment;

pub trait CoverDecoder: Send + Sync + 'static {
    type Solution;

    /// Emits the assignment that choosing `subset` represents.
    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>));

    /// Emits the assignments that were made before the matrix was built.
    fn initial_assignments(&self, _emit: impl FnMut(Assignment<'_>)) {}

    fn solution(&self, chosen: &[u32]) -> Self::Solution;

    /// The solution as lines of text. Empty if the problem has no board.
    fn picture(&self, _chosen: &[u32]) -> Vec<String> {
        Vec::new()
    }
}

/// The decoder for an exact cover that encodes no other problem: it reports subsets by index.
#[derive(Default)]
pub struct SubsetIndexes {
    /// The name of each subset, up to the last that has one.
    pub names: Vec<String>,
}

/// A solution: the indexes of the chosen subsets, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenSubsets(pub Vec<u32>);

impl CoverDecoder for SubsetIndexes {
    type Solution = ChosenSubsets;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>)) {
        let label = self.names.get(subset as usize).map_or("", String::as_str);
        emit(Assignment { cell: None, value: &subset.to_string(), label });
    }

    fn solution(&self, chosen: &[u32]) -> ChosenSubsets {
        let mut subsets = chosen.to_vec();
        subsets.sort_unstable();
        ChosenSubsets(subsets)
    }
}
