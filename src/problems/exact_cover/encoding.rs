//! An exact cover as a Boolean formula, with one variable for each subset.

use std::collections::BTreeMap;

use super::CoverMatrix;
use super::matrix::NO_COLOUR;
use crate::learning::{Encoding, Formula, Literal};

impl CoverMatrix {
    pub(super) fn encode(&self) -> Encoding {
        let mut formula = Formula::with_variables(self.subset_count());
        let mut rivals = Vec::new();
        for item in 0..self.item_count() {
            // The subsets of one colour may be chosen together, so one variable stands for them.
            let mut colours = BTreeMap::new();
            rivals.clear();
            for occurrence in self.occurrences(item as u32) {
                let subset = Literal::positive(occurrence.subset as usize);
                if occurrence.colour == NO_COLOUR {
                    rivals.push(subset);
                } else {
                    let colour =
                        *colours.entry(occurrence.colour).or_insert_with(|| formula.add_variable());
                    formula.at_most_one(&[subset, !colour]);
                }
            }
            rivals.extend(colours.into_values());
            if item < self.primary {
                formula.exactly_one(&rivals);
            } else {
                formula.at_most_one(&rivals);
            }
        }
        if self.is_linearly_infeasible() {
            formula.exactly_one(&[]);
        }
        Encoding { formula, keys: (0..self.subset_count() as u32).collect() }
    }
}
