//! Game-tree search for two players: choose, explore, unchoose, with the sides alternating.
//!
//! A [`Game`] holds the rules, an [`Analysis`] says what to compute, [`Negamax`] computes it, and a
//! [`GameObserver`] receives the steps and the results. A game may also have a [`GameSearch`] of its own.

mod move_ordering;
mod negamax;
mod node;
mod score;
#[cfg(test)]
mod tests;
mod transposition_table;

pub use move_ordering::MoveCode;
pub use negamax::Negamax;
pub use score::Score;
pub use transposition_table::max_table_bytes;

use super::{Budget, Slice, Step};
use crate::memory::Reservation;

/// A position, and the rules of its game. Moves are made by copying (copy-make), so nothing has to
/// be undone. Every method must depend only on the position, and not on its history.
pub trait Game: Clone + Send + Sync + 'static {
    type Move: Copy + PartialEq + Send + Sync;

    /// The approximate cost of making and inspecting a position, in ticks.
    const POSITION_TICKS: u64;

    /// Emits each legal move with its priority. Moves with a higher priority are tried first.
    fn list_moves(&self, emit: impl FnMut(Self::Move, u8));

    /// Like `list_moves`, but may omit any move that cannot win immediately.
    fn list_winning_candidates(&self, emit: impl FnMut(Self::Move, u8)) {
        self.list_moves(emit);
    }

    fn after(&self, play: Self::Move) -> Self;

    /// Whether the side to move has lost. If it has no move and has not lost, the game is drawn.
    fn is_lost(&self) -> bool;

    /// Whether [`evaluate`](Self::evaluate) is reliable here. If not, quiescence search continues
    /// past the horizon, so there must be a move, and every line must soon reach a quiet position.
    fn is_quiet(&self) -> bool {
        true
    }

    /// The static evaluation, for the side to move.
    fn evaluate(&self) -> Score {
        Score::EVEN
    }

    /// A hash of the position for the transposition table. All 64 bits must be well distributed.
    fn key(&self) -> u64;

    fn code(play: Self::Move) -> MoveCode;

    /// A move from this position, as players write it.
    fn notation(&self, play: Self::Move) -> String;

    fn picture(&self) -> Vec<String>;
}

/// What to compute for a position.
#[derive(Clone)]
pub struct Analysis<G> {
    /// The side to move must have a move.
    pub start: G,
    /// The search depth, in moves of either side.
    pub plies: usize,
    pub query: Query,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// A line for each first move that forces a win, the quicker wins first.
    WinningMoves,
    /// The best line at each depth.
    EveryBestLine,
    /// The best line at the full depth.
    LastBestLine,
}

/// A line of play: the moves of both sides in turn.
#[derive(Clone, Debug)]
pub struct Variation<G> {
    pub moves: Vec<String>,
    /// The score for the side that moves first.
    pub score: Score,
    /// The position after the moves.
    pub end: G,
}

impl<G: Game> Variation<G> {
    pub fn new(start: &G, plays: impl IntoIterator<Item = G::Move>, score: Score) -> Self {
        let mut line = Self { moves: Vec::new(), score, end: start.clone() };
        for play in plays {
            line.moves.push(line.end.notation(play));
            line.end = line.end.after(play);
        }
        line
    }
}

/// A search of a game's tree, which pauses like the [`Engine`](super::Engine).
pub trait GameSearch: Send {
    type Game: Game;

    /// Searches for one slice: until the budget is used up, or there is another reason to pause.
    fn run<S: GameObserver<Self::Game>>(&mut self, budget: Budget, observer: &mut S) -> Slice;

    /// Emits the moves of the current path.
    fn path(&self, emit: impl FnMut(Step<'_>));

    /// Hands over an empty reservation, for memory that the request's estimate does not include.
    fn set_table_memory(&mut self, memory: Reservation);
}

/// Receives the steps and solutions of a game search, like an [`Observer`](super::Observer).
pub trait GameObserver<G> {
    /// Whether steps are wanted. If not, the code that makes them is compiled away.
    const TRACES: bool;

    fn step(&mut self, step: Step<'_>);

    /// Takes a solution. Returns false if there is no room for it.
    fn line(&mut self, line: &Variation<G>) -> bool;

    /// Whether the observer holds enough for one slice.
    fn is_full(&self) -> bool;
}
