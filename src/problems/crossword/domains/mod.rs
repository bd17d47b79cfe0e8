//! The state of a search: the domains of the squares and slots, and the trail that restores them.
//!
//! A slot's domain is a range of one shared stack of words. A revision pushes a shorter range
//! and leaves the old one in place, so backtracking only truncates the stack and restores the
//! trailed values. A slot that was never revised has no range, so an empty grid costs very little.

mod full_propagation;
mod propagation;
mod scan_revision;
mod work;

use std::ops::Range;
use std::sync::Arc;

pub use self::full_propagation::{FullPropagation, SlotCount};
use self::propagation::MAX_PROPAGATED_WORDS;
use self::scan_revision::PROPAGATED_GRID_WORDS;
use self::work::{CHOICE_COST_LIMIT, PropagationWork, ROOT_COST_LIMIT};
use super::class_scan::ClassScan;
use super::model::Slot;
use super::substrings::NGramOwners;
use super::vocabulary::WordTable;
use super::word_index::{ClassSet, WordId, class_of};
use super::{CrosswordModel, Fill};
use crate::problems::Infeasibility;
use crate::search::{Assignment, Simd};
use crate::words::Letter;

#[derive(Clone)]
pub struct Domains {
    pub(super) model: Arc<CrosswordModel>,
    /// Indexed by square.
    letters: Vec<Option<Letter>>,
    /// For each square and direction, the letter classes that the slot's words may have there.
    supports: Vec<[ClassSet; 2]>,
    slot_domains: Vec<SlotDomain>,
    stack: Vec<WordId>,
    /// For each table and word, whether the word may still be put in a slot.
    is_available: Vec<Vec<bool>>,
    /// Set if shared substrings are limited.
    n_grams: Option<NGramOwners>,
    /// The sum of the slots' maximum scores. No fill below this node scores more.
    upper_bound: i64,
    /// Fills that score less than this are pruned.
    pub(super) lower_bound: i64,
    /// A slot that has no word left.
    failed_slot: Option<usize>,

    /// The assigned squares, in the order of their assignment.
    assigned: Vec<usize>,
    support_trail: Vec<(usize, [ClassSet; 2])>,
    domain_trail: Vec<(usize, SlotDomain)>,
    levels: Vec<TrailMark>,

    /// A slot with more words than this does not update its supports.
    max_propagated_words: u32,
    /// Set for the revision of tree version 3, which ignores scores.
    scan: Option<ClassScan>,
    /// The slots to revise.
    queue: Vec<usize>,
    is_queued: Vec<bool>,
    /// The work of the current propagation. It is zero between propagations.
    work: PropagationWork,
    /// The ticks to report to the engine. No decision of the search may depend on them.
    pub(super) ticks: u64,
}

/// A slot's words. It includes every word that fits, and may include some that no longer do.
#[derive(Clone, Copy)]
pub struct SlotDomain {
    /// Where the words start on the stack. `None` means the whole table.
    start: Option<u32>,
    pub count: u32,
    pub max_score: i32,
    /// Set once every square of the slot is assigned.
    pub word: Option<WordId>,
}

/// The lengths of the stacks, and the upper bound, when a level was opened.
#[derive(Clone, Copy, Default)]
struct TrailMark {
    assigned: usize,
    stack: usize,
    support_trail: usize,
    domain_trail: usize,
    n_grams: usize,
    upper_bound: i64,
}

impl Domains {
    /// Checks the model and propagates at the root. Fails if either shows that there is no fill.
    pub fn new(model: CrosswordModel) -> Result<Self, Infeasibility> {
        model.check()?;
        let mut root = Self::unpropagated(Arc::new(model));
        root.propagate_root();
        match root.failed_slot {
            Some(slot) => Err(root.model.explain_wipe_out(slot)),
            None => Ok(root),
        }
    }

    /// The root of tree version 3, which also propagates large slots. It may have failed.
    pub(super) fn scanning_root(&self, simd: Simd) -> Self {
        let share = PROPAGATED_GRID_WORDS / self.slot_domains.len().max(1) as u32;
        let mut root = Self {
            scan: Some(ClassScan::new(simd)),
            max_propagated_words: share.max(MAX_PROPAGATED_WORDS),
            ..Self::unpropagated(self.model.clone())
        };
        root.propagate_root();
        root
    }

    fn propagate_root(&mut self) {
        self.propagate(ROOT_COST_LIMIT);
        // Each engine clones the root, and should not be charged for this.
        self.ticks = 0;
    }

    /// The root, with every slot in the queue.
    fn unpropagated(model: Arc<CrosswordModel>) -> Self {
        let tables = &model.vocabulary.tables;
        let full: Vec<_> = tables.iter().map(SlotDomain::full).collect();
        let initial = |slot: &Slot| SlotDomain {
            max_score: slot.counted(full[slot.table].max_score),
            ..full[slot.table]
        };
        let slot_domains: Vec<_> = model.slots.iter().map(initial).collect();
        let alphabet = !ClassSet::MAX.unbounded_shl(model.vocabulary.letter_count() as u32);
        Self {
            letters: model.given.clone(),
            supports: vec![[alphabet; 2]; model.given.len()],
            stack: Vec::new(),
            is_available: tables.iter().map(|table| table.is_allowed.clone()).collect(),
            n_grams: model.rules.max_shared_substring.map(NGramOwners::new),
            upper_bound: slot_domains.iter().map(|domain| i64::from(domain.max_score)).sum(),
            lower_bound: i64::MIN,
            failed_slot: None,
            assigned: Vec::new(),
            support_trail: Vec::new(),
            domain_trail: Vec::new(),
            levels: vec![TrailMark::default()],
            max_propagated_words: MAX_PROPAGATED_WORDS,
            scan: None,
            queue: (0..slot_domains.len()).collect(),
            is_queued: vec![true; slot_domains.len()],
            work: PropagationWork::default(),
            ticks: 0,
            slot_domains,
            model,
        }
    }

    /// Opens a level, assigns these letters to their squares, which must be empty, and propagates.
    pub(super) fn choose(&mut self, letters: impl IntoIterator<Item = (usize, Letter)>) {
        self.levels.push(TrailMark {
            assigned: self.assigned.len(),
            stack: self.stack.len(),
            support_trail: self.support_trail.len(),
            domain_trail: self.domain_trail.len(),
            n_grams: self.n_grams.as_ref().map_or(0, NGramOwners::len),
            upper_bound: self.upper_bound,
        });
        letters.into_iter().for_each(|(square, letter)| self.assign(square, letter));
        self.propagate(CHOICE_COST_LIMIT);
    }

    pub(super) fn unchoose(&mut self) {
        let level = self.levels.pop().expect("a level is open");
        for square in self.assigned.drain(level.assigned..) {
            self.letters[square] = None;
        }
        for (square, supports) in self.support_trail.drain(level.support_trail..).rev() {
            self.supports[square] = supports;
        }
        for (slot, domain) in self.domain_trail.drain(level.domain_trail..).rev() {
            if let Some(word) = self.slot_domains[slot].word {
                self.is_available[self.model.slots[slot].table][word as usize] = true;
            }
            self.slot_domains[slot] = domain;
        }
        self.stack.truncate(level.stack);
        self.n_grams.iter_mut().for_each(|n_grams| n_grams.truncate(level.n_grams));
        (self.upper_bound, self.failed_slot) = (level.upper_bound, None);
    }

    /// Makes the open choices part of the root, so that they are never undone.
    pub(super) fn commit(&mut self) {
        self.levels.truncate(1);
    }

    /// The number of open choices.
    pub(super) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub(super) fn failed_slot(&self) -> Option<usize> {
        self.failed_slot
    }

    /// Whether a slot has no word left, or the lower bound is out of reach.
    pub(super) fn is_failed(&self) -> bool {
        self.failed_slot.is_some() || self.upper_bound < self.lower_bound
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.is_failed() && self.assigned.len() == self.model.squares.len()
    }

    /// Once the grid is filled, this is the exact score of its slots.
    pub(super) fn upper_bound(&self) -> i64 {
        self.upper_bound
    }

    /// Indexed by square.
    pub(super) fn letters(&self) -> &[Option<Letter>] {
        &self.letters
    }

    /// Indexed by slot.
    pub(super) fn slot_domains(&self) -> &[SlotDomain] {
        &self.slot_domains
    }

    /// The slots whose domains changed at the current level. A slot may appear more than once.
    pub(super) fn changed_slots(&self) -> impl Iterator<Item = usize> {
        self.domain_trail[self.levels[self.depth()].domain_trail..].iter().map(|&(slot, _)| slot)
    }

    pub(super) fn assigned_count(&self) -> usize {
        self.assigned.len()
    }

    /// For each word of a slot's table, whether it is allowed and, unless words may repeat, not yet
    /// used. A slot that stays open ignores the words in use.
    pub(super) fn usable_words(&self, slot: &Slot) -> &[bool] {
        usable_words(&self.model, &self.is_available, slot)
    }

    /// Whether this is a variable that has no letter yet.
    #[inline]
    pub(super) fn is_empty(&self, square: usize) -> bool {
        self.letters[square].is_none() && self.model.is_variable(square)
    }

    pub(super) fn empty_squares(&self) -> impl Iterator<Item = usize> {
        (0..self.model.squares.len()).filter(|&square| self.letters[square].is_none())
    }

    /// The words of an unfilled slot, or an evenly spaced sample if there are more than `limit`.
    /// Until the slot has been revised, they include words that are not allowed.
    pub(super) fn words(&self, slot: usize, limit: usize) -> impl ExactSizeIterator<Item = WordId> {
        let stacked = self.slot_domains[slot].range().map(|range| &self.stack[range]);
        let table = self.model.table(&self.model.slots[slot]);
        let count = stacked.map_or(table.len() as usize, <[WordId]>::len);
        let word = move |index| stacked.map_or(index as WordId, |words| words[index]);
        (0..count).step_by(count.div_ceil(limit).max(1)).map(word)
    }

    /// The classes that both slots allow in an empty square.
    pub(super) fn classes(&self, square: usize) -> ClassSet {
        self.supports[square][0] & self.supports[square][1]
    }

    /// The letters that may go in an empty square, in ascending order.
    pub(super) fn candidates(&mut self, square: usize) -> Vec<Letter> {
        let classes = self.classes(square);
        if classes & self.model.shared_classes == 0 {
            return (0..ClassSet::BITS).filter(|class| classes >> class & 1 == 1).collect();
        }
        // A class may contain several letters, so read them from the slot with fewer words.
        let slots = self.model.squares[square].slots.into_iter().flatten();
        let index =
            slots.min_by_key(|&slot| self.slot_domains[slot].count).expect("a square has a slot");
        let slot = &self.model.slots[index];
        let position = slot.position_of(square);
        let mut is_seen = vec![false; self.model.vocabulary.letter_count()];
        let words = self.words(index, usize::MAX);
        let ticks = 3 * words.len() + is_seen.len();
        for word in words {
            is_seen[self.model.table(slot).letters(word)[position] as usize] = true;
        }
        self.ticks += ticks as u64;
        let seen = (0..).zip(is_seen).filter_map(|(letter, is_seen)| is_seen.then_some(letter));
        seen.filter(|&letter| classes >> class_of(letter) & 1 == 1).collect()
    }

    pub(super) fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let end = self.levels.get(depth + 1).map_or(self.assigned.len(), |next| next.assigned);
        for &square in &self.assigned[self.levels[depth].assigned..end] {
            let letter = self.letters[square].expect("the square is assigned");
            let cell = Some(self.model.squares[square].cell);
            emit(Assignment { cell, value: self.model.vocabulary.display_text(letter), label: "" });
        }
    }

    pub(super) fn fill(&self) -> Fill {
        self.model.fill(&self.letters, self.slot_domains.iter().map(|domain| domain.word))
    }

    pub(super) fn picture(&self) -> Vec<String> {
        self.model.picture(&self.letters)
    }
}

fn usable_words<'a>(
    model: &'a CrosswordModel,
    is_available: &'a [Vec<bool>],
    slot: &Slot,
) -> &'a [bool] {
    if slot.stays_open { &model.table(slot).is_allowed } else { &is_available[slot.table] }
}

impl SlotDomain {
    fn full(table: &WordTable) -> Self {
        let scores = table.scores.iter().zip(&table.is_allowed);
        let allowed = scores.map(|(&score, &is_allowed)| if is_allowed { score } else { i32::MIN });
        let max_score = allowed.max().unwrap_or(i32::MIN);
        Self { start: None, count: table.allowed_count() as u32, max_score, word: None }
    }

    fn range(&self) -> Option<Range<usize>> {
        self.start.map(|start| start as usize..(start + self.count) as usize)
    }
}
