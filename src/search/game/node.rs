//! Principal variation search (PVS): the state of one node on the stack.
//!
//! A PV node may lie on the principal variation, so it needs its exact score. It searches its first
//! move with the full window, and the others with a null window. A move that fails high there is
//! searched again with the full window.

use super::score::{Window, WindowKind};
use super::transposition_table::TableEntry;
use super::{Game, MoveCode, Score};
use crate::search::splitmix64;

/// Closer to the horizon than this, searching a position is cheaper than probing the table.
const MIN_TABLE_DEPTH: i16 = 2;

pub struct GameNode<G: Game> {
    pub position: G,
    pub kind: WindowKind,
    /// The plies to the horizon. Negative beyond it.
    pub depth: i16,
    /// The initial window. The current one starts at `best`.
    pub window: Window,
    pub is_pv: bool,
    /// Whether the next move is searched as a PV node.
    pub next_has_full_window: bool,
    /// The best score so far (fail-soft): exact within the window, and otherwise a bound.
    pub best: Score,
    /// The move that beat `alpha`, if any did.
    pub best_code: MoveCode,
    /// The principal variation from here to the horizon, last move first. Only PV nodes store it.
    pub line: Vec<G::Move>,
    /// Its moves are `first..end` in the search's list, and those before `next` have been tried.
    pub first: usize,
    pub next: usize,
    pub end: usize,
}

impl<G: Game> GameNode<G> {
    /// A node whose moves have not been listed yet. They will start at `first`.
    pub fn new(position: G, depth: i16, window: Window, is_pv: bool, first: usize) -> Self {
        let (kind, depth) = window.kind(depth);
        // Finding no win proves only that there is none within this depth. Claiming no more than
        // that keeps such bounds valid at every depth.
        let best = if kind == WindowKind::Win { Score::win_in(depth + 2) } else { Score::LOWEST };
        Self {
            position,
            kind,
            depth,
            window,
            is_pv,
            next_has_full_window: is_pv,
            best,
            best_code: MoveCode::default(),
            line: Vec::new(),
            first,
            next: first,
            end: first,
        }
    }

    /// The score, if this node is a leaf. A game that ends beyond the horizon is only evaluated, so
    /// that a win is reported only when its whole line can be.
    pub fn score_at_horizon(&self) -> Option<Score> {
        match self.kind {
            _ if self.depth > 0 => None,
            _ if self.depth == 0 && self.position.is_lost() => Some(Score::loss_in(0)),
            WindowKind::Score => self.position.is_quiet().then(|| self.position.evaluate()),
            // The side to move has not lost yet, so its earliest loss is two plies away.
            WindowKind::Win | WindowKind::Loss => Some(Score::loss_in(2)),
        }
    }

    /// The score if no move was listed.
    pub fn score_without_moves(&self) -> Score {
        match self.kind {
            WindowKind::Win => self.best,
            _ if self.position.is_lost() => Score::loss_in(0),
            _ => Score::EVEN,
        }
    }

    /// The node that `play` leads to.
    pub fn child(&self, play: G::Move) -> Self {
        let rest = Window { alpha: self.alpha(), ..self.window };
        let window = if self.next_has_full_window { rest } else { rest.null_window() };
        let position = self.position.after(play);
        Self::new(
            position,
            self.depth - 1,
            window.after_move(),
            self.next_has_full_window,
            self.end,
        )
    }

    /// The score that the next move has to beat.
    pub fn alpha(&self) -> Score {
        self.window.alpha.max(self.best)
    }

    /// Whether the remaining moves can be skipped: a beta cutoff, or an immediate win.
    pub fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta.min(Score::win_in(1))
    }

    pub fn uses_table(&self) -> bool {
        self.depth >= MIN_TABLE_DEPTH
    }

    /// The node's key in the table for a remaining depth. A heuristic score is valid for one depth
    /// only, because reusing a deeper one would make results depend on the table's contents. The
    /// distance to a win depends on the position alone.
    pub fn key(&self, depth: i16) -> u64 {
        match self.kind {
            WindowKind::Score => self.position.key() ^ splitmix64(depth as u64),
            WindowKind::Win | WindowKind::Loss => self.position.key(),
        }
    }

    /// The bounds that the search of this node has proved.
    pub fn entry(&self) -> TableEntry {
        TableEntry {
            key: self.key(self.depth),
            lower: if self.best > self.window.alpha { self.best } else { Score::LOWEST },
            upper: if self.best < self.window.beta { self.best } else { Score::HIGHEST },
            best: self.best_code,
            depth: self.depth,
        }
    }
}
