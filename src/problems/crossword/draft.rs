//! What an attempt leaves for later ones, which clear a patch of it and fill that anew.

use super::Board;
use crate::search::Rng;
use crate::words::Letter;

/// How many squares a patch has. Small ones are settled fast, and large ones change more.
const LEAST_PATCH: usize = 15;
const MOST_PATCH: usize = 115;

/// A patch grows by one of the first few slots that it has touched, which keeps it compact.
const NEAREST_SLOTS: usize = 6;

/// A fill to improve.
#[derive(Clone)]
pub struct Draft {
    /// By square.
    letters: Vec<Option<Letter>>,
    /// By slot.
    scores: Vec<i32>,
    pub score: i64,
}

/// Part of a fill, with a slot that it left without a word.
#[derive(Clone)]
pub struct Impasse {
    /// By square.
    letters: Vec<Option<Letter>>,
    dead_slot: usize,
    /// How many squares have a letter.
    pub reach: usize,
}

impl Draft {
    /// The board must be filled.
    pub fn of(board: &Board) -> Self {
        Self {
            letters: board.letters().to_vec(),
            scores: board.domains().iter().map(|domain| domain.top_score).collect(),
            score: board.ceiling(),
        }
    }

    /// What stays when a patch around a weak word is cleared. The board must have a slot.
    pub fn kept(&self, board: &Board, rng: &mut Rng) -> Vec<(usize, Letter)> {
        let shortfall =
            |slot: usize| i64::from(board.domains()[slot].top_score) - i64::from(self.scores[slot]);
        let [one, other] = [(); 2].map(|()| rng.below(self.scores.len()));
        let weaker = if shortfall(one) > shortfall(other) { one } else { other };
        outside_a_patch(&self.letters, weaker, board, rng)
    }
}

impl Impasse {
    pub fn of(board: &Board, dead_slot: usize) -> Self {
        Self { letters: board.letters().to_vec(), dead_slot, reach: board.written_count() }
    }

    /// What stays when a patch around the dead slot is cleared.
    pub fn kept(&self, board: &Board, rng: &mut Rng) -> Vec<(usize, Letter)> {
        outside_a_patch(&self.letters, self.dead_slot, board, rng)
    }
}

/// The squares and letters outside a random patch. The board must stand at its root.
fn outside_a_patch(
    letters: &[Option<Letter>],
    middle_slot: usize,
    board: &Board,
    rng: &mut Rng,
) -> Vec<(usize, Letter)> {
    let puzzle = &board.puzzle;
    let size = LEAST_PATCH + rng.below(MOST_PATCH - LEAST_PATCH);
    let mut is_kept = vec![true; puzzle.squares.len()];
    let (mut touched, mut cleared) = (vec![middle_slot], 0);
    while cleared < size && !touched.is_empty() {
        let slot = &puzzle.slots[touched.remove(rng.below(touched.len().min(NEAREST_SLOTS)))];
        for &square in &slot.squares {
            if is_kept.get_mut(square).is_some_and(std::mem::take) {
                cleared += 1;
                touched.extend(puzzle.squares[square].slots[1 - slot.direction]);
            }
        }
    }
    let kept = board.empty_squares().filter(|&square| is_kept[square]);
    kept.filter_map(|square| Some((square, letters[square]?))).collect()
}
