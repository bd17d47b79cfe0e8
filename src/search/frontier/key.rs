//! The state of a frontier, packed into a few words.

use std::ops::{BitAnd, BitOr, Not};

/// A whole state, and not a hash of one, so equal keys always mean equal subproblems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Key<WORDS> {
    pub const ZERO: Self = Self([0; WORDS]);

    /// The number of fields of `bits` bits that a key holds. No field spans two words.
    pub const fn capacity(bits: usize) -> usize {
        WORDS * (64 / bits)
    }

    /// The word of a field, and its offset in that word.
    #[inline(always)]
    fn locate(bits: usize, slot: usize) -> (usize, usize) {
        if WORDS == 1 { (0, slot * bits) } else { (slot / (64 / bits), slot % (64 / bits) * bits) }
    }

    #[inline(always)]
    pub fn field(self, bits: usize, slot: usize) -> usize {
        let (word, offset) = Self::locate(bits, slot);
        (self.0[word] >> offset) as usize & ((1 << bits) - 1)
    }

    #[inline(always)]
    pub fn with_field(mut self, bits: usize, slot: usize, value: usize) -> Self {
        let (word, offset) = Self::locate(bits, slot);
        self.0[word] = self.0[word] & !(((1 << bits) - 1) << offset) | (value as u64) << offset;
        self
    }

    /// The key in which the fields at `slots` have `value`, and all others are 0.
    pub fn filled(bits: usize, slots: impl IntoIterator<Item = usize>, value: usize) -> Self {
        slots.into_iter().fold(Self::ZERO, |key, slot| key.with_field(bits, slot, value))
    }

    /// Multiplicative hashing, so only the high bits are well mixed.
    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, &word| {
            let bits = hash.rotate_left(23) ^ word;
            (bits ^ (bits >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        })
    }
}

impl<const WORDS: usize> BitAnd for Key<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Key<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Key<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
