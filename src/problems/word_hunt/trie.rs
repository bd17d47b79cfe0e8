//! A bitmap trie (array-mapped trie) of a word list. The search reads 8 bytes per node.
//!
//! Nodes are numbered in breadth-first order, and a node's children are contiguous and sorted by
//! letter. So a node stores only a mask of its children's letters and its first child, and a
//! letter's child is at the popcount of the lower bits. The mask covers the 30 most frequent
//! letters. Children with rarer letters come last, and are found by binary search of their labels.

use std::ops::Range;

use crate::words::{
    Alphabet, DictionaryIndex, Entries, Folding, Letter, Lexicon, OPTIONAL_MARKS, has_optional_mark,
};

/// Boggle's points, indexed by the number of letters. Longer words get the last value.
pub const POINTS: [u32; 9] = [0, 0, 0, 1, 1, 2, 3, 5, 11];

pub type NodeId = u32;

pub const ROOT: NodeId = 0;

/// The number of letters that have a bit in a mask.
pub const COMMON_LETTERS: Letter = 30;
const HAS_RARE_CHILDREN: u32 = 1 << 30;
pub const ENDS_WORD: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct TrieNode {
    pub mask: u32,
    pub first_child: NodeId,
}

pub struct Trie {
    /// The last is a sentinel, which ends the child range of the node before it.
    nodes: Vec<TrieNode>,
    /// For each node, the letter that leads to it, and its entry if it ends a word.
    labels: Vec<Letter>,
    entry_numbers: Vec<u32>,
    /// The first node at each depth. With these, a node's number gives the length of its word.
    level_starts: Vec<NodeId>,
    entries: Entries,
    lowest_score: i32,
    alphabet: Alphabet,
    folding: Folding,
    /// The letter of each ASCII character, so that the most common tiles need no folding.
    ascii_letters: [Option<Letter>; 128],
}

impl DictionaryIndex for Trie {
    fn build(entries: &Entries, folding: Folding) -> Self {
        let lexicon = Lexicon::with_variants(
            entries,
            |word| folding.fold(word),
            |folded| folding.shorter_spellings(folded),
        );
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
                lexicon.alphabet.encode(&folded)?.first().copied()
            }),
        };
        // Each node corresponds to the range of sorted words that start with its letters.
        let mut level = Vec::from_iter(Some(0..lexicon.len() as u32));
        while !level.is_empty() {
            level = trie.add_level(&lexicon, level);
        }
        trie.level_starts.push(trie.nodes.len() as NodeId);
        trie.nodes.push(TrieNode { mask: 0, first_child: trie.labels.len() as NodeId });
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
            let mut node = TrieNode { mask: 0, first_child: self.labels.len() as NodeId };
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

    pub fn nodes(&self) -> &[TrieNode] {
        &self.nodes
    }

    /// An unreachable node with no word and no children.
    pub fn sentinel(&self) -> NodeId {
        self.nodes.len() as NodeId - 1
    }

    #[inline]
    pub fn child(&self, parent: NodeId, letter: Letter) -> Option<NodeId> {
        let TrieNode { mask, first_child } = self.nodes[parent as usize];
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
        self.follow(ROOT, &self.encode(word)?).filter(|&node| self.ends_word(node))
    }

    /// The nodes of all spellings of the entry that `node` ends, with and without its optional marks.
    pub fn spellings_of(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let entry = self.folding.fold(self.spelling(node));
        let shorter = self.folding.shorter_spellings(&entry);
        let nodes: Vec<_> =
            shorter.iter().chain([&entry]).filter_map(|spelling| self.find(spelling)).collect();
        nodes.into_iter().filter(move |&other| self.folding.fold(self.spelling(other)) == entry)
    }

    /// Whether `node` ends a word only because an entry may be found without its optional marks.
    pub fn is_variant(&self, node: NodeId) -> bool {
        self.find(self.spelling(node)) != Some(node)
    }

    /// The optional marks that some word has.
    pub fn marks(&self) -> impl Iterator<Item = Letter> {
        OPTIONAL_MARKS.into_iter().filter_map(|mark| self.ascii_letter(mark as u8))
    }

    /// Whether a tile could match an optional mark, so that a word may be found in several spellings.
    pub fn is_mark(&self, tile: &str) -> bool {
        has_optional_mark(&self.folding.fold(tile)) && self.encode(tile).is_some()
    }

    /// The letters of `text`, or `None` if one of them is not in the alphabet.
    pub fn encode(&self, text: &str) -> Option<Vec<Letter>> {
        self.alphabet.encode(&self.folding.fold(text))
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
