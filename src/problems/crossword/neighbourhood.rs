//! The destroy step of large neighbourhood search: chooses which squares of an earlier assignment
//! to clear, and returns the letters that stay fixed.

use super::Domains;
use crate::search::Rng;
use crate::words::Letter;

/// The range of a neighbourhood's size, in squares. A small one is searched quickly, and a large
/// one can change more.
const MIN_SIZE: usize = 15;
const MAX_SIZE: usize = 115;

/// A neighbourhood grows by one of this many oldest slots on its frontier, which keeps it compact.
const GROWTH_CANDIDATES: usize = 6;

/// The best fill so far.
#[derive(Clone)]
pub struct Incumbent {
    /// Indexed by square.
    letters: Vec<Option<Letter>>,
    /// Indexed by slot.
    scores: Vec<i32>,
    pub score: i64,
}

/// A partial assignment that left one slot without a word.
#[derive(Clone)]
pub struct PartialFill {
    /// Indexed by square.
    letters: Vec<Option<Letter>>,
    failed_slot: usize,
    pub assigned_count: usize,
}

impl Incumbent {
    /// Every square must be assigned.
    pub fn new(domains: &Domains) -> Self {
        Self {
            letters: domains.letters().to_vec(),
            scores: domains.slot_domains().iter().map(|domain| domain.max_score).collect(),
            score: domains.upper_bound(),
        }
    }

    /// The letters outside a neighbourhood of a low-scoring word. Of two random slots, the centre
    /// is the one that is further below its best possible score. The model must have a slot.
    pub fn fixed_letters(&self, root: &Domains, rng: &mut Rng) -> Vec<(usize, Letter)> {
        let gap = |slot: usize| {
            i64::from(root.slot_domains()[slot].max_score) - i64::from(self.scores[slot])
        };
        let [one, other] = [(); 2].map(|()| rng.below(self.scores.len()));
        let centre = if gap(one) > gap(other) { one } else { other };
        outside_neighbourhood(&self.letters, centre, root, rng)
    }
}

impl PartialFill {
    pub fn new(domains: &Domains, failed_slot: usize) -> Self {
        let (letters, assigned_count) = (domains.letters().to_vec(), domains.assigned_count());
        Self { letters, failed_slot, assigned_count }
    }

    /// The letters outside a neighbourhood of the slot that failed.
    pub fn fixed_letters(&self, root: &Domains, rng: &mut Rng) -> Vec<(usize, Letter)> {
        outside_neighbourhood(&self.letters, self.failed_slot, root, rng)
    }
}

/// Grows a random neighbourhood from `centre_slot`, and returns the squares and letters outside it.
/// `root` must have no open choice.
fn outside_neighbourhood(
    letters: &[Option<Letter>],
    centre_slot: usize,
    root: &Domains,
    rng: &mut Rng,
) -> Vec<(usize, Letter)> {
    let model = &root.model;
    let size = MIN_SIZE + rng.below(MAX_SIZE - MIN_SIZE);
    let mut is_fixed = vec![true; model.squares.len()];
    let (mut frontier, mut cleared) = (vec![centre_slot], 0);
    while cleared < size && !frontier.is_empty() {
        let slot = &model.slots[frontier.remove(rng.below(frontier.len().min(GROWTH_CANDIDATES)))];
        for &square in &slot.squares {
            if is_fixed.get_mut(square).is_some_and(std::mem::take) {
                cleared += 1;
                frontier.extend(model.squares[square].slots[1 - slot.direction]);
            }
        }
    }
    let fixed = root.empty_squares().filter(|&square| is_fixed[square]);
    fixed.filter_map(|square| Some((square, letters[square]?))).collect()
}
