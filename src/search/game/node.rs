//! One position on the search's stack, and what its moves have shown so far.
//!
//! This is principal variation search. A *principal* node may lie on the main line, so it needs
//! its exact score. It takes its first move for the best, and only *scouts* the others, with a
//! narrowed window. A move that passes the scout is searched again as principal.

use super::score::{Stake, Window};
use super::table::Entry;
use super::{Game, MoveCode, Score};
use crate::search::splitmix64;

/// Nearer the horizon, searching a position again is cheaper than looking it up.
const MIN_REMEMBERED_DEPTH: i16 = 2;

pub struct Node<G: Game> {
    pub position: G,
    pub stake: Stake,
    /// The plies to the horizon. Negative beyond it.
    pub depth: i16,
    /// As it was given. What is left of it starts at `best`.
    pub window: Window,
    pub is_principal: bool,
    /// Whether the next move is searched as principal.
    pub trusts_next: bool,
    /// The score so far: exact within the window, else a bound.
    pub best: Score,
    /// The move that beat `alpha`, if any did.
    pub best_code: MoveCode,
    /// The main line from here to the horizon, last move first. Only principal nodes keep it.
    pub line: Vec<G::Move>,
    /// Its moves are `first..end` in the search's list, and those before `next` have been tried.
    pub first: usize,
    pub next: usize,
    pub end: usize,
}

impl<G: Game> Node<G> {
    /// A node without moves, which would start at `first`.
    pub fn new(position: G, depth: i16, window: Window, is_principal: bool, first: usize) -> Self {
        let (stake, depth) = window.stake(depth);
        // Finding no win shows only that none is this near. Saying no more than that keeps such
        // scores true at every depth.
        let best = if stake == Stake::Win { Score::win_in(depth + 2) } else { Score::LOWEST };
        Self {
            position,
            stake,
            depth,
            window,
            is_principal,
            trusts_next: is_principal,
            best,
            best_code: MoveCode::default(),
            line: Vec::new(),
            first,
            next: first,
            end: first,
        }
    }

    /// The score, if the search looks no further than this. A game that ends beyond the horizon
    /// is only evaluated, so that a win is reported just when its whole line can be.
    pub fn score_at_horizon(&self) -> Option<Score> {
        match self.stake {
            _ if self.depth > 0 => None,
            _ if self.depth == 0 && self.position.is_lost() => Some(Score::loss_in(0)),
            Stake::Score => self.position.is_quiet().then(|| self.position.evaluate()),
            // It has not lost yet, so this is the worst that can come.
            Stake::Win | Stake::Loss => Some(Score::loss_in(2)),
        }
    }

    /// The score if no move was listed.
    pub fn score_without_moves(&self) -> Score {
        match self.stake {
            Stake::Win => self.best,
            _ if self.position.is_lost() => Score::loss_in(0),
            _ => Score::EVEN,
        }
    }

    /// The node that `play` leads to.
    pub fn child(&self, play: G::Move) -> Self {
        let rest = Window { alpha: self.alpha(), ..self.window };
        let window = if self.trusts_next { rest } else { rest.narrowed() };
        let position = self.position.after(play);
        Self::new(position, self.depth - 1, window.after_move(), self.trusts_next, self.end)
    }

    /// The score that the next move has to beat.
    pub fn alpha(&self) -> Score {
        self.window.alpha.max(self.best)
    }

    /// Whether no other move can matter: the opponent would not allow this, or nothing is better.
    pub fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta.min(Score::win_in(1))
    }

    pub fn is_worth_remembering(&self) -> bool {
        self.depth >= MIN_REMEMBERED_DEPTH
    }

    /// Its key in the table, had it `depth` plies left. A score belongs to one depth: borrowing a
    /// deeper one would make results depend on what the table happens to hold. How near a win is
    /// belongs to the position alone.
    pub fn key(&self, depth: i16) -> u64 {
        match self.stake {
            Stake::Score => self.position.key() ^ splitmix64(depth as u64),
            Stake::Win | Stake::Loss => self.position.key(),
        }
    }

    /// What the search of its moves has proved.
    pub fn entry(&self) -> Entry {
        Entry {
            key: self.key(self.depth),
            lower: if self.best > self.window.alpha { self.best } else { Score::LOWEST },
            upper: if self.best < self.window.beta { self.best } else { Score::HIGHEST },
            best: self.best_code,
            depth: self.depth,
        }
    }
}
