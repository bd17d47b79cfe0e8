//! Places the words by iterative forward search: takes a word that is not placed, puts it where it
//! costs least, and evicts the words that disagree with it.
//!
//! A word's weight grows each time that it is evicted, as in the breakout method. So the words that
//! are hard to place stay where they are, and the search does not cycle.

use super::Status;
use super::board::{Board, EMPTY};
use super::filler::Filler;
use super::model::Placement;
use crate::search::Rng;

/// The costs of a placement. Any eviction costs more than the preferences below it together.
const EVICTION_COST: i64 = 1_000;
/// A word that runs along another is hard to notice, or is no word of its own.
const ALONGSIDE_COST: i64 = 8 * EVICTION_COST;
/// For each word that the direction has more than the least used one, up to a limit.
const IMBALANCE_COST: i64 = 25;
const MAX_IMBALANCE: usize = 8;
const CROSSING_BONUS: i64 = 30;
const NOISE: usize = 40;

/// The share of words that look for a crossing. If all did, they would bunch up in a large grid.
/// Once words have been evicted, space is short, and they all do.
const CROSSING_SHARE: f32 = 0.6;

/// Beyond one for each cell, the dead ends after which a word is moved instead.
const FILLER_FAILURE_LIMIT: usize = 500;

/// The placements to compare in each direction. It keeps a step in a large grid shorter than a slice.
const MAX_SAMPLE: usize = 900;

const PLACEMENT_TICKS: u64 = 15;
const LETTER_TICKS: u64 = 3;

pub struct LocalSearch {
    pub board: Board,
    /// The next word to place is the last.
    unplaced: Vec<usize>,
    evictions: Vec<i64>,
    has_evicted: bool,
    /// Where each word last was. It does not go straight back there.
    tabu: Vec<Option<Placement>>,
    /// Set while every word is placed.
    filler: Option<Filler>,
    rng: Rng,
}

/// What a word's placements are compared by.
struct Preferences {
    /// For each allowed direction.
    direction_costs: Vec<i64>,
    crossing_bonus: i64,
}

impl LocalSearch {
    pub fn new(board: Board, rng: Rng) -> Self {
        let words = board.model.words.len();
        let unplaced = board.model.longest_first().into_iter().rev().collect();
        let (evictions, tabu) = (vec![0; words], vec![None; words]);
        Self { board, unplaced, evictions, has_evicted: false, tabu, filler: None, rng }
    }

    /// The search is never exhausted.
    pub fn step(&mut self) -> Status {
        if let Some(word) = self.unplaced.pop() {
            let placement = self.best_placement(word);
            self.evict_conflicts(word, placement);
            self.board.place(word, placement);
            return Status::Searching;
        }
        let rng = self.rng.stream(self.board.ticks);
        let mut filler = self.filler.take().unwrap_or_else(|| Filler::new(&mut self.board, rng));
        let status = filler.step(&mut self.board);
        let failure_limit = FILLER_FAILURE_LIMIT + self.board.letters.len();
        if status == Status::Exhausted || filler.dead_ends > failure_limit {
            let word = self.word_to_blame(&filler);
            filler.abandon(&mut self.board);
            self.evict(word);
            return Status::Searching;
        }
        self.filler = Some(filler);
        status
    }

    /// A word on the cells of the filler's last violation, or else any word.
    fn word_to_blame(&mut self, filler: &Filler) -> usize {
        let places = filler.violation.into_iter().flat_map(|violation| violation.places());
        let involved: Vec<_> =
            places.flat_map(|place| &self.board.owners[place as usize]).collect();
        match involved.len() {
            0 => self.rng.below(self.evictions.len()),
            count => *involved[self.rng.below(count)],
        }
    }

    fn evict(&mut self, word: usize) {
        self.tabu[word] = self.board.placements[word];
        self.board.remove(word);
        self.evictions[word] += 1;
        self.has_evicted = true;
        self.unplaced.insert(self.rng.below(self.unplaced.len() + 1), word);
    }

    fn evict_conflicts(&mut self, word: usize, placement: Placement) {
        let model = self.board.model.clone();
        for (&letter, place) in model.words[word].letters.iter().zip(placement.places()) {
            while self.board.letters[place as usize] != letter
                && let Some(&owner) = self.board.owners[place as usize].first()
            {
                self.evict(owner);
            }
        }
    }

    fn preferences(&mut self) -> Preferences {
        let mut uses = vec![0; self.board.model.directions.len()];
        self.board.placements.iter().flatten().for_each(|placed| uses[placed.direction] += 1);
        let least = uses.iter().copied().min().unwrap_or(0);
        let cost = |count: usize| IMBALANCE_COST * (count - least).min(MAX_IMBALANCE) as i64;
        let seeks_crossing = self.has_evicted || self.rng.fraction() < CROSSING_SHARE;
        Preferences {
            direction_costs: uses.into_iter().map(cost).collect(),
            crossing_bonus: if seeks_crossing { CROSSING_BONUS } else { 0 },
        }
    }

    fn best_placement(&mut self, word: usize) -> Placement {
        let (preferences, mut evicted) = (self.preferences(), Vec::new());
        let length = self.board.model.words[word].letters.len();
        let mut best = (i64::MAX, self.tabu[word]);
        let phase = self.rng.below(self.board.letters.len());
        self.board.model.sample_placements(length, MAX_SAMPLE, phase).for_each(|placement| {
            self.board.ticks += PLACEMENT_TICKS + LETTER_TICKS * length as u64;
            if let Some(cost) = self.cost(word, placement, &preferences, best.0, &mut evicted) {
                let cost = cost + self.rng.below(NOISE) as i64;
                if cost < best.0 && Some(placement) != self.tabu[word] {
                    best = (cost, Some(placement));
                }
            }
        });
        best.1.expect("the model has a placement for every word")
    }

    /// `None` if the cost cannot be below `upper_bound`. `evicted` is only a buffer.
    fn cost(
        &self,
        word: usize,
        placement: Placement,
        preferences: &Preferences,
        upper_bound: i64,
        evicted: &mut Vec<usize>,
    ) -> Option<i64> {
        let (board, letters) = (&self.board, &self.board.model.words[word].letters);
        let max_bonus = preferences.crossing_bonus * letters.len() as i64;
        let mut cost = preferences.direction_costs[placement.direction];
        let (mut crossings, mut is_alongside, mut last_crossing) = (0, false, None);
        evicted.clear();
        for (&letter, place) in letters.iter().zip(placement.places()) {
            match board.letters[place as usize] {
                EMPTY => {}
                there if there == letter => {
                    crossings += 1;
                    let before = last_crossing.replace(place);
                    is_alongside |= before.is_some_and(|before| board.share_a_word(before, place));
                }
                _ => {
                    for &owner in &board.owners[place as usize] {
                        if !evicted.contains(&owner) {
                            evicted.push(owner);
                            cost += self.eviction_cost(owner);
                        }
                    }
                    if cost - max_bonus >= upper_bound {
                        return None;
                    }
                }
            }
        }
        Some(
            cost + ALONGSIDE_COST * i64::from(is_alongside)
                - preferences.crossing_bonus * crossings,
        )
    }

    fn eviction_cost(&self, word: usize) -> i64 {
        EVICTION_COST * (self.board.model.words[word].letters.len() as i64 + self.evictions[word])
    }
}
