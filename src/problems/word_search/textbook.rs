//! Textbook backtracking: start from every cell, and try every neighbour in a fixed order.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::puzzle::{OFF_BOARD, WordPath, WordSearchPuzzle};
use crate::grid::{Cell, CellSet, Place};
use crate::search::{Assignment, Problem, RejectReason, Rejection};

#[derive(Clone)]
pub struct Textbook {
    puzzle: Arc<WordSearchPuzzle>,
    path: Vec<Place>,
    in_use: CellSet,
    matched_letters: usize,
}

pub enum ChoicePoint {
    EveryCell,
    Neighbours(ArrayVec<Place, 8>),
}

impl Textbook {
    pub fn new(puzzle: Arc<WordSearchPuzzle>) -> Self {
        Self {
            in_use: CellSet::empty(&puzzle.layout),
            puzzle,
            path: Vec::new(),
            matched_letters: 0,
        }
    }

    fn candidate(&self, choice_point: &ChoicePoint, branch: u32) -> Place {
        match choice_point {
            ChoicePoint::EveryCell => {
                let columns = self.puzzle.grid.columns() as u32;
                self.puzzle.layout.place(Cell { row: branch / columns, column: branch % columns })
            }
            ChoicePoint::Neighbours(places) => places[branch as usize],
        }
    }
}

impl Problem for Textbook {
    type ChoicePoint = ChoicePoint;
    type Solution = WordPath;

    fn choice_point(&mut self) -> (ChoicePoint, u32) {
        let WordSearchPuzzle { grid, layout, .. } = &*self.puzzle;
        if self.path.is_empty() {
            return (ChoicePoint::EveryCell, (grid.rows() * grid.columns()) as u32);
        }
        let mut places = ArrayVec::new();
        if !self.is_solved() {
            places.extend(
                layout
                    .successors(&self.path)
                    .filter(|&place| self.puzzle.class(place) != OFF_BOARD),
            );
        }
        let width = places.len() as u32;
        (ChoicePoint::Neighbours(places), width)
    }

    fn rejection(&self, choice_point: &ChoicePoint, branch: u32) -> Option<RejectReason> {
        let place = self.candidate(choice_point, branch);
        if self.in_use.contains(place) {
            return Some(RejectReason::InUse);
        }
        let letters = self.puzzle.letters_at(place);
        let matches =
            !letters.is_empty() && self.puzzle.word[self.matched_letters..].starts_with(letters);
        (!matches).then_some(RejectReason::Mismatch)
    }

    fn describe_rejection(
        &self,
        choice_point: &ChoicePoint,
        branch: u32,
        emit: impl FnOnce(Rejection<'_>),
    ) {
        let place = self.candidate(choice_point, branch);
        let assignment = self.puzzle.assignment(place);
        // A tile conflicts with its own earlier use.
        let used = assignment.cell.filter(|_| self.in_use.contains(place));
        emit(Rejection { assignment, causes: used.as_slice() });
    }

    fn choose(&mut self, choice_point: &ChoicePoint, branch: u32) {
        let place = self.candidate(choice_point, branch);
        self.path.push(place);
        self.in_use.insert(place);
        self.matched_letters += self.puzzle.letters_at(place).len();
    }

    fn unchoose(&mut self) {
        let place = self.path.pop().expect("there is a choice to undo");
        self.in_use.remove(place);
        self.matched_letters -= self.puzzle.letters_at(place).len();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(self.puzzle.assignment(self.path[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.matched_letters == self.puzzle.word.len()
    }

    fn solution(&self) -> WordPath {
        self.puzzle.word_path(&self.path)
    }

    fn picture(&self) -> Vec<String> {
        self.puzzle.picture(&self.path)
    }
}
