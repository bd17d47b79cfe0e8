//! The techniques, with one file for each family. Each function finds the first deduction of its
//! kind, and may assume that no easier one applies.

pub mod chains;
pub mod fish;
pub mod forcing_chains;
pub mod locked_candidates;
pub mod singles;
pub mod subsets;
pub mod turbot_fish;
pub mod unique_rectangles;
pub mod variant_rules;
pub mod wings;
