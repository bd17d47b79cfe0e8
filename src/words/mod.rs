//! Word lists: how they are indexed, and how their text is compared.

mod characters;
mod entries;
mod folding;
mod lexicon;

pub use characters::OPTIONAL_MARKS;
pub use entries::Entries;
pub use folding::{Folding, has_optional_mark, normalise};
pub use lexicon::{Alphabet, DictionaryIndex, Letter, Lexicon};

/// The maximum number of letters in a word.
pub const MAX_WORD_LETTERS: usize = 10_000;
