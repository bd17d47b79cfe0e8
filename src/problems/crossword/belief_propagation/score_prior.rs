//! The prior weight of a word, which grows exponentially with its score.
//!
//! Scores are first mapped to a fixed number of bins, so the scale of a list does not matter.

use std::sync::Arc;

use super::message::{self, Message};
use crate::problems::crossword::guidance::Guidance;
use crate::problems::crossword::vocabulary::WordTable;
use crate::problems::crossword::word_index::{CLASSES, WordId};

/// Bin 0 is for words that are not allowed, and has no weight.
const BINS: usize = 32;

/// A perturbed word has its bin plus `BINS`, and this fraction of the bin's weight.
const PERTURBED_WEIGHT: f32 = 0.25;

/// The weight of the top bin. It is large so that its product with 50 small messages seldom
/// underflows.
const MAX_WEIGHT: f32 = 1e15;

/// The sample sizes for estimating a table's score range and its letter frequencies.
const SAMPLED_SCORES: usize = 256;
const SAMPLED_LETTERS: usize = 100_000;

#[derive(Clone)]
pub struct ScorePrior {
    /// Indexed by table and word.
    bins: Arc<[Vec<u8>]>,
    /// Each bin weighs `1 + inverse_temperature` times as much as the one below.
    pub inverse_temperature: f32,
    /// Indexed by bin.
    weights: [f32; 2 * BINS],
}

impl ScorePrior {
    pub fn new(tables: &[WordTable], guidance: Guidance) -> Self {
        let Guidance { inverse_temperature, perturbation, .. } = guidance;
        let (low, high) = trimmed_score_range(tables);
        let steps = (BINS - 2) as f32;
        let scale = steps / (high - low).max(1.0);
        let bin = |(&score, &is_allowed): (&i32, &bool)| {
            u8::from(is_allowed) * (1 + ((score as f32 - low) * scale).clamp(0.0, steps) as u8)
        };
        let bins =
            |table: &WordTable| table.scores.iter().zip(&table.is_allowed).map(bin).collect();
        let mut bins: Vec<Vec<u8>> = tables.iter().map(bins).collect();
        if let Some(mut rng) = perturbation {
            bins.iter_mut().flatten().for_each(|bin| *bin += (BINS * rng.below(2)) as u8);
        }
        Self { bins: bins.into(), inverse_temperature, weights: weights(inverse_temperature) }
    }

    pub fn set_inverse_temperature(&mut self, inverse_temperature: f32) {
        (self.inverse_temperature, self.weights) =
            (inverse_temperature, weights(inverse_temperature));
    }

    #[inline]
    pub fn weight(&self, table: usize, word: WordId) -> f32 {
        self.weights[usize::from(self.bins[table][word as usize]) % (2 * BINS)]
    }

    /// The message for each position of an unconstrained slot, and the ticks used.
    pub fn initial_messages(&self, tables: &[WordTable], index: usize) -> (Vec<Message>, u64) {
        let table = &tables[index];
        let letters = table.len() as usize * table.length;
        let stride = letters.div_ceil(SAMPLED_LETTERS);
        let mut sums = vec![[0.0; CLASSES]; table.length];
        for word in (0..table.len()).step_by(stride) {
            let weight = self.weight(index, word);
            for (sums, &class) in sums.iter_mut().zip(table.classes(word)) {
                sums[usize::from(class) % CLASSES] += weight;
            }
        }
        let messages =
            sums.into_iter().map(|sums| message::normalise(sums, super::MIN_SAMPLED_WEIGHT));
        (messages.collect(), (letters / stride) as u64)
    }
}

fn weights(inverse_temperature: f32) -> [f32; 2 * BINS] {
    let mut weights = [MAX_WEIGHT; BINS];
    for bin in (2..BINS).rev() {
        weights[bin - 1] = weights[bin] / (1.0 + inverse_temperature);
    }
    weights[0] = 0.0;
    std::array::from_fn(|bin| weights[bin % BINS] * if bin < BINS { 1.0 } else { PERTURBED_WEIGHT })
}

/// The lowest and highest score, ignoring 0.5% at each end. A few outliers would otherwise put all
/// other words in one bin.
fn trimmed_score_range(tables: &[WordTable]) -> (f32, f32) {
    let mut scores = Vec::new();
    for table in tables {
        let words = (0..table.scores.len()).step_by(1 + table.scores.len() / SAMPLED_SCORES);
        scores.extend(words.filter(|&word| table.is_allowed[word]).map(|word| table.scores[word]));
    }
    scores.sort_unstable();
    let trimmed = &scores[scores.len() / 200..scores.len() - scores.len() / 200];
    let [low, high] = [trimmed.first(), trimmed.last()].map(|score| *score.unwrap_or(&0) as f32);
    (low, high)
}
