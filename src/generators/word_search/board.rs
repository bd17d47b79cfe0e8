//! A grid in the making: its letters, and which words lie on each cell.

use std::sync::Arc;

use super::letters::Letter;
use super::model::{Placement, WordSearchModel};
use super::patterns::Patterns;
use super::{GeneratedWordSearch, PlacedWord};
use crate::grid::{Cell, Place};
use crate::text;

/// Also the letter of the border.
pub const EMPTY: Letter = Letter::MAX;

const TRIE_STEP_TICKS: u64 = 8;

pub struct Board {
    pub model: Arc<WordSearchModel>,
    /// For each place.
    pub letters: Vec<Letter>,
    /// The words on each place.
    pub owners: Vec<Vec<usize>>,
    /// For each word.
    pub placements: Vec<Option<Placement>>,
    /// The work that has been done on this board.
    pub ticks: u64,
}

/// A word or a forbidden word that the grid spells outside the cells of any one placed word.
#[derive(Clone, Copy)]
pub struct Violation {
    start: Place,
    step: i32,
    length: usize,
}

impl Violation {
    pub fn places(self) -> impl Iterator<Item = Place> {
        Placement { start: self.start, step: self.step, direction: 0 }.places().take(self.length)
    }
}

impl Board {
    pub fn new(model: Arc<WordSearchModel>) -> Self {
        let places = model.layout.place_count();
        Self {
            letters: vec![EMPTY; places],
            owners: vec![Vec::new(); places],
            placements: vec![None; model.words.len()],
            ticks: 0,
            model,
        }
    }

    /// Whether the word agrees with the letters that are already there.
    pub fn fits(&self, word: usize, placement: Placement) -> bool {
        let mut cells = self.model.words[word].letters.iter().zip(placement.places());
        cells.all(|(&letter, place)| [EMPTY, letter].contains(&self.letters[place as usize]))
    }

    pub fn place(&mut self, word: usize, placement: Placement) {
        for (&letter, place) in self.model.words[word].letters.iter().zip(placement.places()) {
            self.letters[place as usize] = letter;
            self.owners[place as usize].push(word);
        }
        self.placements[word] = Some(placement);
    }

    pub fn remove(&mut self, word: usize) {
        let Some(placement) = self.placements[word].take() else { return };
        for place in placement.places().take(self.model.words[word].letters.len()) {
            let owners = &mut self.owners[place as usize];
            owners.retain(|&owner| owner != word);
            if owners.is_empty() {
                self.letters[place as usize] = EMPTY;
            }
        }
    }

    /// Whether one word lies on both places, and so on all those between them.
    pub fn share_a_word(&self, one: Place, other: Place) -> bool {
        self.owners[one as usize].iter().any(|word| self.owners[other as usize].contains(word))
    }

    /// The steps of four directions, no two of which are opposite.
    fn axes(&self) -> [i32; 4] {
        let down = self.model.layout.steps()[0];
        [1, down - 1, down, down + 1]
    }

    pub fn violation_starting_at(&mut self, start: Place) -> Option<Violation> {
        self.axes().into_iter().find_map(|step| self.read(start, step, 1))
    }

    pub fn violation_through(&mut self, place: Place) -> Option<Violation> {
        for step in self.axes() {
            let mut start = place;
            for min_length in 1..=self.model.patterns.max_length {
                if self.letters[start as usize] == EMPTY {
                    break;
                }
                if let Some(violation) = self.read(start, step, min_length) {
                    return Some(violation);
                }
                start = start.wrapping_add_signed(-step);
            }
        }
        None
    }

    /// The shortest violation of at least `min_length` letters that starts here.
    fn read(&mut self, start: Place, step: i32, min_length: usize) -> Option<Violation> {
        let (mut node, mut end, mut length) = (Patterns::ROOT, start, 1);
        loop {
            self.ticks += TRIE_STEP_TICKS;
            node = self.model.patterns.child(node, self.letters[end as usize])?;
            let is_word = length >= min_length && self.model.patterns.is_word(node);
            if is_word && !self.share_a_word(start, end) {
                return Some(Violation { start, step, length });
            }
            (end, length) = (end.wrapping_add_signed(step), length + 1);
        }
    }

    /// Every word must be placed, and every cell filled.
    pub fn to_puzzle(&self) -> GeneratedWordSearch {
        let model = &self.model;
        let words = model.words.iter().zip(&self.placements).map(|(word, placement)| {
            let places = placement.expect("every word is placed").places().take(word.letters.len());
            PlacedWord {
                spelling: word.spelling.clone(),
                cells: places.map(|place| model.layout.cell(place)).collect(),
            }
        });
        GeneratedWordSearch { rows: self.rows(), words: words.collect() }
    }

    fn rows(&self) -> Vec<String> {
        let model = &self.model;
        let letter =
            |row, column| self.letters[model.layout.place(Cell::new(row, column)) as usize];
        let row =
            |row| (0..model.columns).map(move |column| model.letters.tile(letter(row, column)));
        let rows: Vec<Vec<_>> = (0..model.rows).map(|index| row(index).collect()).collect();
        // Adjacent characters can join into one letter, as two regional indicators do into a flag.
        let needs_spaces = rows.iter().map(|row| row.concat()).any(|row| {
            row.chars().count() != model.columns || text::letters(&row).count() != model.columns
        });
        rows.iter().map(|row| row.join(if needs_spaces { " " } else { "" })).collect()
    }
}
