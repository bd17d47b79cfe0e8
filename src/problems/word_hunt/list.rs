//! A request's word list, laid over a shared dictionary without rebuilding it.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::trie::{NodeId, Trie};
use crate::words::{Entries, Folding, Index};

/// The dictionary, and the request's words that it lacks. No word is in both.
pub struct WordList {
    pub(super) parts: ArrayVec<Part, 2>,
}

/// One trie, and which of its words are wanted.
pub struct Part {
    pub trie: Arc<Trie>,
    /// Shorter words have lower numbers.
    pub first_wanted: NodeId,
    min_score: i32,
    /// The words that the request rescored or excluded, and whether that leaves them wanted.
    exceptions: BTreeMap<NodeId, bool>,
}

impl WordList {
    pub fn new(
        dictionary: Option<Arc<Trie>>,
        (words, exclude): (&Entries, &Entries),
        folding: Folding,
        (min_score, min_length): (i32, usize),
    ) -> Self {
        let part = |trie: Arc<Trie>| Part {
            first_wanted: trie.first_of_length(min_length),
            trie,
            min_score,
            exceptions: BTreeMap::new(),
        };
        let mut parts: ArrayVec<_, 2> = dictionary.into_iter().map(part).collect();
        let mut is_new = |&(word, score): &(&str, i32)| {
            let Some(known) = parts.first_mut() else { return true };
            let node = known.trie.find(word);
            known.exceptions.extend(node.map(|node| (node, score >= min_score)));
            node.is_none()
        };
        let new_words: Entries = words.iter().filter(|entry| is_new(entry)).collect();
        if !new_words.is_empty() {
            parts.push(part(Arc::new(Trie::build(&new_words, folding))));
        }
        for part in &mut parts {
            part.exceptions.extend(
                exclude.iter().filter_map(|(word, _)| Some((part.trie.find(word)?, false))),
            );
        }
        Self { parts }
    }
}

impl Part {
    /// Whether every word that is long enough is wanted.
    pub fn wants_all(&self) -> bool {
        self.exceptions.is_empty() && self.trie.lowest_score() >= self.min_score
    }

    /// Whether `node` ends a word that is wanted.
    #[inline]
    pub fn wants(&self, node: NodeId) -> bool {
        let scores_enough = || self.trie.score(node) >= self.min_score;
        self.trie.ends_word(node)
            && node >= self.first_wanted
            && (self.wants_all()
                || self.exceptions.get(&node).copied().unwrap_or_else(scores_enough))
    }
}
