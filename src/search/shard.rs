//! Deals a tree out to shards, by the path alone.
//!
//! The root belongs to all shards. On the way down, the range of shards that a node belongs to
//! is halved at random, by a hash of its path, whenever the tree has fanned out enough to give
//! each half many pieces. A shard skips the nodes whose range has lost it, so its overhead grows
//! with the logarithm of the shard count, and no two shards need to talk.
//!
//! This is part of every problem's tree version: tokens and sums of shards rest on it.

use super::splitmix64;

/// Many small pieces even out. More would cost each shard more steps above its own pieces.
const PIECES_PER_SHARD: u64 = 128;

/// 2^64 over the golden ratio. Its multiples spread evenly, however many are taken.
const GOLDEN_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// Part `index` of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// The shards that a node may belong to: always a range that holds ours.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShardRange {
    shard: Shard,
    first: u32,
    count: u32,
    /// A hash of the path.
    lot: u64,
    /// An estimate of how many nodes the tree has at this depth.
    fan_out: u64,
}

impl ShardRange {
    pub fn root(shard: Shard) -> Self {
        Self { shard, first: 0, count: shard.count, lot: 0, fan_out: 1 }
    }

    /// Whether other shards come here too.
    pub fn is_shared(&self) -> bool {
        self.count > 1
    }

    /// Notes that this node has `branches` that are not refused.
    pub fn record_branches(&mut self, branches: usize) {
        self.fan_out = self.fan_out.saturating_mul(branches as u64);
    }

    /// The claim on a child, or `None` if it belongs to other shards.
    pub fn child(mut self, branch: u32) -> Option<Self> {
        // Siblings get evenly spread lots, so each shard gets nearly the same number of them.
        self.lot = splitmix64(self.lot).wrapping_add(GOLDEN_STEP.wrapping_mul(branch.into()));
        let drawn = self.drawn();
        let wanted = 2 * PIECES_PER_SHARD * u64::from(self.shard.count);
        while self.is_shared() && self.fan_out >= wanted / u64::from(self.count) {
            let lower = self.count / 2;
            (self.first, self.count) = match drawn < self.first + lower {
                true => (self.first, lower),
                false => (self.first + lower, self.count - lower),
            };
        }
        (self.first..self.first + self.count).contains(&self.shard.index).then_some(self)
    }

    /// Whether a solution at this node is ours.
    pub fn owns_solution(self) -> bool {
        // A fresh lot, since this one may have gone into picking the range.
        Self { lot: splitmix64(self.lot), ..self }.drawn() == self.shard.index
    }

    /// The shard of the range that the lot falls on.
    fn drawn(&self) -> u32 {
        self.first + ((u128::from(self.lot) * u128::from(self.count)) >> 64) as u32
    }
}
