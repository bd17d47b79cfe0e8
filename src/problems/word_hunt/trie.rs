//! A word list as a tree of letters, 8 bytes a node where it counts.
//!
//! Nodes are numbered level by level, and a node's children stand together in the order of their
//! letters. So a node needs only a mask of its children's letters and its first child: the child
//! for a letter is found by counting the bits below that letter's. The mask has room for the 30
//! commonest letters. Children with rarer ones come last, and are found by their labels.

use std::ops::Range;

use super::POINTS;
use crate::words::{Alphabet, Entries, Folding, Index, Letter, Lexicon};

pub type NodeId = u32;

pub const ROOT: NodeId = 0;

/// The letters that have a bit in a mask.
pub const COMMON_LETTERS: Letter = 30;
const HAS_RARE_CHILDREN: u32 = 1 << 30;
pub const ENDS_WORD: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Node {
    pub mask: u32,
    pub first_child: NodeId,
}

pub struct Trie {
    /// One more node at the end has no word and no children, and closes the last one's range.
    nodes: Vec<Node>,
    /// For each node, the letter that leads to it, and its entry if it ends a word.
    labels: Vec<Letter>,
    entry_numbers: Vec<u32>,
    /// The first node of each depth, which is how a node's number tells its word's length.
    level_starts: Vec<NodeId>,
    entries: Entries,
    lowest_score: i32,
    alphabet: Alphabet,
    folding: Folding,
    /// The letter of each tile that is one ASCII character, to spare folding it.
    ascii_letters: [Option<Letter>; 128],
}

impl Index for Trie {
    fn build(entries: &Entries, folding: Folding) -> Self {
        let lexicon = Lexicon::new(entries, |word| folding.fold(word));
        let entries = lexicon.merged_entries(entries);
        let mut trie = Self {
            nodes: Vec::new(),
            labels: vec![0],
            entry_numbers: Vec::new(),
            level_starts: Vec::new(),
            lowest_score: entries.iter().map(|(_, score)| score).min().unwrap_or(i32::MAX),
            entries,
            alphabet: Alphabet::default(),
            folding,
            ascii_letters: std::array::from_fn(|byte| {
                let folded = folding.fold(char::from(byte as u8).encode_utf8(&mut [0; 4]));
                lexicon.alphabet.spell(&folded)?.first().copied()
            }),
        };
        // Each node stands for the range of sorted words that start with its letters.
        let mut level = Vec::from_iter(Some(0..lexicon.len() as u32));
        while !level.is_empty() {
            level = trie.add_level(&lexicon, level);
        }
        trie.level_starts.push(trie.nodes.len() as NodeId);
        trie.nodes.push(Node { mask: 0, first_child: trie.labels.len() as NodeId });
        trie.nodes.shrink_to_fit();
        trie.alphabet = lexicon.alphabet;
        trie
    }

    fn bytes(&self) -> usize {
        let by_node = 8 * self.nodes.capacity()
            + 4 * (self.labels.capacity() + self.entry_numbers.capacity());
        size_of::<Self>() + by_node + self.entries.bytes() + self.alphabet.bytes()
    }
}

impl Trie {
    /// Adds a node for each range, and returns the ranges of their children.
    fn add_level(&mut self, lexicon: &Lexicon, level: Vec<Range<u32>>) -> Vec<Range<u32>> {
        let depth = self.level_starts.len();
        self.level_starts.push(self.nodes.len() as NodeId);
        let mut children = Vec::<Range<u32>>::new();
        for words in level {
            let mut node = Node { mask: 0, first_child: self.labels.len() as NodeId };
            self.entry_numbers.push(words.start);
            let mut last_letter = None;
            for word in words {
                let Some(&letter) = lexicon.letters(word as usize).get(depth) else {
                    node.mask |= ENDS_WORD;
                    continue;
                };
                if last_letter.replace(letter) != Some(letter) {
                    node.mask |=
                        if letter < COMMON_LETTERS { 1 << letter } else { HAS_RARE_CHILDREN };
                    self.labels.push(letter);
                    children.push(word..word);
                }
                children.last_mut().expect("one was just pushed").end += 1;
            }
            self.nodes.push(node);
        }
        children
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A node that no letter leads to, with no word and no children.
    pub fn nowhere(&self) -> NodeId {
        self.nodes.len() as NodeId - 1
    }

    #[inline]
    pub fn child(&self, parent: NodeId, letter: Letter) -> Option<NodeId> {
        let Node { mask, first_child } = self.nodes[parent as usize];
        if letter < COMMON_LETTERS {
            let bit = 1 << letter;
            return (mask & bit != 0).then(|| first_child + (mask & (bit - 1)).count_ones());
        }
        let children = (mask & HAS_RARE_CHILDREN != 0).then(|| self.children(parent))?;
        let labels = &self.labels[children.start as usize..children.end as usize];
        labels.binary_search(&letter).ok().map(|index| first_child + index as NodeId)
    }

    pub fn follow(&self, from: NodeId, letters: &[Letter]) -> Option<NodeId> {
        letters.iter().try_fold(from, |node, &letter| self.child(node, letter))
    }

    pub fn children(&self, parent: NodeId) -> Range<NodeId> {
        self.nodes[parent as usize].first_child..self.nodes[parent as usize + 1].first_child
    }

    pub fn label(&self, node: NodeId) -> Letter {
        self.labels[node as usize]
    }

    #[inline]
    pub fn ends_word(&self, node: NodeId) -> bool {
        self.nodes[node as usize].mask & ENDS_WORD != 0
    }

    /// The node of the listed word that `word` matches.
    pub fn find(&self, word: &str) -> Option<NodeId> {
        self.follow(ROOT, &self.spell(word)?).filter(|&node| self.ends_word(node))
    }

    /// The letters of `text`, or `None` if no word has one of them.
    pub fn spell(&self, text: &str) -> Option<Vec<Letter>> {
        self.alphabet.spell(&self.folding.fold(text))
    }

    pub fn ascii_letter(&self, byte: u8) -> Option<Letter> {
        self.ascii_letters[usize::from(byte)]
    }

    pub fn alphabet_size(&self) -> usize {
        self.alphabet.len()
    }

    /// The first node whose word has `length` letters or more.
    pub fn first_of_length(&self, length: usize) -> NodeId {
        self.level_starts[length.min(self.level_starts.len() - 1)]
    }

    pub fn points(&self, word: NodeId) -> u32 {
        POINTS[(1..POINTS.len()).filter(|&length| word >= self.first_of_length(length)).count()]
    }

    pub fn spelling(&self, word: NodeId) -> &str {
        self.entries.spelling(self.entry_numbers[word as usize] as usize)
    }

    pub fn score(&self, word: NodeId) -> i32 {
        self.entries.score(self.entry_numbers[word as usize] as usize)
    }

    pub fn lowest_score(&self) -> i32 {
        self.lowest_score
    }
}
