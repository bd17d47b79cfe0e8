//! Which letters are likely to lead to a good fill, by belief propagation.
//!
//! Each slot tells each of its empty squares the odds of each letter there: the summed weight of
//! its words that have it. A word weighs more for a higher score, and for letters that the crossing
//! slots give good odds. So one slot's news changes its neighbours', and is passed on while it is
//! large. Were the grid a tree, the product of a square's two odds would be each letter's exact
//! share of the fills' weight.
//!
//! A forecast only orders the search, so it may be rough.

mod odds;
mod taste;

use std::array;
use std::collections::VecDeque;

use self::odds::Odds;
use self::taste::Taste;
use super::Board;
use super::catalogue::{CLASSES, class_of};
use crate::words::Letter;

/// A slot with more words is judged by a sample. With 512, the noise cost more than was saved.
const SAMPLED_WORDS: usize = 2_048;

/// No letter is ruled out by odds alone, least of all one whose words a sample may have missed.
const LEAST_ODDS: f32 = 1e-5;
const LEAST_SAMPLED_ODDS: f32 = 2e-3;

/// The news that makes a slot worth weighing again, and how much more it takes for each word.
const LEAST_NEWS: f32 = 0.6;
const NEWS_PER_WORD: f32 = 0.001;

/// News may go round in circles, so what one choice may spend on it is limited.
const MAX_WEIGHINGS: usize = 30;
const MAX_TICKS: u64 = 1_500_000;

/// Beyond this many changes, some 35 MiB, further ones stand when their level is closed.
const MAX_TRAIL: usize = 1 << 17;

const SQUARE_TICKS: usize = 100;

#[derive(Clone)]
pub struct Forecast {
    taste: Taste,
    /// By square.
    outlooks: Vec<Outlook>,
    old_outlooks: Vec<(usize, Outlook)>,
    /// The length of that trail when each level was opened.
    levels: Vec<usize>,
    /// By slot: how much has changed around it. The slots with any are in the queue.
    news: Vec<f32>,
    queue: VecDeque<usize>,
}

#[derive(Clone, Copy)]
struct Outlook {
    /// By direction.
    odds: [Odds; 2],
    doubt: f32,
}

/// One empty square of the slot that is being weighed.
struct LetterWeights {
    position: usize,
    crossing: Odds,
    sums: Odds,
}

impl Forecast {
    /// The board must stand at its root.
    pub fn new(board: &mut Board, greed: f32) -> Self {
        let outlook = Outlook { odds: [[1.0; CLASSES]; 2], doubt: CLASSES as f32 };
        let mut forecast = Self {
            taste: Taste::new(&board.puzzle.list.stocks, greed),
            outlooks: vec![outlook; board.puzzle.squares.len()],
            old_outlooks: Vec::new(),
            levels: Vec::new(),
            news: vec![0.0; board.domains().len()],
            queue: VecDeque::new(),
        };
        forecast.weigh_root(board);
        forecast
    }

    pub fn greed(&self) -> f32 {
        self.taste.greed
    }

    /// The board must stand at its root.
    pub fn set_greed(&mut self, board: &mut Board, greed: f32) {
        if greed != self.taste.greed {
            self.taste.set_greed(greed);
            self.weigh_root(board);
        }
    }

    /// Slots of one length start alike, so only those that have lost words are weighed one by one.
    fn weigh_root(&mut self, board: &mut Board) {
        let puzzle = board.puzzle.clone();
        let mut first_odds = vec![None; puzzle.list.stocks.len()];
        for slot in &puzzle.slots {
            let first_odds = first_odds[slot.stock].get_or_insert_with(|| {
                let (odds, ticks) = self.taste.first_odds(&puzzle.list.stocks, slot.stock);
                board.ticks += ticks;
                odds
            });
            for (&square, &odds) in slot.squares.iter().zip(&*first_odds) {
                if let Some(outlook) = self.outlooks.get_mut(square) {
                    outlook.odds[slot.direction] = odds;
                    outlook.doubt = odds::doubt(odds::shares(&outlook.odds));
                }
            }
        }
        board.ticks += (SQUARE_TICKS * self.outlooks.len()) as u64;
        self.follow(board);
        self.old_outlooks.clear();
    }

    /// Follows the board into the level that it has just opened.
    pub fn choose(&mut self, board: &mut Board) {
        self.levels.push(self.old_outlooks.len());
        if board.is_alive() && !board.is_filled() {
            self.follow(board);
        }
    }

    pub fn unchoose(&mut self) {
        let level = self.levels.pop().expect("a level is open");
        for (square, outlook) in self.old_outlooks.drain(level..).rev() {
            self.outlooks[square] = outlook;
        }
    }

    /// About how many letters have a real chance in an empty square.
    pub fn doubt(&self, square: usize) -> f32 {
        self.outlooks[square].doubt
    }

    /// Comparable only within one square.
    pub fn odds(&self, square: usize, letter: Letter) -> f32 {
        self.outlooks[square].odds.iter().map(|odds| odds[class_of(letter)]).product()
    }

    /// Weighs the slots that the board's last level has narrowed, and those that get news of it.
    fn follow(&mut self, board: &mut Board) {
        board.narrowed().for_each(|slot| self.tell(slot, f32::INFINITY));
        let mut weighings_left = self.queue.len() + MAX_WEIGHINGS;
        let deadline = board.ticks + MAX_TICKS;
        while let Some(slot) = self.queue.pop_front() {
            let (news, domain) = (std::mem::take(&mut self.news[slot]), board.domains()[slot]);
            let is_due = news >= LEAST_NEWS + NEWS_PER_WORD * domain.count as f32;
            if is_due && domain.word.is_none() && weighings_left > 0 && board.ticks < deadline {
                board.ticks += self.weigh(board, slot);
                weighings_left -= 1;
            }
        }
    }

    fn tell(&mut self, slot: usize, news: f32) {
        if self.news[slot] == 0.0 && news > 0.0 {
            self.queue.push_back(slot);
        }
        self.news[slot] += news;
    }

    /// Renews the odds that a slot gives its squares. Returns the ticks that it took.
    fn weigh(&mut self, board: &Board, index: usize) -> u64 {
        let slot = &board.puzzle.slots[index];
        let (own, other) = (slot.direction, 1 - slot.direction);
        let mut tallies = Vec::with_capacity(slot.squares.len());
        for (position, &square) in slot.squares.iter().enumerate() {
            if board.letters()[square].is_none() {
                let crossing = self.outlooks[square].odds[other];
                tallies.push(LetterWeights { position, crossing, sums: [0.0; CLASSES] });
            }
        }

        let (stock, words) = (board.puzzle.stock(slot), board.words(index, SAMPLED_WORDS));
        let ticks = tallies.len() * (SQUARE_TICKS + 2 * words.len());
        let is_sample = words.len() < board.domains()[index].count as usize;
        for word in words.filter(|&word| board.is_free(slot.stock, word)) {
            add_word(&mut tallies, self.taste.weight(slot.stock, word), stock.classes(word));
        }

        for LetterWeights { position, crossing, sums } in tallies {
            let square = slot.squares[position];
            let outlook = &mut self.outlooks[square];
            if self.old_outlooks.len() < MAX_TRAIL {
                self.old_outlooks.push((square, *outlook));
            }
            let before = odds::shares(&outlook.odds);
            // The crossing slot must not hear its own news back, so its part is taken out.
            outlook.odds[own] = odds::scaled(
                array::from_fn(|class| sums[class] / crossing[class]),
                if is_sample { LEAST_SAMPLED_ODDS } else { LEAST_ODDS },
            );
            let after = odds::shares(&outlook.odds);
            outlook.doubt = odds::doubt(after);
            if let Some(crossing_slot) = board.puzzle.squares[square].slots[other] {
                self.tell(crossing_slot, odds::distance(before, after));
            }
        }
        ticks as u64
    }
}

#[inline(always)]
fn add_word(tallies: &mut [LetterWeights], mut weight: f32, classes: &[u8]) {
    // The remainder changes nothing, but spares a bounds check.
    let class = |totals: &LetterWeights| usize::from(classes[totals.position]) % CLASSES;
    tallies.iter().for_each(|totals| weight *= totals.crossing[class(totals)]);
    tallies.iter_mut().for_each(|totals| totals.sums[class(totals)] += weight);
}
