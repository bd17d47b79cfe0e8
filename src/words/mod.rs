//! Word lists: how they are read and indexed, and how their text is compared.

mod entries;
mod folding;
mod lexicon;

pub use entries::Entries;
pub use folding::{Folding, normalise};
pub use lexicon::{Alphabet, DictionaryIndex, Letter, Lexicon};

/// The maximum number of letters in a word.
pub const MAX_WORD_LETTERS: usize = 10_000;
