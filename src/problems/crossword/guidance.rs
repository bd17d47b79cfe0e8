//! The settings of the heuristics that order a search for one fill.

use crate::search::Rng;

/// A model with at most this many variables is small: a mini, or a corner of a larger grid.
pub const SMALL_MODEL: usize = 50;

#[derive(Clone, Copy)]
pub struct Guidance {
    /// How strongly high scores are preferred at the start.
    pub inverse_temperature: f32,
    /// Scales the residual at which belief propagation updates a slot. Less is slower, and more
    /// accurate.
    pub residual_scale: f32,
    /// If set, it chooses half of the words, whose prior weights are lowered.
    pub perturbation: Option<Rng>,
    /// This many first choices of a complete run draw their letter roughly in proportion to its
    /// probability.
    pub sampled_depth: usize,
}

impl Guidance {
    const GOOD_FILL: Self = Self {
        inverse_temperature: 0.1,
        residual_scale: 1.0,
        perturbation: None,
        sampled_depth: 0,
    };

    /// Any fill is found faster than a good one.
    pub const ANY_FILL: Self = Self { inverse_temperature: 0.0, ..Self::GOOD_FILL };

    /// In a small model the beliefs are so sharp that a little noise leads every seed to the same
    /// fill. So seeds other than the default get more noise, and more accurate beliefs to make up
    /// the score. The values were tuned on 5x5 grids with a SCOWL list.
    pub fn for_seed(seed: u64, variables: usize) -> Self {
        if seed == 0 || variables > SMALL_MODEL {
            return Self::GOOD_FILL;
        }
        Self {
            inverse_temperature: 0.15,
            residual_scale: 0.3,
            perturbation: Some(Rng::new(seed).stream(0)),
            sampled_depth: 5,
        }
    }
}
