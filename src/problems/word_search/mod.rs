//! Word Search: finds a path of adjacent cells that spells a word and uses no cell twice.

mod arc_consistency;
mod block_cut_bound;
mod infeasibility;
mod lattice;
mod lookahead;
mod matching_bound;
mod puzzle;
mod spelling;
#[cfg(test)]
mod tests;
mod textbook;
mod warnsdorff;

pub use infeasibility::prove_infeasible;
pub use puzzle::WordPath;
pub use spelling::choose_spelling;
pub use textbook::Textbook;
pub use warnsdorff::WarnsdorffSearch;
