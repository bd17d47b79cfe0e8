//! A trie of the words that must not be spelled by chance: those to place, and the forbidden ones.
//!
//! It also has each word reversed, so reading the grid in four directions covers all eight.

use super::letters::Letter;

pub type Node = usize;

pub struct Patterns {
    /// The edges of node `n` are `first_edge[n]..first_edge[n + 1]`, sorted by letter. Nodes are
    /// numbered breadth first, so edge `e` leads to node `e + 1`.
    first_edge: Vec<u32>,
    edge_letters: Vec<Letter>,
    is_word: Vec<bool>,
    pub max_length: usize,
}

impl Patterns {
    pub const ROOT: Node = 0;

    pub fn new(words: impl Iterator<Item = Vec<Letter>>) -> Self {
        let reversed = |word: &[Letter]| word.iter().rev().copied().collect();
        let mut words: Vec<Vec<_>> = words.flat_map(|word| [reversed(&word), word]).collect();
        words.sort_unstable();
        words.dedup();
        let max_length = words.iter().map(Vec::len).max().unwrap_or(0);

        let (mut first_edge, mut edge_letters, mut is_word) = (vec![0], Vec::new(), Vec::new());
        // For each node at the current depth, the words that start with its letters.
        let mut level = vec![&words[..]];
        for depth in 0..=max_length {
            for group in std::mem::take(&mut level) {
                let ends_here = group.first().is_some_and(|word| word.len() == depth);
                let longer = &group[usize::from(ends_here)..];
                for child in longer.chunk_by(|one, other| one[depth] == other[depth]) {
                    edge_letters.push(child[0][depth]);
                    level.push(child);
                }
                is_word.push(ends_here);
                first_edge.push(edge_letters.len() as u32);
            }
        }
        Self { first_edge, edge_letters, is_word, max_length }
    }

    pub fn child(&self, node: Node, letter: Letter) -> Option<Node> {
        let (first, end) = (self.first_edge[node] as usize, self.first_edge[node + 1] as usize);
        Some(first + self.edge_letters[first..end].binary_search(&letter).ok()? + 1)
    }

    pub fn is_word(&self, node: Node) -> bool {
        self.is_word[node]
    }
}
