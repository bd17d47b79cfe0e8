//! The letters written so far, and the words that each slot can still take.
//!
//! A slot's words are a stretch of one stack. Narrowing them pushes a shorter stretch and leaves
//! the old one, so a level is undone by cutting the stack back and restoring what the trails name.
//! A slot that nothing has narrowed has no stretch, so an empty grid costs next to nothing.

mod narrowing;

use std::ops::Range;
use std::sync::Arc;

use super::catalogue::{ClassSet, Word, class_of};
use super::list::Stock;
use super::{Fill, Puzzle};
use crate::problems::Infeasibility;
use crate::search::Assignment;
use crate::words::Letter;

/// What may be spent on the consequences of one choice, and on those of the input.
const CHOICE_TICKS: u64 = 2_000_000;
const ROOT_TICKS: u64 = 30_000_000;

#[derive(Clone)]
pub struct Board {
    pub(super) puzzle: Arc<Puzzle>,
    /// By square.
    letters: Vec<Option<Letter>>,
    /// By square and direction: the classes that the slot's words may have there.
    supports: Vec<[ClassSet; 2]>,
    /// By slot.
    domains: Vec<Domain>,
    stack: Vec<Word>,
    /// By stock and word: whether the word may yet be put in a slot.
    is_free: Vec<Vec<bool>>,
    /// The sum of the slots' top scores, which no fill from here can pass.
    ceiling: i64,
    /// Fills that score less are of no interest.
    pub(super) floor: i64,
    /// A slot that has no word left.
    dead_slot: Option<usize>,

    written: Vec<usize>,
    old_supports: Vec<(usize, [ClassSet; 2])>,
    old_domains: Vec<(usize, Domain)>,
    levels: Vec<Level>,

    /// The slots that may have words to lose.
    queue: Vec<usize>,
    is_queued: Vec<bool>,
    pub(super) ticks: u64,
}

/// A slot's words. Some may no longer fit, but none that fits is missing.
#[derive(Clone, Copy)]
pub struct Domain {
    /// Where they are on the stack. `None` for the whole stock.
    start: Option<u32>,
    pub count: u32,
    /// None of them scores more.
    pub top_score: i32,
    /// Set once every square has its letter.
    pub word: Option<Word>,
}

/// The state when a level was opened.
#[derive(Clone, Copy, Default)]
struct Level {
    written: usize,
    stack: usize,
    old_supports: usize,
    old_domains: usize,
    ceiling: i64,
}

impl Board {
    /// Writes what follows from the input alone, and fails if that leaves a slot without a word.
    pub fn new(puzzle: Puzzle) -> Result<Self, Infeasibility> {
        let stocks = &puzzle.list.stocks;
        let whole: Vec<_> = stocks.iter().map(Domain::whole).collect();
        let domains: Vec<_> = puzzle.slots.iter().map(|slot| whole[slot.stock]).collect();
        let alphabet = !ClassSet::MAX.unbounded_shl(puzzle.list.letter_count() as u32);
        let mut board = Self {
            letters: puzzle.given.clone(),
            supports: vec![[alphabet; 2]; puzzle.given.len()],
            stack: Vec::new(),
            is_free: stocks.iter().map(|stock| stock.is_wanted.clone()).collect(),
            ceiling: domains.iter().map(|domain| i64::from(domain.top_score)).sum(),
            floor: i64::MIN,
            dead_slot: None,
            written: Vec::new(),
            old_supports: Vec::new(),
            old_domains: Vec::new(),
            levels: vec![Level::default()],
            queue: (0..domains.len()).collect(),
            is_queued: vec![true; domains.len()],
            ticks: 0,
            domains,
            puzzle: Arc::new(puzzle),
        };
        board.propagate(ROOT_TICKS);
        board.ticks = 0;
        match board.dead_slot {
            Some(slot) => Err(board.puzzle.nothing_agrees(slot)),
            None => Ok(board),
        }
    }

    /// Opens a level, and writes these letters in their empty squares and whatever follows.
    pub(super) fn choose(&mut self, letters: impl IntoIterator<Item = (usize, Letter)>) {
        self.levels.push(Level {
            written: self.written.len(),
            stack: self.stack.len(),
            old_supports: self.old_supports.len(),
            old_domains: self.old_domains.len(),
            ceiling: self.ceiling,
        });
        letters.into_iter().for_each(|(square, letter)| self.assign(square, letter));
        self.propagate(CHOICE_TICKS);
    }

    pub(super) fn unchoose(&mut self) {
        let level = self.levels.pop().expect("a level is open");
        for square in self.written.drain(level.written..) {
            self.letters[square] = None;
        }
        for (square, supports) in self.old_supports.drain(level.old_supports..).rev() {
            self.supports[square] = supports;
        }
        for (slot, domain) in self.old_domains.drain(level.old_domains..).rev() {
            if let Some(word) = self.domains[slot].word {
                self.is_free[self.puzzle.slots[slot].stock][word as usize] = true;
            }
            self.domains[slot] = domain;
        }
        self.stack.truncate(level.stack);
        (self.ceiling, self.dead_slot) = (level.ceiling, None);
    }

    /// How many choices stand.
    pub(super) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub(super) fn dead_slot(&self) -> Option<usize> {
        self.dead_slot
    }

    /// Whether some fill of interest may lie ahead, or right here.
    pub(super) fn is_alive(&self) -> bool {
        self.dead_slot.is_none() && self.ceiling >= self.floor
    }

    pub(super) fn is_filled(&self) -> bool {
        self.is_alive() && self.written.len() == self.puzzle.squares.len()
    }

    /// On a filled board, the score of its slots.
    pub(super) fn ceiling(&self) -> i64 {
        self.ceiling
    }

    /// By square.
    pub(super) fn letters(&self) -> &[Option<Letter>] {
        &self.letters
    }

    /// By slot.
    pub(super) fn domains(&self) -> &[Domain] {
        &self.domains
    }

    /// The slots that have lost words in the last level, some more than once.
    pub(super) fn narrowed(&self) -> impl Iterator<Item = usize> {
        self.old_domains[self.levels[self.depth()].old_domains..].iter().map(|&(slot, _)| slot)
    }

    pub(super) fn written_count(&self) -> usize {
        self.written.len()
    }

    /// Whether a word is wanted, and not used up.
    pub(super) fn is_free(&self, stock: usize, word: Word) -> bool {
        self.is_free[stock][word as usize]
    }

    pub(super) fn empty_squares(&self) -> impl Iterator<Item = usize> {
        (0..self.puzzle.squares.len()).filter(|&square| self.letters[square].is_none())
    }

    /// The words of a slot that is not filled, or an even sample if there are more than `most`.
    /// Until it has been narrowed, they include those that are not wanted.
    pub(super) fn words(&self, slot: usize, most: usize) -> impl ExactSizeIterator<Item = Word> {
        let listed = self.domains[slot].stretch().map(|stretch| &self.stack[stretch]);
        let stock = self.puzzle.stock(&self.puzzle.slots[slot]);
        let count = listed.map_or(stock.len() as usize, <[Word]>::len);
        let word = move |index| listed.map_or(index as Word, |words| words[index]);
        (0..count).step_by(count.div_ceil(most)).map(word)
    }

    /// The classes that both slots allow in an empty square.
    pub(super) fn classes(&self, square: usize) -> ClassSet {
        self.supports[square][0] & self.supports[square][1]
    }

    /// The letters that may go in an empty square, in their order.
    pub(super) fn candidates(&mut self, square: usize) -> Vec<Letter> {
        let classes = self.classes(square);
        if classes & self.puzzle.shared_classes == 0 {
            return (0..ClassSet::BITS).filter(|class| classes >> class & 1 == 1).collect();
        }
        // A class does not tell its letters, so they are read from the slot with fewer words.
        let slots = self.puzzle.squares[square].slots.into_iter().flatten();
        let index = slots.min_by_key(|&slot| self.domains[slot].count).expect("it is in a slot");
        let slot = &self.puzzle.slots[index];
        let position = slot.squares.iter().position(|&own| own == square).expect("it is its slot");
        let mut is_seen = vec![false; self.puzzle.list.letter_count()];
        let words = self.words(index, usize::MAX);
        let ticks = 3 * words.len() + is_seen.len();
        for word in words {
            is_seen[self.puzzle.stock(slot).letters(word)[position] as usize] = true;
        }
        self.ticks += ticks as u64;
        let seen = (0..).zip(is_seen).filter_map(|(letter, is_seen)| is_seen.then_some(letter));
        seen.filter(|&letter| classes >> class_of(letter) & 1 == 1).collect()
    }

    pub(super) fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let end = self.levels.get(depth + 1).map_or(self.written.len(), |next| next.written);
        for &square in &self.written[self.levels[depth].written..end] {
            let letter = self.letters[square].expect("it was written");
            let cell = Some(self.puzzle.squares[square].cell);
            emit(Assignment { cell, value: self.puzzle.list.shown(letter) });
        }
    }

    pub(super) fn fill(&self) -> Fill {
        let words = self.domains.iter().map(|domain| domain.word.expect("the board is filled"));
        self.puzzle.fill(&self.letters, words)
    }

    pub(super) fn picture(&self) -> Vec<String> {
        self.puzzle.picture(&self.letters)
    }
}

impl Domain {
    fn whole(stock: &Stock) -> Self {
        let scores = stock.scores.iter().zip(&stock.is_wanted);
        let wanted = scores.map(|(&score, &is_wanted)| if is_wanted { score } else { i32::MIN });
        let top_score = wanted.max().unwrap_or(i32::MIN);
        Self { start: None, count: stock.wanted_count() as u32, top_score, word: None }
    }

    fn stretch(&self) -> Option<Range<usize>> {
        self.start.map(|start| start as usize..(start + self.count) as usize)
    }
}
