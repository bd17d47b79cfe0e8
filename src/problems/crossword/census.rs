//! Every fill, in an order that depends on the path alone.

use super::{Board, Fill};
use crate::search::{Assignment, Problem};
use crate::words::Letter;

/// What it takes to write one entry of a solution.
const ENTRY_TICKS: u64 = 150;

#[derive(Clone)]
pub struct Census {
    board: Board,
}

impl Census {
    pub fn new(board: Board) -> Self {
        Self { board }
    }

    /// In the slot with the fewest words, the square with the fewest letters.
    fn tightest_square(&self) -> Option<usize> {
        let board = &self.board;
        let slots = board.puzzle.slots.iter().zip(board.domains());
        let open = slots.filter(|(_, domain)| domain.word.is_none());
        let (slot, _) = open.min_by_key(|(_, domain)| domain.count)?;
        let empty =
            slot.squares.iter().copied().filter(|&square| board.letters()[square].is_none());
        empty.min_by_key(|&square| board.classes(square).count_ones())
    }
}

impl Problem for Census {
    /// A square, and the letters to try in it.
    type ChoicePoint = (usize, Vec<Letter>);
    type Solution = Fill;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        let slot_ticks = if self.board.is_filled() { ENTRY_TICKS } else { 1 };
        self.board.ticks += slot_ticks * self.board.domains().len() as u64;
        let square = self.board.is_alive().then(|| self.tightest_square()).flatten();
        let choice_point =
            square.map(|square| (square, self.board.candidates(square))).unwrap_or_default();
        let width = choice_point.1.len() as u32;
        (choice_point, width)
    }

    fn choose(&mut self, (square, letters): &Self::ChoicePoint, branch: u32) {
        self.board.choose([(*square, letters[branch as usize])]);
    }

    fn unchoose(&mut self) {
        self.board.unchoose();
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.board.assignments(depth, emit);
    }

    fn is_solved(&self) -> bool {
        self.board.is_filled()
    }

    fn solution(&self) -> Fill {
        self.board.fill()
    }

    fn picture(&self) -> Vec<String> {
        self.board.picture()
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.board.ticks)
    }
}
