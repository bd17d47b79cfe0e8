//! The textbook search: start from every cell, and try every neighbour.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::puzzle::OFF_BOARD;
use super::{Puzzle, WordPath};
use crate::search::{Cell, Problem, Reason, Refusal, Write};
use crate::words::{CellSet, Place};

#[derive(Clone)]
pub struct Textbook {
    puzzle: Arc<Puzzle>,
    path: Vec<Place>,
    in_use: CellSet,
    /// How many of the word's letters the path spells.
    spelt: usize,
}

pub enum Fork {
    EveryCell,
    Neighbours(ArrayVec<Place, 8>),
}

impl Textbook {
    pub fn new(puzzle: Arc<Puzzle>) -> Self {
        Self { in_use: CellSet::empty(&puzzle.layout), puzzle, path: Vec::new(), spelt: 0 }
    }

    fn candidate(&self, fork: &Fork, branch: u32) -> Place {
        match fork {
            Fork::EveryCell => {
                let columns = self.puzzle.grid.columns() as u32;
                self.puzzle.layout.place(Cell { row: branch / columns, column: branch % columns })
            }
            Fork::Neighbours(places) => places[branch as usize],
        }
    }
}

impl Problem for Textbook {
    type Fork = Fork;
    type Solution = WordPath;

    fn fork(&mut self) -> (Fork, u32) {
        let Puzzle { grid, layout, .. } = &*self.puzzle;
        if self.path.is_empty() {
            return (Fork::EveryCell, (grid.rows() * grid.columns()) as u32);
        }
        let mut places = ArrayVec::new();
        if !self.is_solved() {
            places.extend(
                layout.onward(&self.path).filter(|&place| self.puzzle.kind(place) != OFF_BOARD),
            );
        }
        let width = places.len() as u32;
        (Fork::Neighbours(places), width)
    }

    fn refusal(&self, fork: &Fork, branch: u32) -> Option<Refusal<'_>> {
        let place = self.candidate(fork, branch);
        let letters = self.puzzle.letters_at(place);
        let reason = if self.in_use.contains(place) {
            Reason::InUse
        } else if letters.is_empty() || !self.puzzle.word[self.spelt..].starts_with(letters) {
            Reason::Mismatch
        } else {
            return None;
        };
        Some(Refusal { write: self.puzzle.write(place), reason })
    }

    fn choose(&mut self, fork: &Fork, branch: u32) {
        let place = self.candidate(fork, branch);
        self.path.push(place);
        self.in_use.insert(place);
        self.spelt += self.puzzle.letters_at(place).len();
    }

    fn unchoose(&mut self) {
        let place = self.path.pop().expect("a choice stands");
        self.in_use.remove(place);
        self.spelt -= self.puzzle.letters_at(place).len();
    }

    fn writes(&self, depth: usize, mut write: impl FnMut(Write<'_>)) {
        if depth > 0 {
            write(self.puzzle.write(self.path[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.spelt == self.puzzle.word.len()
    }

    fn solution(&self) -> WordPath {
        self.puzzle.word_path(&self.path)
    }

    fn picture(&self) -> Vec<String> {
        self.puzzle.picture(&self.path)
    }
}
