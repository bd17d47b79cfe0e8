//! How much a word weighs for its score, whatever scale the list is scored on.

use std::sync::Arc;

use super::odds::{self, Odds};
use crate::problems::crossword::catalogue::{CLASSES, Word};
use crate::problems::crossword::list::Stock;

/// Grade 0 is for words that are not wanted.
const GRADES: usize = 32;

/// What the top grade weighs. It is large, so that fifty small odds seldom round it to nothing.
const TOP_WEIGHT: f32 = 1e15;

/// How much of a stock is read to find its usual scores, and its usual letters.
const SAMPLED_SCORES: usize = 256;
const SAMPLED_LETTERS: usize = 100_000;

#[derive(Clone)]
pub struct Taste {
    /// By stock and word.
    grades: Arc<[Vec<u8>]>,
    /// How much more a grade weighs than the one below.
    pub greed: f32,
    /// By grade.
    weights: [f32; GRADES],
}

impl Taste {
    pub fn new(stocks: &[Stock], greed: f32) -> Self {
        let (low, high) = usual_scores(stocks);
        let steps = (GRADES - 2) as f32;
        let scale = steps / (high - low).max(1.0);
        let grade = |(&score, &is_wanted): (&i32, &bool)| {
            u8::from(is_wanted) * (1 + ((score as f32 - low) * scale).clamp(0.0, steps) as u8)
        };
        let grades = |stock: &Stock| stock.scores.iter().zip(&stock.is_wanted).map(grade).collect();
        Self { grades: stocks.iter().map(grades).collect(), greed, weights: weights(greed) }
    }

    pub fn set_greed(&mut self, greed: f32) {
        (self.greed, self.weights) = (greed, weights(greed));
    }

    #[inline]
    pub fn weight(&self, stock: usize, word: Word) -> f32 {
        self.weights[usize::from(self.grades[stock][word as usize]) % GRADES]
    }

    /// The odds at each position of a slot that knows nothing yet, and the ticks that they took.
    pub fn first_odds(&self, stocks: &[Stock], index: usize) -> (Vec<Odds>, u64) {
        let stock = &stocks[index];
        let letters = stock.len() as usize * stock.length;
        let stride = letters.div_ceil(SAMPLED_LETTERS);
        let mut sums = vec![[0.0; CLASSES]; stock.length];
        for word in (0..stock.len()).step_by(stride) {
            let weight = self.weight(index, word);
            for (sums, &class) in sums.iter_mut().zip(stock.classes(word)) {
                sums[usize::from(class) % CLASSES] += weight;
            }
        }
        let odds = sums.into_iter().map(|sums| odds::scaled(sums, super::LEAST_SAMPLED_ODDS));
        (odds.collect(), (letters / stride) as u64)
    }
}

fn weights(greed: f32) -> [f32; GRADES] {
    let mut weights = [TOP_WEIGHT; GRADES];
    for grade in (2..GRADES).rev() {
        weights[grade - 1] = weights[grade] / (1.0 + greed);
    }
    weights[0] = 0.0;
    weights
}

/// The lowest and the highest score, but for a few outlandish ones that would squeeze all others
/// into one grade.
fn usual_scores(stocks: &[Stock]) -> (f32, f32) {
    let mut scores = Vec::new();
    for stock in stocks {
        let words = (0..stock.scores.len()).step_by(1 + stock.scores.len() / SAMPLED_SCORES);
        scores.extend(words.filter(|&word| stock.is_wanted[word]).map(|word| stock.scores[word]));
    }
    scores.sort_unstable();
    let usual = &scores[scores.len() / 200..scores.len() - scores.len() / 200];
    let [low, high] = [usual.first(), usual.last()].map(|score| *score.unwrap_or(&0) as f32);
    (low, high)
}
