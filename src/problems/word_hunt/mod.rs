//! Word Hunt: finds every word of a list that is on a board, as in Boggle.

mod board;
mod kernel;
mod lookahead;
mod marks;
mod target_words;
#[cfg(test)]
mod tests;
mod trie;
mod trie_search;

pub use board::HuntBoard;
pub use kernel::SmallBoard;
pub use target_words::TargetWords;
pub use trie::Trie;
pub use trie_search::{FoundWord, TrieSearch};

/// Boggle's points for a word of this many letters.
pub fn points(length: usize) -> u32 {
    trie::POINTS[length.min(trie::POINTS.len() - 1)]
}
