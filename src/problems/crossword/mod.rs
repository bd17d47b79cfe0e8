//! Crossword filling: put a word from a list in every slot of a grid.
//!
//! A [`CrosswordPattern`] and a [`Vocabulary`] make a [`CrosswordModel`], in which each open square
//! is a variable and each slot is a table constraint. [`Domains`] holds the state of a search, and
//! propagates those constraints. Two searches branch on it: the [`Enumerator`] visits every fill in
//! a fixed order, and [`NeighbourhoodSearch`] finds one good fill or the best one.

mod attempt;
mod belief_propagation;
mod class_scan;
mod crossing_counts;
mod domains;
mod enumerator;
mod fill_guide;
mod guidance;
mod infeasibility;
mod layout;
mod model;
mod neighbourhood;
mod neighbourhood_search;
mod pattern;
mod substrings;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;
mod word_index;

pub use attempt::{AttemptOutcome, FillAttempt};
pub use domains::{Domains, FullPropagation, SlotCount};
pub use enumerator::Enumerator;
pub use layout::{Bars, MAX_SIDE, NumberedSlot, SlotName, check_size, number_slots};
pub use model::{CrosswordModel, FillRules, given_entry};
pub use neighbourhood_search::NeighbourhoodSearch;
pub use pattern::{CrosswordPattern, PatternCell, RunRole};
pub use substrings::MAX_SHARED_SUBSTRING;
pub use text::{fold, format_rows};
pub use vocabulary::Vocabulary;
pub use word_index::WordIndex;

use crate::grid::Cell;

/// A solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fill {
    pub grid: Vec<String>,
    pub entries: Vec<FillEntry>,
}

/// The word in one slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FillEntry {
    pub start: Cell,
    pub down: bool,
    pub word: String,
    pub score: i32,
}
