//! Improves a fill by clearing a patch of it, for the search to fill anew.

use super::Board;
use super::dice::Dice;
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

impl Draft {
    /// The board must be filled.
    pub fn of(board: &Board) -> Self {
        Self {
            letters: board.letters().to_vec(),
            scores: board.domains().iter().map(|domain| domain.top_score).collect(),
            score: board.ceiling(),
        }
    }

    /// The letters that stay when a patch around a weak word is cleared, with their squares. The
    /// board must stand at its root, and have a slot.
    pub fn outside_a_patch(&self, board: &Board, dice: &mut Dice) -> Vec<(usize, Letter)> {
        let puzzle = &board.puzzle;
        let shortfall = |&slot: &usize| {
            i64::from(board.domains()[slot].top_score) - i64::from(self.scores[slot])
        };
        let drawn = [(); 2].map(|()| dice.below(puzzle.slots.len()));
        let mut touched = Vec::from_iter(drawn.into_iter().max_by_key(shortfall));

        let size = LEAST_PATCH + dice.below(MOST_PATCH - LEAST_PATCH);
        let (mut letters, mut cleared) = (self.letters[..puzzle.squares.len()].to_vec(), 0);
        while cleared < size && !touched.is_empty() {
            let slot = &puzzle.slots[touched.remove(dice.below(touched.len().min(NEAREST_SLOTS)))];
            for &square in &slot.squares {
                if letters.get_mut(square).and_then(Option::take).is_some() {
                    cleared += 1;
                    touched.extend(puzzle.squares[square].slots[1 - slot.direction]);
                }
            }
        }
        board.empty_squares().filter_map(|square| Some((square, letters[square]?))).collect()
    }
}
