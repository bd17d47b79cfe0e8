//! The words to look for: a request's words and filters, applied to a shared dictionary without
//! rebuilding its trie.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::trie::{NodeId, Trie};
use crate::words::{DictionaryIndex, Entries, Folding};

/// The dictionary's trie, and a trie of the request's other words. No word is in both.
pub struct TargetWords {
    pub(super) tries: ArrayVec<FilteredTrie, 2>,
}

/// One trie, and which of its words are wanted.
pub struct FilteredTrie {
    pub trie: Arc<Trie>,
    /// The nodes with lower numbers are words that are too short.
    pub first_wanted: NodeId,
    min_score: i32,
    /// The words that the request rescored or excluded, and whether each is still wanted.
    overrides: BTreeMap<NodeId, bool>,
}

impl TargetWords {
    pub fn new(
        dictionary: Option<Arc<Trie>>,
        words: &Entries,
        exclude: &Entries,
        folding: Folding,
        min_score: i32,
        min_length: usize,
    ) -> Self {
        let filtered = |trie: Arc<Trie>| FilteredTrie {
            first_wanted: trie.first_of_length(min_length),
            trie,
            min_score,
            overrides: BTreeMap::new(),
        };
        let mut tries: ArrayVec<_, 2> = dictionary.into_iter().map(filtered).collect();
        let mut is_new = |&(word, score): &(&str, i32)| {
            let Some(known) = tries.first_mut() else { return true };
            let Some(node) = known.trie.find(word) else { return true };
            // A word that is listed itself replaces a shorter spelling of another entry.
            let is_variant = known.trie.is_variant(node);
            match is_variant {
                true => known.overrides.extend([(node, false)]),
                false => known.set_wanted(node, score >= min_score),
            }
            is_variant
        };
        let new_words: Entries = words.iter().filter(|entry| is_new(entry)).collect();
        if !new_words.is_empty() {
            let mut added = filtered(Arc::new(Trie::build(&new_words, folding)));
            let shorter = new_words
                .iter()
                .filter(|_| !tries.is_empty())
                .flat_map(|(word, _)| folding.shorter_spellings(&folding.fold(word)));
            let is_known = |word: &String| {
                tries
                    .iter()
                    .any(|known| known.trie.find(word).is_some_and(|node| known.wants(node)))
            };
            added.overrides.extend(
                shorter.filter(is_known).filter_map(|word| Some((added.trie.find(&word)?, false))),
            );
            tries.push(added);
        }
        for filtered in &mut tries {
            for (word, _) in exclude.iter() {
                filtered
                    .trie
                    .find(word)
                    .into_iter()
                    .for_each(|node| filtered.set_wanted(node, false));
            }
        }
        Self { tries }
    }
}

impl FilteredTrie {
    fn set_wanted(&mut self, node: NodeId, is_wanted: bool) {
        self.overrides.extend(self.trie.spellings_of(node).map(|node| (node, is_wanted)));
    }

    /// Whether every word that is long enough is wanted.
    pub fn wants_all(&self) -> bool {
        self.overrides.is_empty() && self.trie.lowest_score() >= self.min_score
    }

    /// Whether `node` ends a word that is wanted.
    #[inline]
    pub fn wants(&self, node: NodeId) -> bool {
        let scores_enough = || self.trie.score(node) >= self.min_score;
        self.trie.ends_word(node)
            && node >= self.first_wanted
            && (self.wants_all()
                || self.overrides.get(&node).copied().unwrap_or_else(scores_enough))
    }
}
