//! When a search for one solution starts over.
//!
//! A bad early choice can cost for ever, while another order would succeed at once. So the first
//! attempts are short and many. If they all fail, there is probably no solution, and the later
//! ones grow fast, so that the attempt which proves it outweighs all that went before.

const SHORT_ATTEMPTS: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub struct Attempts {
    number: u64,
    dead_ends: u64,
}

impl Attempts {
    /// The first attempt may meet this many dead ends.
    pub fn new(dead_ends: u64) -> Self {
        Self { number: 0, dead_ends }
    }

    /// The current attempt, from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn is_spent(&self, dead_ends: u64) -> bool {
        dead_ends > self.dead_ends
    }

    pub fn begin_next(&mut self) {
        self.number += 1;
        self.dead_ends = if self.number < SHORT_ATTEMPTS {
            self.dead_ends + self.dead_ends.div_ceil(10)
        } else {
            self.dead_ends.saturating_mul(2)
        };
    }
}
