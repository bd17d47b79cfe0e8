//! The seeded pseudorandom generator of every search, built on the SplitMix64 mixing function.
//!
//! SplitMix64 mixes a counter. [`Rng`] instead feeds each output back as the next state, and can
//! also be read by index, which gives a node the same value whatever was visited before it.
//!
//! Shards and seeded results depend on these exact values, so they must never change.

/// Mixes `value` into 64 well-distributed bits.
pub fn splitmix64(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

#[derive(Clone, Copy, Debug)]
pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A generator that is independent of this one, and of those with another `stream`.
    pub fn stream(self, stream: u64) -> Self {
        Self::new(self.value_at(stream))
    }

    /// The random value for `index`, such as a sort key. It does not advance the generator.
    pub fn value_at(self, index: u64) -> u64 {
        splitmix64(self.state ^ index)
    }

    fn next_u64(&mut self) -> u64 {
        self.state = splitmix64(self.state);
        self.state
    }

    /// The next number in `0..end`.
    pub fn below(&mut self, end: usize) -> usize {
        (self.next_u64() % end as u64) as usize
    }

    /// The Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The next number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_for_a_seed_are_fixed() {
        // The first output of the reference SplitMix64 for the seed 0.
        assert_eq!(splitmix64(0), 0xE220_A839_7B1D_CDAF);
        assert_eq!(Rng::new(0).below(1 << 16), 0xCDAF);
        assert_eq!(Rng::new(5).stream(5).value_at(0xE220_A839_7B1D_CDAF), splitmix64(0));
    }
}
