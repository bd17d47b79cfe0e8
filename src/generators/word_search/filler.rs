//! Fills the empty cells around the placed words, by backtracking with Gaschnig's backjumping.
//!
//! Random letters would not do: they almost always spell a short forbidden word. The search first
//! checks that the words alone spell nothing unwanted. It is complete, so a failure proves that
//! this placement of the words has no filler.

use super::Status;
use super::board::{Board, EMPTY, Violation};
use super::letters::Letter;
use crate::grid::Place;
use crate::search::Rng;

const STEP_TICKS: u64 = 20;

pub struct Filler {
    /// The cells of the words that have not been checked.
    unchecked: Vec<Place>,
    /// The cells to fill, in ascending order.
    cells: Vec<Place>,
    /// One for each cell from the first to the current one.
    choice_points: Vec<ChoicePoint>,
    rng: Rng,
    pub dead_ends: usize,
    /// The last violation that was found.
    pub violation: Option<Violation>,
}

struct ChoicePoint {
    /// The index of the first letter to try, among the distinct ones. The others follow cyclically.
    first: usize,
    tried: usize,
    /// How many cells to keep if no letter works: those up to the last that is to blame.
    cells_to_keep: usize,
}

impl Filler {
    /// Every word must be placed.
    pub fn new(board: &mut Board, rng: Rng) -> Self {
        let layout = board.model.layout;
        let places = (0..layout.place_count() as Place).filter(|&place| layout.is_cell(place));
        let (cells, unchecked) = places.partition(|&place| board.letters[place as usize] == EMPTY);
        board.ticks += 5 * layout.place_count() as u64;
        Self { unchecked, cells, choice_points: Vec::new(), rng, dead_ends: 0, violation: None }
    }

    pub fn step(&mut self, board: &mut Board) -> Status {
        board.ticks += STEP_TICKS;
        if let Some(place) = self.unchecked.pop() {
            self.violation = board.violation_starting_at(place);
            return if self.violation.is_some() { Status::Exhausted } else { Status::Searching };
        }
        let current = self.choice_points.len().checked_sub(1);
        match current.filter(|&index| board.letters[self.cells[index] as usize] == EMPTY) {
            Some(index) => self.try_next_letter(index, board),
            None if self.choice_points.len() == self.cells.len() => Status::Solved,
            None => {
                let first = self.random_letter_index(board);
                self.choice_points.push(ChoicePoint { first, tried: 0, cells_to_keep: 0 });
                Status::Searching
            }
        }
    }

    fn random_letter_index(&mut self, board: &Board) -> usize {
        let letter: Letter = board.model.filler[self.rng.below(board.model.filler.len())];
        board.model.distinct_filler.partition_point(|&other| other < letter)
    }

    fn try_next_letter(&mut self, index: usize, board: &mut Board) -> Status {
        let (place, point) = (self.cells[index], &mut self.choice_points[index]);
        let letters = &board.model.distinct_filler;
        if point.tried == letters.len() {
            let kept = point.cells_to_keep;
            return self.backjump(kept, board);
        }
        board.letters[place as usize] = letters[(point.first + point.tried) % letters.len()];
        point.tried += 1;
        let Some(violation) = board.violation_through(place) else {
            // If a later cell rejects this letter, any earlier cell may be to blame.
            point.cells_to_keep = index;
            return Status::Searching;
        };
        board.letters[place as usize] = EMPTY;
        let involved = violation.places().filter_map(|other| self.cells.binary_search(&other).ok());
        let last_to_blame = involved.filter(|&other| other < index).max();
        point.cells_to_keep = point.cells_to_keep.max(last_to_blame.map_or(0, |last| last + 1));
        self.violation = Some(violation);
        Status::Searching
    }

    /// Makes the last of the first `kept` cells the current one, so that it tries its next letter.
    fn backjump(&mut self, kept: usize, board: &mut Board) -> Status {
        self.dead_ends += 1;
        self.clear_from(kept.saturating_sub(1), board);
        self.choice_points.truncate(kept);
        if kept == 0 { Status::Exhausted } else { Status::Searching }
    }

    fn clear_from(&self, first: usize, board: &mut Board) {
        for &place in &self.cells[first..self.choice_points.len()] {
            board.letters[place as usize] = EMPTY;
        }
    }

    /// Removes the filler letters from the board.
    pub fn abandon(self, board: &mut Board) {
        self.clear_from(0, board);
    }
}
