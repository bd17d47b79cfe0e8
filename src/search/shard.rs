//! Static partitioning of a search tree among shards, by a hash of each node's path.
//!
//! The root belongs to all shards. On the way down, a node's range of shards is halved by the hash
//! whenever the tree is wide enough to give each half many subtrees. A shard skips the nodes whose
//! range excludes it. Unlike a split at a fixed depth, this makes a shard's overhead grow only with
//! the logarithm of the shard count. Shards never need to communicate.
//!
//! The partition is part of every problem's tree version, because tokens and sums of shards depend
//! on it.

use super::splitmix64;

/// Many small subtrees balance the load. More would cost each shard more steps above its own.
const SUBTREES_PER_SHARD: u64 = 128;

/// 2^64 divided by the golden ratio. Any number of its consecutive multiples are evenly spread.
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

/// Shard number `index` of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// The range of shards that a node may belong to. It always contains this search's shard.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShardRange {
    shard: Shard,
    first: u32,
    count: u32,
    /// A hash of the path.
    hash: u64,
    /// An estimate of how many nodes the tree has at this depth.
    fan_out: u64,
}

impl ShardRange {
    pub fn root(shard: Shard) -> Self {
        Self { shard, first: 0, count: shard.count, hash: 0, fan_out: 1 }
    }

    /// Whether other shards also enter this node.
    pub fn is_shared(&self) -> bool {
        self.count > 1
    }

    /// Records that this node has this many branches that are not rejected.
    pub fn record_branches(&mut self, branches: usize) {
        self.fan_out = self.fan_out.saturating_mul(branches as u64);
    }

    /// The range of a child, or `None` if the child belongs only to other shards.
    pub fn child(mut self, branch: u32) -> Option<Self> {
        // The hashes of siblings are evenly spread, so each shard gets nearly as many of them.
        self.hash = splitmix64(self.hash).wrapping_add(GOLDEN_RATIO.wrapping_mul(branch.into()));
        let selected_shard = self.selected_shard();
        let wanted = 2 * SUBTREES_PER_SHARD * u64::from(self.shard.count);
        while self.is_shared() && self.fan_out >= wanted / u64::from(self.count) {
            let lower = self.count / 2;
            (self.first, self.count) = match selected_shard < self.first + lower {
                true => (self.first, lower),
                false => (self.first + lower, self.count - lower),
            };
        }
        (self.first..self.first + self.count).contains(&self.shard.index).then_some(self)
    }

    /// Whether a solution at this node belongs to this shard.
    pub fn owns_solution(self) -> bool {
        // Hash again, because the current hash may already have been used to select the range.
        Self { hash: splitmix64(self.hash), ..self }.selected_shard() == self.shard.index
    }

    /// The shard in the range that the hash selects.
    fn selected_shard(&self) -> u32 {
        self.first + ((u128::from(self.hash) * u128::from(self.count)) >> 64) as u32
    }
}
