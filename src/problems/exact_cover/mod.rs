//! Exact cover with secondary items and colours (XCC).

mod algorithm_x;
mod decoder;
mod encoding;
mod frontier;
#[cfg(test)]
mod frontier_tests;
mod kernel;
mod linear_relaxation;
mod matrix;
mod parser;

pub use algorithm_x::AlgorithmX;
pub use decoder::{ChosenSubsets, CoverDecoder, SubsetIndexes};
pub use matrix::{ColouredItem, CoverMatrix};
pub use parser::parse;

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::search::blocking::{count, solve};
    use crate::search::{Budget, Objective, Simd};

    #[test]
    fn a_matrix_built_from_item_numbers_is_solved() {
        // The subsets for the primary items 0 and 1 must agree on the colour of item 2.
        let mut matrix = CoverMatrix::new(2, 1);
        for (item, colour) in [(0, 1), (0, 2), (1, 2), (1, 3)] {
            let subset = [ColouredItem::uncoloured(item), ColouredItem { item: 2, colour }];
            matrix.add_subset(&subset).unwrap();
        }
        matrix.add_subset(&[0, 1].map(ColouredItem::uncoloured)).unwrap();

        let search =
            AlgorithmX::new(Arc::new(matrix), Arc::new(SubsetIndexes::default()), Simd::detect());
        let listed = solve(search.clone(), Objective::Satisfy, Budget::UNLIMITED);
        assert_eq!(listed.solutions, [ChosenSubsets(vec![1, 2]), ChosenSubsets(vec![4])]);
        assert_eq!(count(search, Objective::Satisfy, Budget::UNLIMITED).totals.solutions, 2);
    }
}
