//! Arc consistency for its own sake: what remains possible in each slot and cell of a draft.
//!
//! It differs from a search's propagation in three ways. It revises slots of any size, it can be
//! paused, and it continues after a slot runs out of words. Such a slot is dropped from the model,
//! or else its empty domain would spread to the whole grid and hide where the problem is.

use std::collections::HashMap;

use super::{Domains, SlotDomain};
use crate::grid::Cell;
use crate::problems::crossword::pattern::RunRole;
use crate::problems::crossword::{CrosswordModel, SlotName};

pub struct FullPropagation {
    domains: Domains,
    /// Indexed by slot.
    is_wiped_out: Vec<bool>,
}

/// What remains for one slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotCount {
    pub name: SlotName,
    pub start: Cell,
    /// The given letters, with a dot for each open cell.
    pub pattern: String,
    pub word_count: usize,
}

impl FullPropagation {
    pub fn new(model: CrosswordModel) -> Self {
        let slots = model.slots.iter();
        let is_wiped_out = slots.map(|slot| !model.has_word_for(slot, &model.given)).collect();
        let domains =
            Domains { max_propagated_words: u32::MAX, ..Domains::unpropagated(model.into()) };
        Self { domains, is_wiped_out }
    }

    /// Revises slots for about `ticks`. Returns true once nothing more can be removed.
    pub fn run(&mut self, ticks: u64) -> bool {
        let (model, domains) = (self.domains.model.clone(), &mut self.domains);
        domains.work = Default::default();
        while domains.work.ticks() < ticks {
            let Some(slot) = domains.dequeue() else { return true };
            if !self.is_wiped_out[slot] {
                let (old, stack) = (domains.slot_domains[slot], domains.stack.len());
                self.is_wiped_out[slot] = domains.process(&model, slot, true).is_err();
                domains.discard_history(slot, old.start, stack);
                domains.enqueue_if_word_is_used(slot);
            }
        }
        false
    }

    /// One for each slot that takes part: across, then down, each in the order of its clue numbers.
    pub fn slots(&self) -> Vec<SlotCount> {
        let (model, pattern) = (&self.domains.model, &self.domains.model.pattern);
        let slots = model.slots.iter().enumerate();
        let counts: HashMap<_, _> =
            slots.map(|(index, slot)| (slot.run, self.word_count(index))).collect();
        let repeats: Vec<_> =
            model.repeated_givens().flat_map(|(first, second)| [first.name, second.name]).collect();
        let runs = pattern.runs.iter().enumerate().filter(|(_, run)| run.role != RunRole::Ignored);
        runs.map(|(index, run)| SlotCount {
            name: run.name,
            start: run.cells[0],
            pattern: run.cells.iter().map(|&cell| pattern.display_text(cell)).collect(),
            word_count: match counts.get(&index) {
                Some(&count) => count,
                None => usize::from(!repeats.contains(&run.name)),
            },
        })
        .collect()
    }

    fn word_count(&self, index: usize) -> usize {
        match self.domains.slot_domains[index] {
            _ if self.is_wiped_out[index] => 0,
            SlotDomain { word: Some(_), .. } => 1,
            SlotDomain { count, .. } => count as usize,
        }
    }

    /// The remaining tiles of each cell that is fixed or to be filled, in row-major order. An open
    /// cell of a slot without words has none.
    pub fn cells(&mut self) -> impl Iterator<Item = (Cell, Vec<String>)> {
        let model = self.domains.model.clone();
        model.pattern.cells().filter_map(move |cell| {
            let tiles = match model.squares.binary_search_by_key(&cell, |square| square.cell) {
                Ok(square) => self.remaining_letters(square),
                Err(_) if model.pattern.is_fixed(cell) => {
                    vec![model.pattern.display_text(cell).to_owned()]
                }
                Err(_) => return None,
            };
            Some((cell, tiles))
        })
    }

    fn remaining_letters(&mut self, square: usize) -> Vec<String> {
        let mut slots = self.domains.model.squares[square].slots.into_iter().flatten();
        let letters = match self.domains.letters[square] {
            _ if slots.any(|slot| self.is_wiped_out[slot]) => Vec::new(),
            Some(letter) => vec![letter],
            None => self.domains.candidates(square),
        };
        let vocabulary = &self.domains.model.vocabulary;
        let mut tiles: Vec<_> =
            letters.into_iter().map(|letter| vocabulary.display_text(letter).to_owned()).collect();
        tiles.sort_unstable();
        tiles
    }
}

impl Domains {
    /// If a slot has just got its word, queues the open slots that could repeat it.
    fn enqueue_if_word_is_used(&mut self, slot: usize) {
        let model = self.model.clone();
        if self.slot_domains[slot].word.is_some() && !model.rules.allow_repeats {
            for (index, other) in model.slots.iter().enumerate() {
                if other.table == model.slots[slot].table && self.slot_domains[index].word.is_none()
                {
                    self.enqueue(index);
                }
            }
        }
    }

    /// Nothing is undone here, so a revised slot's words can overwrite those at `old_start`. The
    /// stack had `old_len` words before the revision.
    fn discard_history(&mut self, slot: usize, old_start: Option<u32>, old_len: usize) {
        let domain = &mut self.slot_domains[slot];
        if let Some((range, start)) = domain.range().zip(old_start) {
            self.stack.copy_within(range, start as usize);
            self.stack.truncate(old_len);
            domain.start = old_start;
        }
        self.support_trail.clear();
        self.domain_trail.clear();
    }
}
