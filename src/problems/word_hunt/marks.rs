//! What one search has learnt about each trie node. The trie is shared, so it cannot store this.

use super::trie::NodeId;

/// Two bits for each trie node.
#[derive(Clone)]
pub struct TrieMarks(Vec<u8>);

impl TrieMarks {
    /// The node's word has been reported.
    pub const FOUND: u8 = 1;
    /// No word at or below the node remains to be found.
    pub const EXHAUSTED: u8 = 2;

    pub fn new(nodes: usize) -> Self {
        Self(vec![0; nodes.div_ceil(4)])
    }

    #[inline]
    pub fn has(&self, node: NodeId, mark: u8) -> bool {
        self.0[node as usize / 4] & mark << (node % 4 * 2) != 0
    }

    #[inline]
    pub fn set(&mut self, node: NodeId, mark: u8) {
        self.0[node as usize / 4] |= mark << (node % 4 * 2);
    }
}
